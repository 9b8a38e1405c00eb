// Two books' arcs, aligned. Any two can be chosen, so the path of comparison/warping.py is found again here.

const ARCS = { left: 26, reach: 56, between: 36, leastRange: 2 };
const packedArcs = atob(data.arcs);

/** A book's arc, as a matrix of stations by features, scaled as in comparison/arc_scaling.py. */
function arcOf({ index }) {
  const value = (offset) => ((packedArcs.charCodeAt(offset) << 24) >> 24) / data.steps;
  return Array.from({ length: data.stations }, (_, station) => features.map((_, column) => value((index * data.stations + station) * features.length + column)));
}

function warpingPath(a, b) {
  const best = a.map(() => []);
  a.forEach((own, i) => {
    for (let j = Math.max(0, i - data.leeway); j <= Math.min(b.length - 1, i + data.leeway); j++) {
      const ways = [best[i - 1]?.[j - 1], best[i - 1]?.[j], best[i][j - 1]].filter(Boolean);
      const earlier = ways.sort((x, y) => x.cost - y.cost)[0] ?? { cost: 0, steps: [] };
      const cost = own.reduce((total, value, column) => total + (value - b[j][column]) ** 2, earlier.cost);
      best[i][j] = { cost, steps: [...earlier.steps, [i, j]] };
    }
  });
  return best.at(-1).at(-1).steps;
}

/** The chosen pair's aligned arcs. The default feature is the first reason for their likeness, or else the one that both have most of. */
function alignment() {
  const pair = [state.first, state.second];
  const arcs = pair.map(arcOf);
  const shared = (feature) => lowest(arcs.map((arc) => sum(arc.map((values) => values[features.indexOf(feature)]))));
  return { pair, arcs, steps: warpingPath(...arcs), feature: state.feature ?? chosenPair()?.alike[0]?.[0] ?? rankBy(data.facets[0][1], shared)[0] };
}

function stationIn(entry, station) {
  const [scene, chapter] = entry.stations[station] ?? [];
  return nodes([entry.title, chapter, scene !== undefined && `scene ${scene + 1}`]).join(", ");
}

const lineThrough = (points) => `M${points.map(([x, y]) => `${tenth(x)} ${tenth(y)}`).join("L")}`;

function drawArcs(width) {
  const { pair, arcs, steps, feature } = alignment();
  const column = features.indexOf(feature);
  const range = Math.max(ARCS.leastRange, ...arcs.flat().map((values) => Math.abs(values[column])));
  const meaning = caption([`${capitalise(feature)}: ${data.meanings[feature]}`], width, 0);
  const names = pair.map((entry) => wrapText(`${entry.title}: ${feature}`, (width - ARCS.left) / 1.1, 12));
  const top = meaning.bottom + names[0].length * LINE + 12;
  const middles = [top + ARCS.reach, top + 3 * ARCS.reach + ARCS.between];
  const x = linear(0, 100, ARCS.left, width - 16);
  const y = (side, value) => middles[side] - (value / range) * ARCS.reach;
  const points = arcs.map((arc, side) => arc.map((values, station) => [x((100 * (station + 0.5)) / data.stations), y(side, values[column])]));
  const threads = steps.map(([i, j]) => {
    const [d, joined] = [lineThrough([points[0][i], points[1][j]]), `${stationIn(pair[0], i)} ↔ ${stationIn(pair[1], j)}`];
    const tell = () => replace(byId("arc-match"), joined);
    return svg("g", { class: "match", tabindex: 0, "aria-label": joined, onfocus: tell, onpointerover: tell }, path(d, "thread"), path(d, "target"));
  });
  const bottom = middles[1] + ARCS.reach + 6;
  const curves = pair.map((entry, side) => svg("g", { class: side ? "second" : "first" },
    path(`M${x.left} ${middles[side]}H${x.right}`, "usual"),
    [-Math.floor(range), 0, Math.floor(range)].map((value) => label(x.left - 6, y(side, value) + 4, value ? `${value > 0 ? "+" : "−"}${Math.abs(value)}` : "0", "muted", "small", "end")),
    path(lineThrough(points[side]), "curve"),
    paragraph(x.left, side ? bottom + 12 : meaning.bottom + LINE + 2, names[side], LINE, "name", "strong")));
  const floor = bottom + names[1].length * LINE + 8;
  const scale = numberAxis(x, floor - 2, floor, "place in the text", (value) => `${value}%`);
  return sheet(width, scale.bottom, `Two arcs of ${feature}, aligned`, meaning.parts, scale.parts, threads, curves);
}

function listFeatures() {
  const { arcs, steps, feature: shown } = alignment();
  const button = (feature) => {
    const column = features.indexOf(feature);
    const line = (side) => lineThrough(steps.map((step, n) => [(100 * n) / (steps.length - 1), 20 - 6 * clamp(arcs[side][step[side]][column], -3, 3)]));
    return html("button", { type: "button", "data-key": feature, "aria-pressed": String(feature === shown), title: data.meanings[feature], onclick: () => showFeature(feature) },
      svg("svg", { viewBox: "0 0 100 40", "aria-hidden": true }, path("M0 20H100", "usual"), path(line(0), "curve first"), path(line(1), "curve second")), feature);
  };
  replace(byId("features"), data.facets.map(([facet, names]) => html("div", { class: "facet" }, html("h4", { class: "label" }, facet), html("div", null, names.map(button)))));
  replace(byId("arc-match"), "Point at a thread to see which chapters it joins. Choose a feature below to draw and explain it.");
}

for (const act of [chart("arcs", drawArcs), listFeatures]) watch(["first", "second", "feature"], act);
