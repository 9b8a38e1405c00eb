// What can be corrected about each kind of selection. Each `do` names a class in the package `editing.corrections`.

const LONGEST_MENTION = 60; // Letters. A longer passage is no name.
const LONGEST_EVENT = 700;
const SHORTEST_TALE = 120;
const RELATION_KINDS = [
  ["parent", "a parent of"], ["child", "a child of"], ["sibling", "a sibling of"], ["spouse", "married to"], ["kin", "other kin of"],
  ["lover", "a lover of"], ["friend", "a friend of"], ["enemy", "an enemy of"], ["employer", "the employer of"], ["employee", "employed by"],
];
const shownEvent = (event) => ({ id: event.id, passage: event.end > event.start ? spanOf(event) : null });

/** "Child" and "employee" are stored as the other's kind. */
function relationOf(a, kind, b, more) {
  const converse = Object.keys(OF_THE_OTHER).find((own) => OF_THE_OTHER[own] === kind);
  return { do: "SetRelation", ...(converse ? { a: b, kind: converse, b: a } : { a, kind, b }), ...more };
}

const relationTool = (text, who, other, span) => characters.length > 1 && formButton(text,
  () => [characterField("Who", { chosen: who, scene: span && sceneAt(span.start) }), menuField("is", RELATION_KINDS), characterField("whom", { chosen: other, scene: span && sceneAt(span.start) })],
  (a, kind, b) => relationOf(a, kind, b, span && { passage: spanOf(span) }));

const splitTool = (who) => who.aliases.length > 0 && formButton("Split",
  () => [checkboxField(`These do not mean ${who.name}`, who.aliases), characterField("They mean", { none: "Someone new", except: [who] })],
  (aliases, to) => ({ do: "Split", who: who.id, aliases, to }));

const characterTools = ({ who }) => [
  characters.length > 1 && formButton("Merge", () => [characterField(`${capitalise(who.name)} is the same person as`, { except: [who] })], (into) => ({ do: "Merge", who: who.id, into })),
  splitTool(who),
  formButton("Rename", () => [textField("Name", who.name, { required: "" })], (name) => ({ do: "Rename", who: who.id, name })),
  formButton("Gender", () => [menuField("Gender", ["female", "male", "unknown"].map((each) => [each, each]), who.gender ?? "unknown")], (gender) => ({ do: "SetGender", who: who.id, gender })),
  relationTool("Add a relation", who),
  !who.narrator && correctionButton("Is the narrator", { do: "SetNarrator", who: who.id }),
  correctionButton("Drop", { do: "DropCharacter", who: who.id }, { title: "This is no character" }),
];

const mentionTool = (span, chosen) => formButton("Who is meant",
  () => [characterField(book.text == null ? "It means" : `“${wordingOf(span.start, span.end)}” means`, { chosen, none: "Nobody", scene: sceneAt(span.start) })],
  (who) => ({ do: "SetMention", passage: spanOf(span), who }));

const tellerTool = (telling) => formButton("Who tells it", () => [tellerField(telling.teller)], (who) => ({ do: "SetTeller", passage: spanOf(telling), level: telling.level, who }));

/** A tale in quotation marks is also its teller's speech, and then the teller is what must change. */
function voiceTools(span) {
  const [speech] = inView(directSpeech, span);
  const tale = tellings.findLast((telling) => telling.level > 1 && telling.start <= span.start && span.start < telling.end);
  return [speech && !(tale?.teller && speech.who === tale.teller) && speakerTool(speech), tale && tellerTool(tale)];
}

function speakerTool(speech) {
  return formButton("Who speaks",
    () => [characterField(book.text == null ? "Spoken by" : `${inQuotes(openingOf(speech))} is spoken by`, { chosen: speech.who, none: "Nobody known", scene: sceneAt(speech.start) })],
    (who) => ({ do: "SetSpeaker", passage: spanOf(speech), who }));
}

const tellerField = (chosen, except) => characterField("Told by", { chosen, except, none: "Nobody in the cast" });

function boundaryTools(span) {
  const scene = sceneAt(span.start);
  const move = (moved) => moved?.index > 0 && correctionButton(`Move the start of scene ${moved.index + 1} here`, { do: "BeginScene", passage: spanOf(span), moved: spanOf(moved) });
  return scene && [correctionButton("Begin a new scene here", { do: "BeginScene", passage: spanOf(span) }), move(scene), move(scenes[scene.index + 1])];
}

const eventTool = (span) => span.end - span.start <= LONGEST_EVENT && formButton("Make it an event",
  () => [sentenceField("What happens, in one sentence", wordingOf(span.start, span.end))], (text) => ({ do: "AddEvent", passage: spanOf(span), text }));

function passageTools(span) {
  const length = span.end - span.start;
  const isEarlier = inView(flashbacks, span).length > 0;
  return [
    eventTool(span),
    length <= LONGEST_MENTION && [mentionTool(span), correctionButton("Add as a character", { do: "AddCharacter", passage: spanOf(span) })],
    voiceTools(span),
    length <= LONGEST_EVENT && relationTool("Shows a relation", null, null, span),
    length >= SHORTEST_TALE && formButton("Is a tale or letter", () => [tellerField()], (who) => ({ do: "MarkTale", passage: spanOf(span), who })),
    correctionButton(isEarlier ? "Is no flashback" : "Is a flashback", { do: "SetFlashback", passage: spanOf(span), drop: isEarlier }),
    boundaryTools(span),
    extendTool(span),
  ];
}

function settingTool(scene) {
  const before = { place: scene.setting?.name ?? "", time: scene.time ?? "", gap: scene.gap ?? "" };
  const fields = () => [
    textField("Place (empty for none)", before.place, { list: "places" }), html("datalist", { id: "places" }, settings.map(({ name }) => html("option", { value: name }))),
    textField("Time, as in “one evening in May”", before.time), textField("Gap, as in “three years later”", before.gap),
  ];
  const changes = (typed) => Object.keys(before).map((name, n) => [name, typed[n]]).filter(([name, value]) => value !== before[name]);
  return formButton("Place and time", fields, (...typed) => ({ do: "SetScene", scene: spanOf(scene), ...Object.fromEntries(changes(typed)) }));
}

function presenceTool(text, scene, there) {
  const except = characters.filter((who) => scene.present.includes(who) === there);
  return except.length < characters.length && formButton(text, () => [characterField(there ? "Is in this scene too" : "Is not in this scene", { except })],
    (who) => ({ do: "SetPresence", scene: spanOf(scene), who, there }));
}

function relationTools(relation) {
  const { a, b, kind, evidence } = relation;
  const kinds = RELATION_KINDS.map(([value, name]) => [value, `${name} ${b.name}`]);
  return [
    formButton("Change", () => [menuField(`${capitalise(a.name)} is`, kinds, kind)], (other) => relationOf(a.id, other, b.id, { instead_of: kind, stretch: spanOf(relation), passage: evidence })),
    correctionButton("Drop", { do: "SetRelation", a: a.id, b: b.id, instead_of: kind }),
  ];
}

const TOOLS = {
  character: characterTools,
  mention: (mention) => [mentionTool(mention, mention.who), voiceTools(mention), sentenceTool(mention)],
  action: (action) => [eventTool(sentenceAt(action.start)), sentenceTool(action)],
  passage: passageTools,
  search: () => selected.span && passageTools(selected.span),
  scene: (scene) => [
    presenceTool("Add someone", scene, true), presenceTool("Remove someone", scene, false), settingTool(scene),
    scene.index > 0 && correctionButton("Join to the scene before", { do: "JoinScene", scene: spanOf(scene) }),
    book.text != null && note("To move its start or its end, mark the words in the text where a scene should begin."),
  ],
  telling: tellerTool,
  place: ({ setting }) => [
    formButton("Rename or merge", () => [textField("A new name, or that of another place", setting.name, { required: "" })], (name) => ({ do: "RenamePlace", place: setting.id, name })),
    correctionButton("Drop", { do: "RenamePlace", place: setting.id, name: "" }),
  ],
  flashback: (flashback) => correctionButton("Is no flashback", { do: "SetFlashback", passage: spanOf(flashback), drop: true }),
  relation: relationTools,
  together: ({ who, other }) => relationTool("Add a relation", who, other),
  event: (event) => [
    formButton("Reword", () => [sentenceField("What happens, in one sentence", event.text.replace(/^\(inferred\) /, ""))], (text) => ({ do: "RewordEvent", event: shownEvent(event), text })),
    events.length > 1 && [linkTool("Link to a cause", event, "effect"), linkTool("Link to an effect", event, "cause")],
    correctionButton(event.turning ? "Is no turning point" : "Is a turning point", { do: "SetTurning", event: shownEvent(event), turning: !event.turning }),
    event.start != null && [voiceTools(event), sentenceTool(event)],
    correctionButton("Drop", { do: "DropEvent", event: shownEvent(event) }, { title: "This is no event" }),
  ],
};

const corrections = (kind, item) => toolRow("Correct", TOOLS[kind]?.(item));

function linkCorrections(link) {
  const ends = { do: "SetLink", cause: shownEvent(link.cause), effect: shownEvent(link.effect) };
  const isOwn = link.origin === "user";
  return toolRow(null,
    !isOwn && correctionButton(link.pruned_by ? "Restore" : "Confirm", { ...ends, reason: isCausal(link) ? link.reason : "" }, { title: "This is a cause" }),
    formButton("Reason", () => [sentenceField("Why the one brings about the other", link.pruned_by ? "" : link.reason)], (reason) => ({ ...ends, reason })),
    (isCausal(link) || isPossible(link)) && correctionButton("Delete", { ...ends, drop: true }, { title: "This is no cause" }));
}
