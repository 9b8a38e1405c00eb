// From a user's choices to a finished figure. The page and `emplot export` both call `composeFigure`.

// Millimetres, and the text's size in points. A column and a page are those of most journals, and a slide is PowerPoint's.
const FIGURE_SIZES = {
  column: { width: 85, em: 7 },
  page: { width: 170, em: 8 },
  slide: { width: 338.7, height: 190.5, em: 14, margin: 1.5 },
};
const MM_A_UNIT = { mm: 1, cm: 10, in: 25.4 };
const SIDES = { least: 40, most: 2000 }; // Millimetres.
const FONT_SIZES = { least: 4, most: 72 }; // Points.
const SMOOTHINGS = { least: 0.1, most: 25 }; // Per cent of the text shown.
const FEWEST_EMS = 22; // The least width: what the widest fixed labels need beside a plot.
const PRINTED_HEIGHT = 225; // Millimetres. A default figure fits a printed page above its caption.
const TITLE_SCALE = 1.25;

/**
 * `plans(choice, view, paper)` lists what might be drawn, the fullest first. `draw(paper, plan, top, room)` fills a height
 * of `room`, takes more if it must, and takes what looks best if that is null. It gives null if there is nothing to draw.
 */
const FIGURES = {
  scenes: { plans: storylinePlans, draw: storylineFigure, empty: "No character, place or measure was found here." },
  characters: { plans: networkPlans, draw: networkFigure, empty: "No character is present here." },
  causal: { plans: causalPlans, draw: causalFigure, empty: "No event was found here." },
  order: { plans: orderPlans, draw: orderFigure, empty: "Fewer than two events have a place in story order here." },
};

function sizeOf(text) {
  const name = text.trim().toLowerCase();
  if (Object.hasOwn(FIGURE_SIZES, name)) return FIGURE_SIZES[name];
  const found = name.match(/^(\d+(?:\.\d+)?)(?: *[x×] *(\d+(?:\.\d+)?))? *(mm|cm|in)?$/);
  if (!found) throw new FigureError(`"${text}" is no size. Give ${Object.keys(FIGURE_SIZES).join(", ")}, a width such as 120mm, or a width and a height such as 12x8cm.`);
  const [width, height] = [found[1], found[2]].map((side) => side && Number((side * MM_A_UNIT[found[3] ?? "mm"]).toFixed(2)));
  if ([width, height].some((side) => side < SIDES.least || side > SIDES.most)) {
    throw new FigureError(`The size "${text}" is out of range. Each side must be from ${SIDES.least} to ${SIDES.most} mm.`);
  }
  const { column, page, slide } = FIGURE_SIZES;
  return { width, height, em: width < page.width ? column.em : Math.max(page.em, Math.min(Math.round((slide.em * width) / slide.width), FONT_SIZES.most)) };
}

function paperOf(size, fontSize) {
  const em = fontSize ?? size.em;
  if (!(em >= FONT_SIZES.least && em <= FONT_SIZES.most)) throw new FigureError(`The font size must be from ${FONT_SIZES.least} to ${FONT_SIZES.most} points.`);
  const paper = new Paper(size, em);
  if (paper.inner >= FEWEST_EMS * em) return paper;
  throw new FigureError(`Text of ${em} points needs a width of ${Math.ceil((FEWEST_EMS * em + 2 * paper.margin) / POINTS_A_MM)} mm. Choose a wider size or a smaller font.`);
}

/** The stretch of the text that a range such as "3-5", "3" or "3-" names, and its name for the key. */
function viewOf(choice) {
  const [noun, range, spans] = choice.chapters != null ? ["chapter", choice.chapters, book.chapters] : ["scene", choice.scenes, scenes];
  if (range == null) return { view: wholeBook };
  if (noun === "chapter" && !hasChapters) throw new FigureError(`This book has no chapters. Choose among its ${formatCount(scenes.length, "scene")} instead.`);
  const found = range.trim().match(/^(\d+)(?: *([-–]) *(\d*))?$/);
  const [first, last] = found ? [Number(found[1]), Number(found[2] ? found[3] || spans.length : found[1])] : [];
  if (!(first >= 1 && first <= last && last <= spans.length)) {
    throw new FigureError(`"${range}" is no range of this book's ${formatCount(spans.length, noun)}. Give one stretch within 1-${spans.length}, counted as they come.`);
  }
  if (first === 1 && last === spans.length) return { view: wholeBook };
  const ends = [...new Set([first, last])].map((number) => (noun === "chapter" ? shortTitle(spans[number - 1].title) : String(number)));
  const name = `${capitalise(noun)}${first < last ? "s" : ""} ${ends.map((end) => (isNumeral(end) ? end : `“${end}”`)).join(" to ")} only.`;
  return { view: { start: spans[first - 1].start, end: spans[last - 1].end }, name };
}

/** The title, the drawing and the key below each other. `room` is the drawing's height, as in `FIGURES`. */
function layOutFigure(paper, choice, plan, rangeName, room) {
  const { draw, empty } = FIGURES[choice.graph];
  const title = paper.block(choice.title ?? book.title, paper.inner, { scale: TITLE_SCALE, bold: true });
  const top = paper.margin + (title.height && title.height + 0.6 * paper.em);
  const body = draw(paper, plan, top, room) ?? { ...paper.key([], [empty], top), isEmpty: true };
  const key = choice.key !== false && !body.isEmpty && paper.key(body.entries, [rangeName, body.notes], body.bottom + 0.8 * paper.em);
  const parts = [title.at(paper.left, paper.margin), body.parts, key && svg("g", { "data-panel": "key" }, key.parts)];
  return { parts, plan, isEmpty: body.isEmpty, room: body.bottom - top, height: (key || body).bottom + paper.margin };
}

/** The fullest plan that fits. On a sheet of a given height, it then grows to fill it. */
function bestFitting(paper, plans, layOut) {
  let drawn = null;
  for (const plan of plans) {
    drawn = layOut(plan, paper.height ? 0 : null);
    if (drawn.height <= (paper.height ?? PRINTED_HEIGHT * POINTS_A_MM * Math.max(paper.em / FIGURE_SIZES.page.em, 1))) break;
  }
  if (!paper.height) return drawn;
  if (drawn.height > paper.height) {
    throw new FigureError(`This figure needs a height of ${Math.ceil(drawn.height / POINTS_A_MM)} mm. Choose less to draw, a smaller font, a greater height, or no key.`);
  }
  // Twice, since the key may get shorter once more names have room in the drawing.
  for (let round = 0; round < 2; round++) {
    const grown = layOut(drawn.plan, drawn.room + paper.height - drawn.height - 0.1);
    if (grown.height <= paper.height) drawn = grown;
  }
  return drawn;
}

/**
 * `choice` has `graph`, and any of `panels`, `characters` (ids), `top`, `chapters` or `scenes`, `smooth`, `title`, `size`,
 * `font_size`, `key` and `possible`. Gives the SVG element, its size in millimetres, the plan that was drawn, and what was
 * asked for but left out. Throws a `FigureError`.
 */
function composeFigure(choice) {
  const size = sizeOf(choice.size ?? "page");
  const paper = paperOf(size, choice.font_size);
  if (choice.smooth != null && choice.smooth !== 0 && !(choice.smooth >= SMOOTHINGS.least && choice.smooth <= SMOOTHINGS.most)) {
    throw new FigureError(`Smoothing must be 0 for none, or from ${SMOOTHINGS.least} to ${SMOOTHINGS.most} per cent of the text shown.`);
  }
  const { view, name } = viewOf(choice);
  const plans = FIGURES[choice.graph].plans(choice, view, paper);
  const { parts, plan, height, isEmpty } = bestFitting(paper, plans, (each, room) => layOutFigure(paper, choice, each, name, room));
  const absent = (choice.characters ?? []).map((id) => characters.find((who) => who.id === id)).filter((who) => !plan.cast.includes(who));
  const omissions = [
    ...absent.map((who) => `${capitalise(who.name)} is present in no scene${view === wholeBook ? "" : " of this range"}, and is left out.`),
    ...(plan.emptyPanels ?? []).map((panel) => `The panel "${panel}" would be empty, and is left out.`),
  ];
  if (isEmpty && omissions.length) throw new FigureError(`Nothing is left to draw. ${omissions.join(" ")}`);
  const mm = { width: size.width, height: size.height ?? Math.ceil(height / POINTS_A_MM) };
  const points = { width: paper.width, height: paper.height ?? Math.floor(100 * mm.height * POINTS_A_MM) / 100 };
  const drawing = svg("svg", {
    width: `${mm.width}mm`, height: `${mm.height}mm`, viewBox: `0 0 ${points.width} ${points.height}`,
    "font-family": FIGURE_FONTS, "font-size": paper.em, fill: INKS.ink, "text-rendering": "geometricPrecision",
  }, svg("title", null, printable(choice.title ?? "") || printable(book.title) || "Figure"), svg("rect", { ...points, fill: INKS.paper }), parts);
  return { drawing, ...mm, fontSize: paper.em, plan, omissions };
}
