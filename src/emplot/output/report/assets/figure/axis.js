// A figure's axis of chapters, or of scenes if the book has none.

const TITLE_LINES = 3; // The most lines that a chapter's title may take on the axis.
const LONGEST_LIST = 500; // Letters. A longer list of titles would outweigh the figure.

/** A note for the key, or nothing if it would be too long. */
function listNote(heading, items) {
  const list = items.map((item) => item.replace(/\.$/, "")).join("; ");
  return list.length <= LONGEST_LIST && `${heading}: ${list}.`;
}

const axisName = hasChapters ? "Chapter" : "Scene";

/**
 * The page's labels, but none is shortened. Each is centred on its chapter. A title stays within it or is left out, and a number may reach
 * over chapters that have no room for their own. Where most titles would be left out, the chapters are counted and the key names them.
 */
function axisLabels(paper, x) {
  const spans = inView(hasChapters ? book.chapters : scenes, x.view);
  const gap = 0.4 * paper.em;
  const labelled = (span, text) => {
    const [start, room] = [x(span.start), x(span.end) - x(span.start) - gap];
    const words = paper.block(text, isNumeral(text) ? Infinity : room, { ink: INKS.muted, anchor: "middle" });
    const isWhole = words.lines.length <= TITLE_LINES && words.lines.join(" ") === printable(text);
    return { start, middle: x(middleOf(span)), text, words, fits: isWhole && words.width <= room };
  };
  const own = spans.map((span) => labelled(span, hasChapters ? shortTitle(span.title) : String(span.index + 1)));
  const isLost = (tick) => !tick.fits && !isNumeral(tick.text);
  if (2 * own.filter((tick) => isNumeral(tick.text)).length >= own.length || !own.some(isLost)) return { ticks: own };
  const counts = spans.map((span) => `#${book.chapters.indexOf(span) + 1}`);
  const note = listNote("Chapters", spans.map((span, n) => `${counts[n]}\u00a0${span.title}`)) || "Chapters are counted as they come.";
  return { ticks: spans.map((span, n) => labelled(span, counts[n])), note };
}

/** `grid(from, to)` draws the chapters' lines behind a panel. */
function figureAxis(paper, x, top) {
  const { ticks, note } = axisLabels(paper, x);
  const isCrowded = (x.right - x.left) / ticks.length < 0.8 * paper.em;
  const [taken, gap] = [[], (isCrowded ? 0.6 : 0.19) * paper.em];
  // Among few chapters, those with room of their own choose first. Among many, the labels keep an even pace.
  const named = (isCrowded ? ticks : rankBy(ticks, (tick) => tick.fits)).filter(({ middle, text, words, fits }) => {
    const [left, right] = [middle - words.width / 2, middle + words.width / 2];
    const room = { left: left - gap, right: right + gap, top: 0, bottom: 0 };
    return (fits || isNumeral(text)) && left >= x.left - 0.4 * paper.em && right <= paper.right && isClear(room, taken) && taken.push(room);
  }).sort((a, b) => a.start - b.start);
  const bottom = tenth(top + highest(named.map(({ words }) => words.height), paper.leading) + 0.4 * paper.em);
  const lined = isCrowded ? named : ticks;
  const marks = lined.map((tick) => `M${tick.start} ${bottom}V${tenth(bottom - 0.35 * paper.em)}`);
  const parts = svg("g", { "data-panel": "axis" },
    paper.block(axisName, Infinity, { ink: INKS.muted, anchor: "end" }).at(x.left - 0.6 * paper.em, top),
    paper.line([`M${x.left} ${bottom}H${x.right}`, ...marks], INKS.minor, 0.05), named.map(({ middle, words }) => words.at(middle, top)));
  const grid = (from, to) => paper.line(lined.map(({ start }) => `M${start} ${tenth(from)}V${tenth(to)}`), INKS.rule, 0.05);
  return { parts, bottom, grid, note };
}
