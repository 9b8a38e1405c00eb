// Two books' arcs, aligned. Any two can be chosen, so the warping of comparison/warping.py is done again here.

const ARCS = { left: 44, right: 1020, middles: [96, 256], reach: 62, leastRange: 2 };
const features = data.facets.flatMap(([, names]) => names);
const packedArcs = atob(data.arcs);

// Stations by features, as comparison/contour.py scales them.
function arcOf(place) {
  const value = (index) => ((packedArcs.charCodeAt(index) << 24) >> 24) / data.steps;
  return Array.from({ length: data.stations }, (_, station) =>
    features.map((_, feature) => value((place * data.stations + station) * features.length + feature)),
  );
}

function warp(a, b) {
  const best = a.map(() => []);
  a.forEach((own, i) => {
    for (let j = Math.max(0, i - data.leeway); j <= Math.min(b.length - 1, i + data.leeway); j++) {
      const ways = [best[i - 1]?.[j - 1], best[i - 1]?.[j], best[i][j - 1]].filter(Boolean);
      const before = ways.sort((x, y) => x.cost - y.cost)[0] ?? { cost: 0, path: [] };
      const cost = own.reduce((sum, value, feature) => sum + (value - b[j][feature]) ** 2, before.cost);
      best[i][j] = { cost, path: [...before.path, [i, j]] };
    }
  });
  const { cost, path } = best.at(-1).at(-1);
  return { distance: Math.sqrt(cost / (data.stations * features.length)), path };
}

function placeIn(book, station) {
  const [scene, chapter] = book.stations[station] ?? [];
  return [book.title, chapter, scene === undefined ? "" : `scene ${scene + 1}`].filter(Boolean).join(", ");
}

const lineThrough = (points) => `M${points.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}`;

function drawArcChart(pair, arcs, path, feature) {
  const range = Math.max(ARCS.leastRange, ...arcs.flat().map((values) => Math.abs(values[feature])));
  const points = arcs.map((arc, side) =>
    arc.map((values, station) => [
      ARCS.left + ((station + 0.5) / data.stations) * (ARCS.right - ARCS.left),
      ARCS.middles[side] - (values[feature] / range) * ARCS.reach,
    ]),
  );
  const threads = path.map(([i, j]) => {
    const d = lineThrough([points[0][i], points[1][j]]);
    const place = `${placeIn(pair[0], i)} ↔ ${placeIn(pair[1], j)}`;
    return svg("g", { class: "match", tabindex: 0, "data-place": place, "aria-label": place },
      svg("path", { d, class: "thread" }), svg("path", { d, class: "handle" }));
  });
  const curves = pair.map((book, side) => {
    const middle = ARCS.middles[side];
    const tick = (value) =>
      svg("text", { x: ARCS.left - 6, y: middle - (value / range) * ARCS.reach + 4, "text-anchor": "end" }, value > 0 ? `+${value}` : `${value}`);
    return svg("g", { class: side ? "second" : "first" },
      svg("path", { d: `M${ARCS.left} ${middle}H${ARCS.right}`, class: "usual" }),
      ...[-Math.floor(range), 0, Math.floor(range)].map(tick),
      svg("path", { d: lineThrough(points[side]), class: "curve" }),
      svg("text", { x: ARCS.left, y: side ? 335 : 18, class: "name" }, `${shortened(book.title, 80)}: ${features[feature]}`));
  });
  byId("arc-chart").replaceChildren(...threads, ...curves);
  byId("arc-place").textContent = "Point at a thread to see which chapters it joins. A typical difference from the usual is 1.";
}

function featureButton(arcs, path, feature, shown) {
  const line = (side) =>
    lineThrough(path.map((step, k) => [(100 * k) / (path.length - 1), 20 - 6 * Math.max(-3, Math.min(3, arcs[side][step[side]][feature]))]));
  return html("button", { type: "button", "data-feature": feature, "aria-pressed": feature === shown },
    svg("svg", { viewBox: "0 0 100 40", "aria-hidden": true },
      svg("path", { d: "M0 20H100", class: "usual" }),
      svg("path", { d: line(0), class: "curve first" }),
      svg("path", { d: line(1), class: "curve second" })),
    features[feature]);
}

// Without a chosen feature, shows the one in which the two books rise and fall most alike.
function drawArcs(first, second, chosen) {
  const arcs = [arcOf(first), arcOf(second)];
  const { distance, path } = warp(...arcs);
  const inStep = features.map((name, feature) => {
    if (name === "lateness") return -Infinity;  // Nearly every book grows later as it goes.
    const [a, b] = [0, 1].map((side) => path.map((step) => arcs[side][step[side]][feature]));
    const sum = (values) => values.reduce((total, value) => total + value, 0);
    return sum(a.map((value, k) => value * b[k])) - (sum(a) * sum(b)) / path.length;
  });
  const shown = chosen ?? inStep.indexOf(Math.max(...inStep));
  byId("arc-distance").textContent = `Distance by plot: ${distance.toFixed(2)}`;
  drawArcChart([books[first], books[second]], arcs, path, shown);
  byId("features").replaceChildren(
    ...data.facets.map(([facet, names]) =>
      html("div", { class: "facet" }, html("h4", { class: "label" }, facet),
        html("div", {}, ...names.map((name) => featureButton(arcs, path, features.indexOf(name), shown))))),
  );
}
