// What is known of the selection, above its passage.

const details = byId("details");
const LISTED = 40; // Passages listed at a time.
const OPEN_TELLINGS = 4; // A longer list starts folded, to leave room for the passage.
const LONG_HEADING = 60; // Letters. A longer one is set in smaller type.
const VISITORS = 8; // Characters listed for a place.
const CONTEXT = 45; // Letters on either side of a listed passage.

const subheading = (text) => html("h3", { class: "label" }, text);
const listOf = (title, items) => items.length > 0 && [subheading(title), html("ul", null, items)];
const foldedListOf = (title, items) => items.length > 0 && html("details", null, html("summary", { class: "label" }, `${title} (${items.length})`), html("ul", null, items));
const castChips = (cast) => html("div", { class: "chips" }, cast.map((who) => html("a", { href: toCharacter(who) }, who.name)));
const participantLink = (value) => (value?.name ? html("a", { href: toCharacter(value) }, value.name) : value);
const eventItem = (event, ...notes) => html("li", null, html("a", { href: toEvent(event) }, inlineMark(event.stac), html("span", { class: event.quoted && "quoted" }, event.text)),
  nodes(notes).map((text) => html("span", { class: "note" }, text)));
const actionItem = (action) => html("li", null, html("a", { href: toAction(action) }, tripleOf(action)));
const tellingItem = (telling, text) => html("li", null, html("a", { href: toTelling(telling) }, text),
  html("span", { class: "note" }, capitalise(nodes([citation(telling), shareOfBook([telling])]).join(" · "))));
const tellingList = (title, some, describe) => (some.length > OPEN_TELLINGS ? foldedListOf : listOf)(title, some.map((each) => tellingItem(each, describe(each))));
const overlapping = (span, items) => inView(within(sceneAt(span.start) ?? wholeBook, items), span);
const measureTable = (rows) => html("table", { class: "measures" }, rows.map(([name, value, meaning]) =>
  html("tr", null, html("th", { scope: "row" }, name), html("td", { class: "value" }, value), html("td", { class: "note" }, meaning))));

const withCorrections = (item, link) => fill(item, null, [linkCorrections(link)]);

function linkItem(link, end) {
  const source = { llm: "by a language model", local: "", user: "" }[link.origin];
  const facts = nodes([link.score != null && `score ${formatNumber(link.score)}`, nodes([glossary.step[link.step], source]).join(" "), citation(link[end])]);
  return withCorrections(eventItem(link[end], link.reason, capitalise(facts.join(" · "))), link);
}

/** The weaker links, once the switch is on. Until then, a button for it. */
function possibleLinks(event) {
  const [causes, effects] = [event.incoming, event.outgoing].map((links) => links.filter(isPossible));
  if (!causes.length && !effects.length) return null;
  const button = html("button", { "data-key": "possible", onclick: () => possibleBox.click() },
    `${possibleBox.checked ? "Hide" : "Show"} ${formatCount(causes.length + effects.length, "possible link")}`);
  return [html("p", { class: "possible-links" }, button), possibleBox.checked && [
    listOf("Possible causes: not claimed", causes.map((link) => linkItem(link, "cause"))),
    listOf("Possible effects: not claimed", effects.map((link) => linkItem(link, "effect"))),
  ]];
}

/** A quotation stands whole in the text below, so its opening is enough, unless emplot has added a name to it. */
function eventHeading(event) {
  const text = event.quoted && !event.text.includes("[") ? event.short : event.text;
  return html("span", { class: [event.quoted && "quoted", text.length > LONG_HEADING && "long"], title: text !== event.text && event.text }, text);
}

function prunedItem(link, event) {
  const [other, role] = link.cause === event ? [link.effect, "effect"] : [link.cause, "cause"];
  return withCorrections(eventItem(other, `Pruned as ${role}: ${glossary.pruned_by[link.pruned_by]}. It was ${glossary.step[link.step]}.`, link.reason), link);
}

function stepper(noun, plural) {
  const { kind, key, n, item } = selected;
  if (!item.spans.length) return null;
  const step = (by, text, name) => html("button", {
    "data-key": name, "aria-label": `${name} ${noun}`,
    onclick: ({ target }) => select(address(kind, key, (n + by + item.spans.length) % item.spans.length), target, { replaceHistory: true }),
  }, text);
  return html("div", { class: "stepper" }, step(-1, "←", "Previous"), step(1, "→", "Next"),
    html("span", null, `${(n + 1).toLocaleString("en")} of ${formatCount(item.spans.length, noun, plural)}`));
}

/** The batch of passages that holds the current one. */
function passageList(describe) {
  const { kind, key, n, item } = selected;
  const first = n - (n % LISTED);
  const items = item.spans.slice(first, first + LISTED).map((span, index) => html("li", { "aria-current": first + index === n && "true" },
    html("a", { href: address(kind, key, first + index), "data-key": `passage ${first + index}` }, describe(span)), html("span", { class: "note" }, citation(span))));
  const more = first + LISTED < item.spans.length && html("li", null, html("a", { href: address(kind, key, first + LISTED), "data-key": "more" }, "More…"));
  return html("ul", null, items, more);
}

const inContext = ({ start, end }) => [
  wordingOf(start - CONTEXT, start).replace(/^\S*\s/, start > CONTEXT ? "…" : "$&"), html("mark", null, wordingOf(start, end)),
  wordingOf(end, end + CONTEXT).replace(/\s\S*$/, end + CONTEXT < book.length ? "…" : "$&"),
];

function sceneSetting(scene) {
  const [{ setting }, earlier] = [scene, inView(flashbacks, scene)];
  const rows = [
    ["Place", setting && html("a", { href: toPlace(setting, setting.scenes.indexOf(scene)) }, setting.name)],
    ["Gap", scene.gap && `“${scene.gap}”`],
    ["Time", scene.time && `“${scene.time}”`],
    [earlier.length > 1 ? "Flashbacks" : "Flashback", earlier.length > 0 && earlier.map((flashback, n) => [n > 0 && ", ", html("a", { href: toFlashback(flashback) }, `no. ${flashback.index + 1}`)])],
  ].filter(([, value]) => value);
  return rows.length > 0 && html("dl", { class: "setting" }, rows.map(([name, value]) => [html("dt", { class: "note" }, name), html("dd", null, value)]));
}

/** For each kind of selection: what it is, its name, and the rest. */
const DETAILS = {
  scene: (scene) => ["Scene", `Scene ${scene.index + 1} of ${scenes.length}`,
    scene.present.length ? castChips(scene.present) : note("No character is present."),
    sceneSetting(scene),
    listOf("Events", within(scene, toldEvents).map((event) => eventItem(event))),
    subheading("Measures"), measureTable(tracks.map((track) => [track.label, formatNumber(track.values[scene.index]), track.meaning])),
    foldedListOf("Warmth", warmths.filter((each) => each.scene === scene).map((each) => (
      listEntry(toPair(...each.pair, scenesOfPair(...each.pair).indexOf(scene)), each.pair.map(nameOf).join(" and "), capitalise(warmthInWords(each)))))),
    foldedListOf("Actions", within(scene, actions).map(actionItem))],

  place: ({ setting }) => ["Place", capitalise(setting.name),
    setting.aliases.length > 0 && html("p", null, `Also called ${setting.aliases.join(", ")}.`),
    castChips(rankBy(groupBy(setting.scenes.flatMap((scene) => scene.present), (who) => who), ([, own]) => own.length).slice(0, VISITORS).map(([who]) => who)),
    stepper("scene"), passageList((scene) => `Scene ${scene.index + 1}`)],

  flashback: (flashback) => [`Flashback ${flashback.index + 1} of ${flashbacks.length}`, openingOf(flashback) || "A flashback",
    note(`${capitalise(shareOfBook([flashback]))}. ${glossary.world.flashback}`), listOf("Events", eventsIn(flashback).map((event) => eventItem(event)))],

  relation: (relation) => [nodes(["Relation", ORIGINS[relation.origin]]).join(" · "), relationInWords(relation),
    html("p", null, `Holds ${stretchInWords(relation)}. `, relation.evidence ? book.text != null && `Shown by: ${inQuotes(openingOf(relation.evidence, LONGEST_EVIDENCE))}` : "No passage was given for it."),
    castChips([relation.a, relation.b]),
    listOf("Also between them", relationsBetween(relation.a, relation.b).filter((other) => other !== relation).map(relationItem)),
    scenesOfPair(relation.a, relation.b).length > 0 && html("p", { class: "possible-links" }, html("a", { href: toPair(relation.a, relation.b) }, "Their relationship, scene by scene"))],

  retold: ({ event }) => ["Also told here", html("a", { href: toEvent(event) }, event.text), stepper("passage"), passageList((span) => openingOf(span) || "A passage")],

  telling: (telling) => [`Telling ${telling.index + 1} of ${tellings.length}`, ["Told by ", participantLink(telling.teller ?? telling.name)],
    html("p", null, `${kindOfTelling(telling)}, at level ${telling.level}: ${shareOfBook([telling])}.`),
    note(`${glossary.telling.teller} ${glossary.telling.level}`),
    tellingList("Lies inside", tellings.filter((outer) => liesInside(telling, outer)), toldBy),
    tellingList("Holds", tellings.filter((inner) => liesInside(inner, telling)), toldBy),
    foldedListOf("Events", within(telling, toldEvents).map((event) => eventItem(event)))],

  event: (event) => [[inlineMark(event.stac), event.turning ? "Turning point · " : "Event · ", event.stac, event.quoted && " · quoted", event.inferred && " · inferred", event.decision && " · decision", event.origin === "user" && " · yours"], eventHeading(event),
    event.inferred && note(glossary.graph.inferred), notesOn(event).map((text) => html("p", null, text)),
    event.statement && event.statement !== event.text && note(`As a strict statement: ${event.statement}`),
    (isReordered || event.flashback) && note(event.flashback && "In a flashback. ", isReordered && `${rankInWords(event)}.`),
    listOf("Because", event.incoming.filter(isCausal).map((link) => linkItem(link, "cause"))),
    listOf(event.decision ? "Branches into" : "Leads to", event.outgoing.filter(isCausal).map((link) => linkItem(link, "effect"))),
    possibleLinks(event),
    listOf("Also told", event.retold.map((span, n) => listEntry(address("retold", event.id, n), openingOf(span) || "A passage", citation(span)))),
    listOf("Only next to it: no cause is claimed", [...event.incoming, ...event.outgoing].filter((link) => link.kind === "sequence")
      .map((link) => linkItem(link, link.cause === event ? "effect" : "cause"))),
    [...event.incoming, ...event.outgoing].some((link) => isOnShow(link) && link.score != null) && note(glossary.graph.score),
    subheading("Expert Index"),
    measureTable(Object.entries(event.index).map(([name, value]) => [capitalise(name.replace("_", "\u00a0")), value, glossary.index[name]])),
    subheading("In the graph"),
    measureTable(nodes([
      { row: ["Class", event.stac, glossary.stac[event.stac]] },
      { row: ["Importance", formatNumber(event.importance), glossary.graph.importance] },
      event.agent && { row: ["Agent", participantLink(event.agent), ""] },
    ]).map(({ row }) => row)),
    event.episode && note("In episode ", html("a", { href: toEpisode(event.episode) }, `${event.episode.number}, ${event.episode.title}`)),
    foldedListOf("Pruned links", event.pruned.map((link) => prunedItem(link, event))),
    event.start != null && foldedListOf("Actions", overlapping(event, actions).map(actionItem))],

  episode: (episode) => [`Episode ${episode.number} of ${episodes.length}`, html("span", { class: episode.title.length > LONG_HEADING && "long" }, episode.title), listOf("Events", episode.events.map((event) => eventItem(event)))],

  character: ({ who }) => ["Character", capitalise(who.name), html("p", null, `${capitalise(stereotypeOf(who))}. `, html("a", { href: "#character" }, "Go to their page")),
    stepper("mention"), who.tellings.length > 0 && html("p", null, whatTheyTell(who)), tellingList("Tells", who.tellings, kindOfTelling),
    sharedScenes(who, subheading("Shared scenes"))],

  passage: (span) => ["Passage", openingOf(span) || "A passage", listOf("Events", inView(toldEvents, span).map((event) => eventItem(event)))],

  mention: (mention) => ["Mention", [book.text && `“${wordingOf(mention.start, mention.end)}” refers to `, participantLink(mention.who)],
    mention.certainty != null && note(`Certainty ${mention.certainty.toFixed(2)}: emplot’s own estimate, from 0 to 1, that this is the right character.`),
    html("p", null, html("a", { href: address("character", mention.who.id, mention.who.mentions.indexOf(mention)) }, `Step through all ${formatCount(mention.who.mentions.length, "mention")}`)),
    listOf("Part of the event", overlapping(mention, toldEvents).map((event) => eventItem(event))),
    listOf("Part of the action", overlapping(mention, actions).map(actionItem))],

  action: (action) => ["Action", [participantLink(action.subject), action.subject && " · ", action.verb, action.object && " · ", participantLink(action.object)],
    note("Subject, verb and object, in their dictionary forms."),
    measureTable([["Valence", formatNumber(action.valence), "How pleasant these words are."], ["Arousal", formatNumber(action.arousal), "How agitated these words are."]]),
    listOf("Part of the event", overlapping(action, toldEvents).map((event) => eventItem(event)))],

  verb: ({ who, spans }) => ["Typical action", [participantLink(who), ` · ${spans[0].verb}`], stepper("passage"), passageList(tripleOf)],

  together: ({ who, other }) => ["Relationship", [participantLink(who), " and ", participantLink(other)],
    listOf("Relations", relationsBetween(who, other).map(relationItem)), stepper("scene"),
    passageList((scene) => [`Scene ${scene.index + 1}`, ...warmthsBetween(who, other).filter((each) => each.scene === scene).map(warmthInWords)].join(": "))],

  search: (found) => [found.whole ? "Whole words" : "Search", `“${found.whole ?? found.query.trim()}”`,
    !found.whole && found.spans.length > 1 && note(html("a", { href: address("search", `"${found.query.trim()}"`) }, "Whole words only")),
    found.characters.length > 0 && castChips(found.characters.slice(0, LISTED)),
    listOf("Places", found.settings.slice(0, LISTED).map((setting) => listEntry(toPlace(setting), setting.name, formatCount(setting.scenes.length, "scene")))),
    found.spans.length + found.characters.length + found.settings.length + found.events.length === 0 && note("Nothing was found."),
    (found.spans.length ? foldedListOf : listOf)("Events", found.events.map((event) => eventItem(event))),
    stepper("match", "matches"), passageList(inContext)],
};

/** Where the clipboard is closed to the page, the text is offered for copying by hand. */
async function copy(button, text) {
  try {
    await navigator.clipboard.writeText(text);
    byId("announcer").textContent = button.textContent = "Copied";
  } catch {
    details.querySelector(".address")?.remove();
    const field = html("input", { class: "address", readonly: "", value: text, "aria-label": "Text to copy" });
    button.parentElement.after(field);
    field.select();
  }
}

function quotation() {
  const { span, kind } = selected;
  const source = nodes([document.querySelector(".author")?.textContent, book.title, citation(span).replace(" · ", ", ")]).join(", ");
  return book.text && ["event", "action", "verb", "relation", "retold"].includes(kind) ? `“${wordingOf(span.start, span.end)}” (${source})` : source;
}

possibleBox.addEventListener("change", () => showDetails({ inPlace: true }));

function showDetails(from) {
  const { kind, item, span, scene } = selected;
  const notice = selected.notice && html("p", { class: "notice", role: "alert" }, selected.notice);
  if (!kind) {
    const passage = book.text == null ? ". This report leaves out the book’s wording." : " and its passage. Names and underlined events in the text lead back to the charts.";
    replace(details, notice, note(`Choose a scene, a character or an event to see its details${passage}`),
      note("By keyboard, ", html("kbd", null, "d"), " comes here and goes back, and ", html("kbd", null, "?"), " lists the keys."));
    return;
  }
  const [what, name, ...rest] = DETAILS[kind](item);
  const tool = (text, onclick) => html("button", { onclick: ({ target }) => onclick(target), "data-key": text }, text);
  const [scrolled, hadFocus] = [details.scrollTop, details.contains(document.activeElement)];
  const whereabouts = nodes([citation(span), kind !== "scene" && scene && html("a", { href: toScene(scene) }, `Scene ${scene.index + 1}`)]);
  replace(details, notice,
    html("div", { class: "top" }, html("span", { class: "label" }, what),
      span && tool("Cite", (button) => copy(button, quotation())),
      location.protocol !== "about:" && tool("Copy link", (button) => copy(button, new URL(permalink(selected), location.href).href)),
      tool("Clear", (button) => select("#", button))),
    html("h2", null, name), whereabouts.length > 0 && note(whereabouts[0], whereabouts[1] && [" · ", whereabouts[1]]), corrections(kind, item), rest);
  details.scrollTop = from.inPlace || (from.stepping && selected.n % LISTED) ? scrolled : 0;
  if (hadFocus && !details.contains(document.activeElement)) details.focus();
  byId("announcer").textContent = `${details.querySelector("h2").textContent} ${citation(span)}${details.contains(document.activeElement) ? "" : ". Press d for the details."}`;
}
