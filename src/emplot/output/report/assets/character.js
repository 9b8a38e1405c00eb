// A character's page: aliases, stereotype, typical actions, and each relationship over time.

const TYPICAL_ACTIONS = 12;
const RELATIONSHIPS = 6;
const PASSING = ["talk", "fight", "erotic"]; // In the order of a scene's `pairs`.
const PASSING_COLOURS = ["var(--cast-0)", "var(--cast-1)", "var(--cast-3)"];
const LANE = 12;

let portrayed = characters[0];
const moreRelations = byId("more-relations").firstElementChild;
const verbCounts = grouped(actions, (action) => action.verb);
const strongestPassing = PASSING.map((_, lane) => highest(scenes.flatMap((scene) => scene.pairs.map((pair) => pair[2 + lane])), 0) || 1);

/** Verbs that the character does often, and more often than the book as a whole does. */
function typicalActions(who) {
  const surprise = ([verb, own]) => {
    const expected = (verbCounts.get(verb).length * who.actions.length) / actions.length;
    return (own.length - 0.6 * expected) / Math.sqrt(expected + 1);
  };
  return ranked(grouped(who.actions, (action) => action.verb), surprise).slice(0, TYPICAL_ACTIONS).sort((a, b) => b[1].length - a[1].length);
}

function characterFacts(who) {
  const measure = (name, value) => html("div", null, html("dt", { class: "label" }, name),
    html("dd", { class: "value" }, value), html("dd", { class: "note" }, glossary.character[name]));
  const verbs = typicalActions(who).map(([verb, own]) =>
    html("a", { href: address("verb", `${who.id}/${verb}`), "data-key": verb }, verb, html("small", null, own.length)));
  const aliases = who.aliases.filter((alias) => alias !== who.name);
  return [
    html("p", null, aliases.length > 0 && `Also called ${aliases.join(", ")}. `, `Present in ${counted(who.scenes.length, "scene")}, with `,
      html("a", { href: toCharacter(who), "data-key": "mentions" }, counted(who.mentions.length, "mention")), ". ", whatTheyTell(who)),
    html("dl", { class: "figures" }, measure("stereotype", capital(stereotypeOf(who))),
      ["centrality", "valence", "arousal"].map((name) => measure(name, figure(who[name])))),
    html("h4", { class: "label" }, "Typical actions"),
    verbs.length
      ? [note("What this character does more than the others do. Each leads to its passages."), html("div", { class: "chips" }, verbs)]
      : note("The narration gives this character no action."),
  ];
}

function relationshipRow(other, shared, x, top, first) {
  const ranks = [portrayed.rank, other.rank];
  const pairs = shared.map((scene) => scene.pairs.find(([a, b]) => ranks.includes(a) && ranks.includes(b)));
  const lanes = PASSING.map((name, lane) => {
    const floor = top + LANE * (lane + 1);
    const bars = shared.map((scene, n) => {
      const score = pairs[n]?.[2 + lane];
      const height = tenth(1 + (LANE - 2) * Math.sqrt(score / strongestPassing[lane]));
      return score ? `M${x(scene.start)} ${floor}v${-height}H${Math.max(x(scene.end) - 0.5, x(scene.start) + 1)}V${floor}Z` : "";
    });
    return [path(bars, "filled", { style: `--colour: ${PASSING_COLOURS[lane]}` }), first && label(x.right + 6, floor - 2, name, "muted", "small")];
  });
  const nearest = (event) => ranked(shared, (scene) => -Math.abs(clamp(x.offsetAt(pointerX(event)), scene.start, scene.end) - x.offsetAt(pointerX(event))))[0];
  const tip = (scene) => [html("b", null, `Scene ${scene.place + 1}`), html("div", { class: "note" }, citation(scene)),
    PASSING.map((name, lane) => `${name} ${figure(pairs[shared.indexOf(scene)]?.[2 + lane] ?? 0)}`).join(" · ")];
  const target = box(x.left, top, x.right - x.left, 3 * LANE, {
    class: "target", onpointerleave: hideTip,
    onpointermove: (event) => event.pointerType === "mouse" && showTip(event, tip(nearest(event))),
    onclick: (event) => select(toScene(nearest(event)), target),
  });
  return [
    svg("a", { href: toCharacter(other) }, svg("title", null, other.name), label(x.left - 10, top + 16, fitted(capital(other.name), x.left - 12), "end")),
    svg("a", { href: address("together", `${portrayed.id}/${other.id}`), "data-key": other.id, "aria-label": `${counted(shared.length, "scene")} with ${other.name}` },
      label(x.left - 10, top + 30, counted(shared.length, "scene"), "muted", "small", "end")),
    path(runsOf(shared).map((run) => stretch(x, run, top + 1.5 * LANE)), "grid", { "stroke-width": 3 * LANE, opacity: 0.6 }),
    path(`M${x.left} ${top + 3 * LANE}H${x.right}`, "grid"), lanes, target,
  ];
}

function drawRelationships(width) {
  if (!portrayed) return "";
  const meetings = portrayed.scenes.flatMap((scene) => scene.present.filter((who) => who !== portrayed).map((who) => ({ who, scene })));
  const all = ranked(grouped(meetings, (meeting) => meeting.who), ([, shared]) => shared.length);
  byId("more-relations").hidden = all.length <= RELATIONSHIPS;
  if (!all.length) return "This character shares no scene with another.";
  const shown = moreRelations.checked ? all : all.slice(0, RELATIONSHIPS);
  const left = clamp(highest(shown.map(([who]) => widthOf(who.name))) + 14, 70, width < NARROW ? 90 : 160);
  const x = scaleOf(wholeBook, Math.round(left), width - 36);
  const bottom = 22 + shown.length * (3 * LANE + 10);
  const caption = wrapped("Grey marks the scenes that the two share. The bars show how much speech, conflict and love passes between them there, against the most in the book.", width, 11);
  return sheet(width, bottom + 14 * caption.length + 4, `${portrayed.name}’s relationships`,
    label(x.left - 10, 11, hasChapters ? "Chapter" : "Scene", "muted", "small", "end"), axis(x, 0, 16),
    shown.map(([other, shared], row) => relationshipRow(other, shared.map((meeting) => meeting.scene), x, 22 + row * (3 * LANE + 10), row === 0)),
    paragraph(0, bottom + 11, caption, 14, "muted", "small"));
}

const redrawRelationships = chart("relationships", drawRelationships);

function showCharacter() {
  portrayed = selected.who ?? portrayed;
  if (!portrayed) return;
  byId("character-name").textContent = portrayed.name;
  byId("cast").value = portrayed.rank;
  replace(byId("character-facts"), characterFacts(portrayed));
  redrawRelationships();
}

byId("character").hidden = !portrayed;
replace(byId("cast"), characters.map((who) => html("option", { value: who.rank }, who.name)));
byId("cast").addEventListener("change", ({ target }) => select(toCharacter(characters[target.value]), target, { quiet: true }));
moreRelations.addEventListener("change", redrawRelationships);
onSelection(showCharacter);
