// The first screen: the story's shape, its leading characters and its main episodes.

const LEADS = 6;
const MAIN_EPISODES = 6;
const SHAPE_EVENTS = 40;
const SHAPE_LINKS = 45;

/** Valence action by action, which gives even a one-scene fable a curve. More actions bear a finer one. */
function valenceCurve() {
  const rated = actions.filter((action) => action.valence != null).map(({ start, end, valence }) => ({ start, end, value: valence, weight: 1 }));
  const items = rated.length > 1 ? rated : measuredScenes(tracks[0]);
  const sigma = book.length / clamp(1.6 * Math.sqrt(items.length), 10, 44);
  return items.length ? { points: smoothed(items, wholeBook, sigma).filter(Boolean), mean: meanOf(items) } : null;
}

function mainLinks() {
  const told = book.links.filter((link) => isCausal(link) && link.cause.start != null && link.effect.start != null);
  const reach = (link) => Math.abs(link.effect.start - link.cause.start) / book.length;
  const weight = (link) => (link.score ?? 1) * (link.cause.importance + link.effect.importance + 0.01) * (0.1 + Math.sqrt(reach(link)));
  return ranked(told, weight).slice(0, SHAPE_LINKS);
}

function episodeBands(x, top) {
  const told = episodes.filter((episode) => episode.start != null).sort((a, b) => a.start - b.start);
  const border = (a, b) => (a && b ? x((Math.min(a.end, b.start) + b.start) / 2) : a ? x.right : x.left);
  return told.map((episode, n) => {
    const [left, right] = [border(told[n - 1], episode), border(episode, told[n + 1])];
    const number = String(episode.number);
    const title = right - left > 90 ? fitted(`${number}\u2002${episode.title}`, right - left - 14, 11) : number;
    return svg("a", { href: toEpisode(episode), tabindex: -1 }, svg("title", null, `${number}. ${episode.title}`),
      box(left, top, right - left - 1.5, 20, { class: "episode-band", rx: 3 }),
      right - left > widthOf(number, 11) + 4 && label((left + right) / 2 - 0.75, top + 14, title, "small", "middle"));
  });
}

function reachArcs(x, top, depth) {
  const links = mainLinks();
  const shown = new Set([...eventsByImportance.slice(0, SHAPE_EVENTS), ...links.flatMap((link) => [link.cause, link.effect])]);
  const chosen = selectedOf("event");
  const arcs = links.map((link) => {
    const [a, b] = [x(middleOf(link.cause)), x(middleOf(link.effect))].sort((p, q) => p - q);
    const sag = tenth(Math.min((b - a) / 2, depth * ((b - a) / (x.right - x.left)) ** 0.6));
    return path(`M${a} ${top}A${tenth((b - a) / 2)} ${sag} 0 0 0 ${b} ${top}`, ["reach", (link.cause === chosen || link.effect === chosen) && "lit"]);
  });
  const most = eventsByImportance[0].importance || 1;
  const size = clamp((x.right - x.left) / shown.size / 14, 0.6, 1);
  const marks = toldEvents.filter((event) => shown.has(event) || event === chosen).map((event) =>
    svg("a", { href: toEvent(event), tabindex: -1 }, svg("title", null, event.text),
      mark(event.stac, x(middleOf(event)), top, event === chosen ? 1.7 : size * (0.85 + (0.45 * event.importance) / most), "outlined")));
  return [arcs, marks];
}

function drawShape(width) {
  const curve = valenceCurve();
  if (!curve && !toldEvents.length) return "This text has too little action to give a shape.";
  const x = scaleOf(wholeBook, 0, width);
  const parts = [];
  let y = 0;
  const caption = (text) => {
    const lines = wrapped(text, width, 11);
    parts.push(paragraph(0, y + 11, lines, 14, "muted", "small"));
    y += lines.length * 14 + 8;
  };
  if (curve) {
    caption(`Valence, smoothed: ${glossary.scene.valence.toLowerCase()} Above the line it is higher than this book’s mean.`);
    parts.push(areaChart(curve.points, curve.mean, x, y, 104).parts);
    y += 114;
  }
  if (toldEvents.length) {
    parts.push(episodeBands(x, y), reachArcs(x, y + 34, 66));
    const arc = (left, top) => path(`M${left} ${top - 3}a9 7 0 0 0 18 0`, "reach");
    const key = legend([...stacEntries(), [arc, 18, "joins a cause and its effect"], [(left, top) => box(left, top - 5, 18, 10, { class: "episode-band", rx: 2 }), 18, "episode"]], width, y + 102);
    parts.push(key.parts);
    y = key.bottom;
  }
  return sheet(width, y, "the shape of the story", parts);
}

function leadItem(who) {
  const x = scaleOf(wholeBook, 0, 120);
  const strip = svg("svg", { viewBox: "0 0 120 10", preserveAspectRatio: "none", style: coloured(who), role: "img", "aria-label": "Where in the book they are present" },
    svg("title", null, "Where in the book they are present"),
    path("M0 5H120", "stroked", { opacity: 0.3 }),
    path(runsOf(who.scenes).map((run) => `M${x(run.start)} 5H${Math.max(x(run.end), x(run.start) + 0.2)}`), "stroked", { "stroke-width": 8 }));
  const facts = nodes([who.narrator && "narrator", `in ${who.scenes.length.toLocaleString("en")} of ${counted(scenes.length, "scene")}`]).join(", ");
  return html("li", null, html("a", { href: toCharacter(who) }, html("span", { class: "name" }, who.name), html("span", { class: "note" }, facts), strip));
}

function episodeItem(episode) {
  const [key] = ranked(episode.events.filter((event) => event.text.replace(/\.$/, "") !== episode.title.replace(/\.$/, "")), (event) => event.importance);
  return html("li", null, html("a", { href: toEpisode(episode) },
    html("span", { class: "number" }, episode.number), html("span", { class: "name" }, episode.title), html("span", { class: "note" }, key?.text)));
}

/** The weightiest episode of each stretch of the book, so that the list runs from beginning to end. */
function mainEpisodes() {
  const stretches = grouped(episodes, (episode) => Math.floor(((episode.number - 1) * MAIN_EPISODES) / episodes.length));
  return [...stretches.values()].map((some) => ranked(some, (episode) => sum(episode.events.map((event) => event.importance ** 2)))[0]);
}

const redrawShape = chart("shape", drawShape);
onSelection(redrawShape);
replace(byId("leads"), characters.length ? (onStage.length ? onStage : characters).slice(0, LEADS).map(leadItem) : html("li", { class: "note" }, "No character was found."));
replace(byId("main-episodes"), episodes.length ? mainEpisodes().map(episodeItem) : html("li", { class: "note" }, "This plot has no causal graph."));
