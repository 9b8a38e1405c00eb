// The map of the books, its legend, and the chosen book's neighbours.

const MAP = { width: 720, height: 480, margin: 30, mostLabels: 60, letterWidth: 6.2 };
// A shape for each colour, so that the map does not rely on colour alone.
const SHAPES = [
  "M-1 0A1 1 0 1 0 1 0A1 1 0 1 0 -1 0",
  "M-.9 -.9H.9V.9H-.9Z",
  "M0 -1.2L1.15 .9H-1.15Z",
  "M0 -1.25L1.25 0L0 1.25L-1.25 0Z",
  "M0 1.2L1.15 -.9H-1.15Z",
  "M-.4 -1.2H.4V-.4H1.2V.4H.4V1.2H-.4V.4H-1.2V-.4H-.4Z",
];

function mapPoints() {
  const spans = [0, 1].map((axis) => extent(books.map((book) => book.point[axis])));
  const room = [MAP.width - 2 * MAP.margin, MAP.height - 2 * MAP.margin];
  const zoom = Math.min(...spans.map(([low, high], axis) => room[axis] / (high - low || 1e-9)));
  return books.map((book) =>
    spans.map(([low, high], axis) => MAP.margin + room[axis] / 2 + (book.point[axis] - (low + high) / 2) * zoom),
  );
}

// Legend entries, each with a label, a fill, a shape and a test of a cell.
function classesOf(column) {
  const cells = books.map((book) => book.columns.get(column)).filter((cell) => cell !== undefined);
  const counts = new Map();
  for (const cell of cells) counts.set(cell, (counts.get(cell) ?? 0) + 1);
  const numeric = counts.size > data.colours && cells.every((cell) => Number.isFinite(Number(cell)));
  const classes = numeric ? rangesOf(cells.map(Number)) : groupsOf(counts);
  return [...classes, { label: "not given", fill: "none", shape: SHAPES[0], has: (cell) => cell === undefined }];
}

function rangesOf(numbers) {
  numbers.sort((a, b) => a - b);
  const starts = [...new Set([0, 1, 2, 3, 4].map((fifth) => numbers[Math.floor((fifth * numbers.length) / 5)]))];
  return starts.map((start, rank) => {
    const has = (cell) => cell !== undefined && Number(cell) >= start && Number(cell) < (starts[rank + 1] ?? Infinity);
    return { label: `${start} to ${numbers.findLast(has)}`, fill: `var(--ramp-${rank})`, shape: SHAPES[0], has };
  });
}

function groupsOf(counts) {
  const named = [...counts.keys()].sort((a, b) => counts.get(b) - counts.get(a) || a.localeCompare(b));
  const groups = named.slice(0, SHAPES.length * data.colours).map((label, rank) => ({
    label,
    fill: `var(--cast-${rank % data.colours})`,
    shape: SHAPES[(rank + Math.floor(rank / data.colours)) % SHAPES.length],
    has: (cell) => cell === label,
  }));
  return [...groups, { label: "other", fill: "var(--cast-minor)", shape: SHAPES[0], has: (cell) => cell !== undefined }];
}

function mark(kind, [x, y], size) {
  return svg("path", { d: kind.shape, transform: `translate(${x} ${y}) scale(${size})`, style: `fill: ${kind.fill}`, class: "mark" });
}

// Titles beside their marks, wherever they cover no other title or mark. Those that come first get the room.
function mapLabels(places, points, chosen) {
  const few = books.length <= MAP.mostLabels;
  const taken = few ? points.map(([x, y]) => [x - 6, y - 6, x + 6, y + 6]) : [];
  const isFree = ([left, top, right, bottom]) =>
    left >= 0 && right <= MAP.width && taken.every((box) => right < box[0] || left > box[2] || bottom < box[1] || top > box[3]);
  return places.flatMap((place) => {
    const [x, y] = points[place];
    const title = shortened(books[place].title, 26);
    const width = title.length * MAP.letterWidth;
    const corners = [[x + 11, y - 7], [x - 11 - width, y - 7], [x - width / 2, y - 24], [x - width / 2, y + 10]];
    const boxes = corners.map(([left, top]) => [left, top, left + width, top + 13]);
    const box = boxes.find(isFree) ?? (place === chosen && boxes[x < MAP.width / 2 ? 0 : 1]);
    if (!box) return [];
    taken.push(box);
    const [anchor, at] = box === boxes[0] ? ["start", box[0]] : box === boxes[1] ? ["end", box[2]] : ["middle", x];
    return [svg("text", { x: at, y: box[3] - 2, "text-anchor": anchor, class: place === chosen ? "chosen" : "" }, title)];
  });
}

function drawMap(column, chosen) {
  const points = mapPoints();
  const classes = classesOf(column);
  const kinds = books.map((book) => classes.find((kind) => kind.has(book.columns.get(column))));
  const near = books[chosen].neighbours.map(([place]) => place);
  const size = Math.max(2, Math.min(6, 90 / Math.sqrt(books.length)));
  const marks = svg("g");
  books.forEach((book, place) => {
    const tip = svg("title", {}, [book.title, book.columns.get(column)].filter(Boolean).join(" · "));
    marks.append(filled(mark(kinds[place], points[place], size), { "data-book": place }, [tip]));
  });
  const labelled = new Set([chosen, ...near, ...(books.length <= MAP.mostLabels ? books.keys() : [])]);
  byId("map-chart").replaceChildren(
    ...near.map((place) => svg("path", { d: `M${points[chosen]}L${points[place]}`, class: "thread" })),
    svg("circle", { cx: points[chosen][0], cy: points[chosen][1], r: size + 4, class: "ring" }),
    marks,
    ...mapLabels([...labelled], points, chosen),
  );
  const entry = (kind) =>
    html("li", {}, svg("svg", { viewBox: "-8 -8 16 16" }, mark(kind, [0, 0], 6)), `${kind.label} (${kinds.filter((own) => own === kind).length})`);
  byId("legend").replaceChildren(...classes.filter((kind) => kinds.includes(kind)).map(entry));
}

function describeBook(chosen, column) {
  const book = books[chosen];
  const facts = [...new Set(["author", data.column, column].map((name) => book.columns.get(name)))].filter(Boolean);
  const neighbour = ([place, distance]) =>
    html(
      "li",
      {},
      html("button", { type: "button", "data-book": place }, books[place].title),
      html("span", { class: "note" }, [distance, books[place].columns.get(column)].filter(Boolean).join(" · "), " · ",
        html("a", { href: "#arcs", "data-against": place }, "compare arcs")),
    );
  byId("chosen").replaceChildren(
    html("h3", {}, book.title),
    html("p", { class: "note" }, facts.join(" · ")),
    book.link ? html("p", {}, html("a", { href: book.link, id: "own-report" }, "Open its report")) : "",
    html("h4", { class: "label" }, book.neighbours.length ? "Nearest books" : "There is no other book."),
    html("ol", { id: "neighbours" }, ...book.neighbours.map(neighbour)),
  );
}
