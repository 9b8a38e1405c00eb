// What the charts share: sizing, text, marks, legends, the axis and the tooltip.

const NARROW = 560;
const SHORTEST_TITLE = 30; // Pixels. A chapter's title with less room is left out.
const MANY_CHAPTERS = 40; // With more chapters, only the labelled ones get a grid line.
const ruler = document.createElement("canvas").getContext("2d");
const rootStyle = getComputedStyle(document.documentElement);
const FAMILIES = { sans: rootStyle.getPropertyValue("--sans"), serif: rootStyle.getPropertyValue("--serif") };
const tenth = (value) => Math.round(value * 10) / 10;

function widthOf(text, size = 12, family = "sans") {
  ruler.font = `${size}px ${FAMILIES[family]}`;
  return ruler.measureText(text).width;
}

function truncate(text, width, size, family) {
  if (widthOf(text, size, family) <= width) return text;
  const letters = [...text].slice(0, Math.ceil((text.length * width) / widthOf(text, size, family)) + 8);
  while (letters.length > 1 && widthOf(`${letters.join("")}…`, size, family) > width) letters.pop();
  return `${letters.join("").trimEnd()}…`;
}

function wrapText(text, width, size, family) {
  const lines = [];
  for (const word of text.trim().split(/\s+/)) {
    if (lines.length && widthOf(`${lines.at(-1)} ${word}`, size, family) <= width) lines[lines.length - 1] += ` ${word}`;
    else lines.push(truncate(word, width, size, family));
  }
  return lines;
}

const label = (x, y, text, ...classes) => svg("text", { x: tenth(x), y: tenth(y), class: classes }, text);
const paragraph = (x, y, lines, leading, ...classes) => lines.map((line, n) => label(x, y + n * leading, line, classes));
const box = (x, y, width, height, more) => svg("rect", { x: tenth(x), y: tenth(y), width: tenth(Math.max(width, 0)), height: tenth(height), ...more });
const path = (d, classes, more) => svg("path", { d: Array.isArray(d) ? d.join("") : d, class: classes, ...more });
const isClear = (a, taken) => taken.every((b) => a.right < b.left || a.left > b.right || a.bottom < b.top || a.top > b.bottom);
const colourStyle = (who) => `--colour: ${who.colour}`;

/** A chart's SVG element. `description` is for screen readers. */
function sheet(width, height, description, ...children) {
  return svg("svg", { viewBox: `0 0 ${width} ${Math.ceil(height)}`, role: "group", "aria-label": description }, children);
}

/** Keep `#name-chart` filled with `draw(width)`, which gives a sheet or the reason why there is none. Returns the redraw. */
function chart(name, draw) {
  const container = byId(`${name}-chart`);
  let drawnAt = 0;
  const redraw = () => {
    drawnAt = container.clientWidth;
    const drawn = draw(Math.max(drawnAt, 280));
    replace(container, typeof drawn === "string" ? note(drawn) : drawn);
    for (const button of document.querySelectorAll(`[data-save="${name}"]`)) button.disabled = typeof drawn === "string";
  };
  // Not within the observer's own call, which must not change sizes.
  new ResizeObserver(() => requestAnimationFrame(() => container.clientWidth !== drawnAt && redraw())).observe(container);
  return redraw;
}

// Each STAC class has a shape as well as a colour.
const MARKS = {
  situation: "M-4-4h8v8h-8Z",
  task: "M0-5.2 5.2 4H-5.2Z",
  action: "M-4.6 0a4.6 4.6 0 1 0 9.2 0a4.6 4.6 0 1 0-9.2 0",
  consequence: "M0-5.6 5.6 0 0 5.6-5.6 0Z",
};
const mark = (stac, x, y, scale = 1, ...classes) =>
  path(MARKS[stac], ["filled", stac, classes], { transform: `translate(${tenth(x)} ${tenth(y)}) scale(${tenth(scale)})` });
const inlineMark = (stac) => svg("svg", { class: "mark", viewBox: "-6 -6 12 12", width: 11, height: 11, role: "img", "aria-label": stac }, mark(stac, 0, 0));

/** Entries of `[draw(x, y), its width, text]` in as many rows as they need. */
function legend(entries, width, top) {
  let [x, y] = [0, top + 10];
  const parts = entries.map(([draw, room, text]) => {
    const length = room + 6 + widthOf(text, 11);
    if (x && x + length > width) [x, y] = [0, y + 18];
    const entry = [draw(x, y), label(x + room + 6, y + 4, text, "muted", "small")];
    x += length + 16;
    return entry;
  });
  return { parts, bottom: y + 12 };
}

const stacEntries = () => Object.keys(MARKS).map((stac) => [(x, y) => mark(stac, x + 6, y), 12, stac]);

/** A linear map from a stretch of the text to pixels, held inside its ends. */
function scaleOf(view, left, right) {
  const perUnit = (right - left) / Math.max(view.end - view.start, 1);
  const x = (offset) => tenth(clamp(left + (offset - view.start) * perUnit, left, right));
  return Object.assign(x, { view, left, right, offsetAt: (pixel) => view.start + (clamp(pixel, left, right - 0.01) - left) / perUnit });
}

const wholeBook = { start: 0, end: book.length };
const inView = (spans, view) => spans.filter((span) => span.end > view.start && span.start < view.end);
const hasChapters = book.chapters.length > 1;

/** "Chapter XII. The Storm" becomes "XII". */
function shortTitle(title) {
  return title.match(/^(?:\p{L}+\.? )?(\d+|[IVXLC]+(?=\s*(?:$|[.:,;—–-])))/u)?.[1] ?? title.replace(/\s*\b(chapter|[kc]apitel)\b\.?/i, "");
}

const isNumeral = (title) => /^(#?\d+|[IVXLC]+)$/.test(title);

/**
 * The axis of chapters, or of scenes if the book has none. A title stays within its chapter, or it would seem to name the next ones too.
 * A number may reach over chapters that have no room for their own.
 */
function axis(x, top, bottom) {
  const spans = inView(hasChapters ? book.chapters : scenes, x.view);
  const ticks = spans.map((span) => {
    const [start, room, title] = [x(span.start), x(span.end) - x(span.start) - 6, hasChapters ? shortTitle(span.title) : String(span.index + 1)];
    const text = isNumeral(title) || widthOf(title, 11) <= room ? title : room >= SHORTEST_TITLE && truncate(title, room, 11);
    const length = text ? widthOf(text, 11) : 0;
    return { span, start, text, end: start + 4 + length, fits: text && length <= room };
  });
  const isCrowded = spans.length > MANY_CHAPTERS;
  let free = x.left;
  return ticks.map(({ span, start, text, end, fits }, n) => {
    const hidesNext = !fits && !isCrowded && ticks.slice(n + 1).some((next) => next.fits && next.start < end + 2);
    const isLabelled = text && start >= free && end <= x.right && !hidesNext;
    if (isLabelled) free = end + (isCrowded ? 22 : fits ? 0 : 2);
    return (isLabelled || !isCrowded) && svg("g", { class: "chapter" }, hasChapters && svg("title", null, span.name),
      path(`M${start} ${start < free && !isLabelled ? top + 13 : top}V${bottom}`, "grid"), isLabelled && label(start + 4, top + 11, text, "muted", "small"));
  });
}

/** Each episode's extent in pixels. A boundary lies halfway between one episode's last event and the next one's first. */
function episodeStretches(x) {
  const told = episodes.filter((episode) => episode.start != null).sort((a, b) => a.start - b.start);
  const border = (a, b) => (a && b ? x((Math.min(a.end, b.start) + b.start) / 2) : a ? x.right : x.left);
  return told.map((episode, n) => ({ episode, left: border(told[n - 1], episode), right: border(episode, told[n + 1]) }));
}

/** A numbered band for each episode, with titles if all of them fit. */
function episodeBands(x, top) {
  const bands = episodeStretches(x).map((band) => ({ ...band, whole: `${band.episode.number}\u2002${band.episode.title}` }));
  const titled = bands.every(({ left, right, whole }) => right <= left || widthOf(whole, 11) <= right - left - 10);
  return bands.map(({ episode, left, right, whole }) => {
    const number = String(episode.number);
    const title = titled ? whole : number;
    const classes = ["episode-band", episode === selectedOf("episode") && "selected"];
    return right > left && svg("a", { href: toEpisode(episode), tabindex: -1 }, svg("title", null, `${number}. ${episode.title}`),
      box(left, top, Math.max(right - left - 1.5, 0.5), 18, { class: classes, rx: 3 }),
      right - left > widthOf(number, 11) + 4 && label((left + right) / 2 - 0.75, top + 13, title, "small", "middle"));
  });
}

/** Neighbouring scenes joined into one span. */
function runsOf(someScenes) {
  const runs = [];
  for (const { start, end } of someScenes) {
    if (runs.at(-1)?.end === start) runs.at(-1).end = end;
    else runs.push({ start, end });
  }
  return runs;
}

const stretch = (x, span, y) => `M${x(span.start)} ${y}H${Math.max(x(span.end), x(span.start) + 0.8)}`;

function pointerX(event) {
  const drawing = event.target.closest("svg");
  const frame = drawing.getBoundingClientRect();
  return ((event.clientX - frame.left) * drawing.viewBox.baseVal.width) / frame.width;
}

/** The item that an arrow, Page, Home or End key moves to from `index`. Null for any other key. */
function itemForKey(event, index, items) {
  const moves = { ArrowRight: index + 1, ArrowLeft: index - 1, PageDown: index + 10, PageUp: index - 10, Home: 0, End: items.length };
  if (!(event.key in moves) || event.altKey || event.metaKey) return null;
  event.preventDefault();
  return items[clamp(moves[event.key], 0, items.length - 1)];
}

function showTip(event, ...content) {
  const tip = byId("tip");
  replace(tip, content);
  tip.hidden = false;
  const flipped = event.clientX + tip.offsetWidth + 24 > innerWidth;
  tip.style.left = `${Math.max(4, flipped ? event.clientX - tip.offsetWidth - 14 : event.clientX + 14)}px`;
  tip.style.top = `${Math.min(event.clientY + 14, innerHeight - tip.offsetHeight - 8)}px`;
}

const hideTip = () => (byId("tip").hidden = true);
