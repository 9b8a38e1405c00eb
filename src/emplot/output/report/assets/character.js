// A character's page: aliases, stereotype, typical actions, and each relationship over time.

const TYPICAL_ACTIONS = 12;
const RELATIONSHIPS = 6;
const COMPANIONS = 8;
const INTERACTIONS = ["talk", "fight", "erotic"]; // In the order of a scene's `pairs`.
const INTERACTION_COLOURS = ["var(--cast-0)", "var(--cast-1)", "var(--cast-3)"];
const LANE = 12;

let portrayed = characters[0];
const moreRelations = byId("more-relations").firstElementChild;
const verbCounts = groupBy(actions, (action) => action.verb);
const strongestInteraction = INTERACTIONS.map((_, lane) => highest(scenes.flatMap((scene) => scene.pairs.map((pair) => pair[2 + lane])), 0) || 1);

/** Verbs that the character does often, and more often than the book as a whole does. */
function typicalActions(who) {
  const surprise = ([verb, own]) => {
    const expected = (verbCounts.get(verb).length * who.actions.length) / actions.length;
    return (own.length - 0.6 * expected) / Math.sqrt(expected + 1);
  };
  return rankBy(groupBy(who.actions, (action) => action.verb), surprise).slice(0, TYPICAL_ACTIONS).sort((a, b) => b[1].length - a[1].length);
}

/** A link to the scenes with each of those whom the character meets most. */
function sharedScenes(who, heading) {
  const met = rankBy(relationshipsOf(who).filter(({ shared }) => shared.length), ({ shared }) => shared.length).slice(0, COMPANIONS);
  return met.length > 0 && [heading, html("div", { class: "chips shared" }, met.map(({ other, shared }) => (
    html("a", { href: toPair(who, other) }, `with ${other.name}`, html("small", null, formatCount(shared.length, "scene"))))))];
}

function characterFacts(who) {
  const measure = (name, value) => html("div", null, html("dt", { class: "label" }, name),
    html("dd", { class: "value" }, value), html("dd", { class: "note" }, glossary.character[name]));
  const verbs = typicalActions(who).map(([verb, own]) =>
    html("a", { href: address("verb", `${who.id}/${verb}`), "data-key": verb }, verb, html("small", null, own.length)));
  const aliases = who.aliases.filter((alias) => alias !== who.name);
  const own = relations.filter((relation) => involves(relation, who));
  return [
    html("p", null, aliases.length > 0 && `Also called ${aliases.join(", ")}. `, `Present in ${formatCount(who.scenes.length, "scene")}, with `,
      html("a", { href: toCharacter(who), "data-key": "mentions" }, formatCount(who.mentions.length, "mention")), ". ", whatTheyTell(who)),
    corrections("character", { who }),
    html("dl", { class: "figures" }, measure("stereotype", capitalise(stereotypeOf(who))),
      ["centrality", "valence", "arousal"].map((name) => measure(name, formatNumber(who[name])))),
    sharedScenes(who, html("h4", { class: "label" }, "Shared scenes")),
    own.length > 0 && [html("h4", { class: "label" }, "Relations"), html("ul", { class: "listing" }, own.map(relationItem))],
    wayList(who),
    html("h4", { class: "label" }, "Typical actions"),
    verbs.length
      ? [note("What this character does more than the others do. Each leads to its passages."), html("div", { class: "chips" }, verbs)]
      : note("The narration gives this character no action."),
  ];
}

function relationshipRow({ other, shared, felt }, x, top, named) {
  const ranks = [portrayed.rank, other.rank];
  const pairOf = (scene) => scene.pairs.find(([a, b]) => ranks.includes(a) && ranks.includes(b));
  const lanesTop = top + (felt.length ? WARMTH_LANE + 2 : 0);
  const bottom = lanesTop + 3 * LANE;
  const side = (y, text) => label(x.right + 6, y, text, "muted", "small");
  const lanes = INTERACTIONS.map((name, lane) => {
    const floor = lanesTop + LANE * (lane + 1);
    const bars = shared.map((scene) => {
      const score = pairOf(scene)?.[2 + lane];
      const height = tenth(1 + (LANE - 2) * Math.sqrt(score / strongestInteraction[lane]));
      return score ? `M${x(scene.start)} ${floor}v${-height}H${Math.max(x(scene.end) - 0.5, x(scene.start) + 1)}V${floor}Z` : "";
    });
    return [path(bars, "filled", { style: `--colour: ${INTERACTION_COLOURS[lane]}` }), named && side(floor - 2, name)];
  });
  const course = scenesOfPair(portrayed, other);
  const nearest = (event) => rankBy(course, (scene) => -Math.abs(clamp(x.offsetAt(pointerX(event)), scene.start, scene.end) - x.offsetAt(pointerX(event))))[0];
  const tip = (scene) => [html("b", null, `Scene ${scene.index + 1}`), html("div", { class: "note" }, citation(scene)), nodes([
    shared.includes(scene) && INTERACTIONS.map((name, lane) => `${name} ${formatNumber(pairOf(scene)?.[2 + lane] ?? 0)}`),
    felt.filter((each) => each.scene === scene).map(warmthInWords),
  ]).join(" · ")];
  const target = box(x.left, top, x.right - x.left, bottom - top, {
    class: "target", onpointerleave: hideTip,
    onpointermove: (event) => event.pointerType === "mouse" && showTip(event, tip(nearest(event))),
    onclick: (event) => select(toScene(nearest(event)), target),
  });
  const kinds = [...new Set(relationsBetween(portrayed, other).map((relation) => kindTo(portrayed, relation)))].join(", ");
  const parts = svg("g", { "data-with": other.id },
    svg("a", { href: toCharacter(other) }, svg("title", null, other.name), label(x.left - 10, top + 12, truncate(capitalise(other.name), x.left - 12), "end")),
    svg("a", { href: toPair(portrayed, other), "data-key": other.id, "aria-label": `${formatCount(shared.length, "scene")} with ${other.name}` },
      kinds && label(x.left - 10, top + 25, truncate(kinds, x.left - 12, 11), "small", "end"),
      label(x.left - 10, top + (kinds ? 38 : 25), formatCount(shared.length, "scene"), "linked", "small", "end")),
    path(runsOf(shared).map((run) => stretch(x, run, (top + bottom) / 2)), "grid", { "stroke-width": bottom - top, opacity: 0.6 }),
    felt.length > 0 && [warmthLane(felt, x, top), side(top + 12, "warm"), side(top + WARMTH_LANE - 6, "cold")],
    path(`M${x.left} ${bottom}H${x.right}`, "grid"), lanes, target);
  return { parts, bottom };
}

/** The characters who share a scene or a warmth score with this one, those with the most scenes first. */
function relationshipsOf(who) {
  const shared = groupBy(who.scenes.flatMap((scene) => scene.present.map((other) => ({ other, scene }))), (meeting) => meeting.other);
  const felt = groupBy(warmths.filter(({ pair }) => pair.includes(who)), ({ pair }) => pair.find((other) => other !== who));
  const all = characters.filter((other) => other !== who && (shared.has(other) || felt.has(other)))
    .map((other) => ({ other, shared: shared.get(other)?.map((meeting) => meeting.scene) ?? [], felt: felt.get(other) ?? [] }));
  return rankBy(all, (each) => each.shared.length + each.felt.filter(({ together }) => !together).length / 2);
}

function drawRelationships(width) {
  if (!portrayed) return "";
  const all = relationshipsOf(portrayed);
  byId("more-relations").hidden = all.length <= RELATIONSHIPS;
  if (!all.length) return "This character shares no scene with another.";
  const shown = all.filter(({ other }, n) => moreRelations.checked || n < RELATIONSHIPS || other === selected.item?.other);
  const left = clamp(highest(shown.map(({ other }) => widthOf(other.name))) + 14, 78, width < NARROW ? 90 : 160);
  const x = scaleOf(wholeBook, Math.round(left), width - 36);
  let y = 22;
  const rows = shown.map((relationship, row) => {
    const { parts, bottom } = relationshipRow(relationship, x, y, row === 0);
    y = bottom + 12;
    return parts;
  });
  const caption = wrapText(nodes([
    "Grey marks the scenes that the two share, and their number leads to them. The bars show how much speech, conflict and love passes between them there, against the most in the book.",
    shown.some(({ felt }) => felt.length) && `${glossary.world.warmth} A dot is one scene, hollow if they are not together in it; the line is smoothed.`,
  ]).join(" "), width, 11);
  return sheet(width, y + 14 * caption.length + 4, `${portrayed.name}’s relationships`,
    label(x.left - 10, 11, hasChapters ? "Chapter" : "Scene", "muted", "small", "end"), axis(x, 0, 16), rows, paragraph(0, y + 11, caption, 14, "muted", "small"));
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
