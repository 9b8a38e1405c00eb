// The map of the books, and the chosen book's neighbours.

const MAP = { margin: 24, mostHeight: 560, mostLabels: 60, longestLabel: 170 };
// A shape for each colour, so that the map does not rely on colour alone.
const SHAPES = [
  "M-1 0A1 1 0 1 0 1 0A1 1 0 1 0 -1 0",
  "M-.9 -.9H.9V.9H-.9Z",
  "M0 -1.2L1.15 .9H-1.15Z",
  "M0 -1.25L1.25 0L0 1.25L-1.25 0Z",
  "M0 1.2L1.15 -.9H-1.15Z",
  "M-.4 -1.2H.4V-.4H1.2V.4H.4V1.2H-.4V.4H-1.2V-.4H-.4Z",
];

function shadeMark({ kind, rank }, x, y, size, more) {
  const colour = { value: `var(--cast-${rank % data.colours})`, range: `var(--ramp-${rank})`, rest: "var(--cast-minor)", none: "none" }[kind];
  const shape = SHAPES[kind === "value" ? (rank + Math.floor(rank / data.colours)) % SHAPES.length : 0];
  const transform = `translate(${tenth(x)} ${tenth(y)}) scale(${tenth(size)})`;
  return path(shape, "point", { transform, style: `fill: ${colour}; stroke-width: ${0.7 / size}px`, ...more });
}

const shadeEntry = (shade, text, width) => [(x, y) => shadeMark(shade, x + 6, y, 5), 12, truncate(text, width - 20, 11)];

/** Where each book lies, at one scale in both directions. On a narrow screen the longer axis runs down. */
function mapLayout(width) {
  const axes = width < 480 ? [1, 0] : [0, 1];
  const spans = axes.map((n) => books.map((entry) => entry.point[n])).map((values) => [lowest(values), highest(values)]);
  const [across, down] = spans.map(([low, high]) => high - low);
  const zoom = Math.min((width - 2 * MAP.margin) / (across || 1e-9), (MAP.mostHeight - 2 * MAP.margin) / (down || 1e-9));
  const height = Math.max(160, down * zoom + 2 * MAP.margin);
  const points = books.map((entry) => spans.map(([low, high], n) => tenth([width, height][n] / 2 + (entry.point[axes[n]] - (low + high) / 2) * zoom)));
  return { points, height, zoom: across + down > 1e-6 && zoom };
}

/** Titles beside their marks, wherever they cover no other title or mark. Earlier entries have priority. */
function mapLabels(entries, { points, height }, width) {
  const taken = books.length <= MAP.mostLabels ? points.map(([x, y]) => ({ left: x - 6, right: x + 6, top: y - 6, bottom: y + 6 })) : [];
  return entries.map((entry) => {
    const [[x, y], isChosen] = [points[entry.index], entry === state.first];
    const title = truncate(entry.title, Math.min(MAP.longestLabel, width / 2.4), 12);
    const length = widthOf(title) * (isChosen ? 1.1 : 1);
    const centred = clamp(x - length / 2, 3, width - length - 3);
    const spots = [[x + 12, y - 7], [x - 12 - length, y - 7], [centred, y - 25], [centred, y + 11]]
      .map(([left, top]) => ({ left, top, right: left + length, bottom: top + 14 }))
      .filter((spot) => spot.left > 2 && spot.right < width - 2 && spot.top > 0 && spot.bottom < height);
    const spot = spots.find((each) => isClear(each, taken)) ?? (isChosen && spots[0]);
    if (spot) taken.push(spot);
    return spot && label(spot.left, spot.bottom - 3, title, "halo", "title", isChosen ? "strong" : "muted");
  });
}

function scaleBar(zoom, top) {
  const length = roundStep(50 / zoom, 1);
  return [path(`M1 ${top + 6}v5h${tenth(length * zoom)}v-5`, "measure"), label(length * zoom + 8, top + 13, `${plainNumber(length)} on the map; full distances are longer`, "muted", "small")];
}

function drawMap(width) {
  const layout = mapLayout(width);
  const [{ points, height, zoom }, colouring] = [layout, colourings.get(state.colour)];
  const near = state.first.neighbours.map(({ index }) => books[index]);
  const found = new Set(foundBooks());
  const size = clamp(90 / Math.sqrt(books.length), 2, 6);
  const marks = books.map((entry, index) => svg("g", { "data-book": index, class: !found.has(entry) && "dim", onclick: () => go(changesToChoose(entry)) },
    svg("title", null, nodes([entry.title, entry.columns.get(state.colour)]).join(" · ")),
    svg("circle", { cx: points[index][0], cy: points[index][1], r: 2 * size, class: "target" }),
    shadeMark(colouring.entries[colouring.books[index]], ...points[index], size)));
  const labelled = new Set([state.first, ...(state.find ? [] : near), ...(found.size <= MAP.mostLabels ? found : [])]);
  const counts = groupBy(colouring.books, (shade) => shade);
  const key = legend(colouring.entries.map((shade, n) => shadeEntry(shade, `${shade.label} (${counts.get(n).length})`, width)), width, height + 24);
  const notes = caption([colouring.note, state.colour === data.column && CAUTION, `Classical multidimensional scaling; ${Math.round(100 * data.fidelity)}% of the variation. Lines join ${state.first.title} to its nearest books.`], width, key.bottom, "muted");
  const [cx, cy] = points[state.first.index];
  return sheet(width, notes.bottom, `Books by ${data.by}, coloured by ${state.colour}`,
    box(0.5, 0.5, width - 1, height - 1, { class: "grid", rx: 6 }),
    near.map((entry) => path(`M${cx} ${cy}L${points[entry.index].join(" ")}`, "thread")),
    svg("circle", { cx, cy, r: size + 4, class: "measure" }),
    marks, mapLabels([...labelled], layout, width), zoom && scaleBar(zoom, height + 2),
    svg("g", { class: "legend" }, key.parts), notes.parts);
}

const nearness = (pair) => (pair.farther ? `nearer than ${pair.farther}% of pairs` : "among the farthest pairs");

function describeBook() {
  const { first } = state;
  const neighbour = ({ index, alike }) => {
    const [other, pair] = [books[index], pairOf(first, books[index])];
    return html("li", null,
      html("button", { type: "button", class: "plain", onclick: () => (go(changesToChoose(other)), byId("chosen").firstChild.focus({ preventScroll: true })) }, other.label),
      note(nodes([`Distance ${pair.distance}`, data.scale && nearness(pair), other.columns.get(state.colour)]).join(" · ")),
      html("p", { class: "why" }, `Alike: ${alike.join("; ") || "nothing stands out in both"}. `,
        html("button", { type: "button", class: "plain link", onclick: () => goTo("arcs", changesToChoose(first, other)) }, "Compare")));
  };
  replace(byId("chosen"),
    html("h3", { tabindex: -1 }, first.title),
    note(factsOf(first, state.colour)),
    first.link && html("p", null, html("a", { href: first.link, id: "own-report", "data-report": "" }, "Open its report")),
    html("h4", { class: "label" }, first.neighbours.length ? "Nearest books" : "There is no other book."),
    html("ol", { id: "neighbours" }, first.neighbours.map(neighbour)),
    first.neighbours.length > 0 && note("A distance of 0 means no difference, and “pairs” are all pairs of books in this corpus. “Compare” explains each feature."));
}

watch(["first", "colour", "find"], chart("map", drawMap));
watch(["first", "colour"], describeBook);
