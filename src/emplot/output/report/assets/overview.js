// The first screen: the turning points, the leading characters and the story's shape.

const LEADS = 6;
const OPEN_EPISODES = 900; // Letters of all titles. A longer list starts folded.
const PIXELS_A_LINK = 34; // So many arcs can still be told apart.

/** The smoothed valence of the actions, which gives even a one-scene fable a curve. With more actions it is smoothed less. */
function valenceCurve() {
  const rated = actions.filter((action) => action.valence != null).map(({ start, end, valence }) => ({ start, end, value: valence, weight: 1 }));
  const items = rated.length > 1 ? rated : measuredScenes(tracks[0]);
  const sigma = book.length / clamp(1.3 * Math.sqrt(items.length), 7, 40);
  return items.length ? { points: smoothed(items, wholeBook, sigma), mean: meanOf(items) } : null;
}

const isTold = (link) => isCausal(link) && link.cause.start != null && link.effect.start != null;

/** The causal links, ranked by their score, the importance of their events and the distance that they span. */
function rankedLinks() {
  const reach = (link) => Math.abs(link.effect.start - link.cause.start) / book.length;
  const weight = (link) => (link.score ?? 1) * (link.cause.importance + link.effect.importance + 0.01) * (0.1 + Math.sqrt(reach(link)));
  return rankBy(book.links.filter(isTold), weight);
}

const [valence, mainLinks] = [valenceCurve(), rankedLinks()];

/** Each event's position on the axis, moved just enough that no mark covers another. */
function spread(someEvents, x, gap) {
  const rightwards = someEvents.map((event) => x(middleOf(event)));
  const leftwards = [...rightwards];
  rightwards.forEach((at, n) => (rightwards[n] = Math.max(at, n ? rightwards[n - 1] + gap : x.left + gap / 2)));
  for (let n = leftwards.length - 1; n >= 0; n--) leftwards[n] = Math.min(leftwards[n], (leftwards[n + 1] ?? x.right + gap / 2) - gap);
  return new Map(someEvents.map((event, n) => [event, tenth(clamp((rightwards[n] + leftwards[n]) / 2, x.left + gap / 2, x.right - gap / 2))]));
}

function reachArcs(x, top, depth) {
  const [width, chosen] = [x.right - x.left, selectedOf("event")];
  const own = chosen ? [...chosen.incoming, ...chosen.outgoing].filter(isTold) : [];
  const links = [...new Set([...mainLinks.slice(0, width / PIXELS_A_LINK), ...own])];
  const shown = new Set([chosen, ...eventsByImportance.slice(0, width / PIXELS_A_LINK), ...links.flatMap((link) => [link.cause, link.effect])]);
  const positions = spread(toldEvents.filter((event) => shown.has(event)), x, 10);
  const arcs = links.map((link) => {
    const [a, b] = [positions.get(link.cause), positions.get(link.effect)].sort((p, q) => p - q);
    const sag = tenth(Math.min((b - a) / 2, depth * ((b - a) / width) ** 0.6));
    return path(`M${a} ${top}A${tenth((b - a) / 2)} ${sag} 0 0 0 ${b} ${top}`, ["reach", own.includes(link) && "lit"]);
  });
  const marks = [...positions].map(([event, at]) => svg("a", { href: toEvent(event), tabindex: -1 }, svg("title", null, event.text),
    mark(event.stac, at, top, event === chosen ? 1.7 : 0.9 + (0.3 * event.importance) / (eventsByImportance[0].importance || 1), "outlined")));
  return [arcs, marks];
}

function valenceArea(x, top) {
  const area = areaChart(valence.points, valence.mean, x, top, 84);
  const target = box(x.left, top, x.right - x.left, 84, {
    class: "target", onpointerleave: hideTip,
    onpointermove: (event) => event.pointerType === "mouse" && showTip(event, sceneTip(sceneAt(x.offsetAt(pointerX(event))))),
    onclick: (event) => select(toScene(sceneAt(x.offsetAt(pointerX(event)))), target),
  });
  return [area.parts, scenes.length > 0 && target];
}

function drawShape(width) {
  if (!valence && !toldEvents.length) return "This text has too little action to give a shape.";
  const x = scaleOf(wholeBook, width < NARROW ? 0 : 62, width - 1);
  const [parts, key] = [[], []];
  const name = (y, text) => x.left > 0 && label(x.left - 10, y, text, "muted", "small", "end");
  const swatch = (kind) => (left, top) => box(left, top - 5, 12, 10, { class: kind });
  let y = 4;
  if (scenes.length > 1) {
    parts.push(name(11, hasChapters ? "Chapter" : "Scene"), axis(x, 0, valence ? 108 : 16));
    y = 20;
  }
  if (valence) {
    parts.push(name(y + 46, "Valence"), valenceArea(x, y));
    key.push([swatch("above"), 12, "words more pleasant than the book’s mean (smoothed)"], [swatch("below"), 12, "less pleasant"]);
    if (valence.points.includes(null)) key.push([() => null, 0, "gap: no narrated action"]);
    y += 92;
  }
  if (episodes.length > 1 && toldEvents.length) {
    parts.push(name(y + 13, "Episode"), episodeBands(x, y));
    y += 20;
  }
  if (toldEvents.length) {
    parts.push(name(y + 15, "Events"), reachArcs(x, y + 11, 60));
    key.push(...stacEntries(), ...(mainLinks.length ? [[(left, top) => path(`M${left} ${top - 3}a7 6 0 0 0 14 0`, "reach"), 14, "cause and effect"]] : []));
    y += mainLinks.length ? 68 : 18;
  }
  const legendOf = legend(key, width, y + 4);
  return sheet(width, legendOf.bottom, "the shape of the story", parts, legendOf.parts);
}

function leadItem(who) {
  const x = scaleOf(wholeBook, 0, 120);
  const strip = svg("svg", { viewBox: "0 0 120 10", preserveAspectRatio: "none", style: colourStyle(who), role: "img", "aria-label": "Where in the book they are present" },
    svg("title", null, "Where in the book they are present"),
    path("M0 5H120", "stroked", { opacity: 0.3 }),
    path(runsOf(who.scenes).map((run) => `M${x(run.start)} 5H${Math.max(x(run.end), x(run.start) + 0.2)}`), "stroked", { "stroke-width": 8 }));
  const facts = nodes([who.narrator && "narrator", scenes.length > 1
    ? `in ${who.scenes.length.toLocaleString("en")} of ${formatCount(scenes.length, "scene")}` : formatCount(who.mentions.length, "mention")]).join(", ");
  return html("li", null, html("a", { href: toCharacter(who) }, html("span", { class: "name" }, who.name), html("span", { class: "note" }, facts), scenes.length > 1 && strip));
}

const redrawShape = chart("shape", drawShape);
onSelection(redrawShape);
fill(byId("episode-list"), { hidden: episodes.length < 2 && "", open: sum(episodes.map(({ title }) => title.length)) <= OPEN_EPISODES && "" }, [
  html("summary", { class: "label" }, `Episodes (${episodes.length})`),
  html("ol", { class: "told" }, episodes.map((episode) => html("li", null, html("a", { href: toEpisode(episode), "data-key": episode.id },
    html("span", { class: "margin" }, episode.number), html("span", { class: "wording" }, episode.title))))),
]);
replace(byId("leads"), characters.length ? (presentCharacters.length ? presentCharacters : characters).slice(0, LEADS).map(leadItem) : html("li", { class: "note" }, "No character was found."));
