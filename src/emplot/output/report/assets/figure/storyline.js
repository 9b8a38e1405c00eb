// The storyline as a figure: panels below each other, on one axis.

const WIDEST_MARGIN = { share: 0.27, ems: 11 }; // Of the figure's width, and at most. A longer heading is broken.
const EMS_FOR_ALL_MEASURES = 50; // On a narrower sheet, their notes would take more room than their curves.
const MOST_GROWTH = 5; // Limits row heights, or a single panel would fill a slide with its bars.
const CAST_SIZES = [12, 8, 6, 4, 2];

const OWN_PANELS = {
  episodes: episodePanel, tellers: tellerPanel, flashbacks: flashbackPanel, times: timePanel, places: placePanel,
  characters: characterPanel, ways: wayPanel, warmth: warmthPanel,
};
/** The panels in the order drawn. A user-defined kind whose name is taken gets a suffix, as in the tables. */
const PANELS = new Map([
  ...Object.entries(OWN_PANELS),
  ...tracks.map((track) => [Object.hasOwn(OWN_PANELS, track.name) ? `${track.name}_kind` : track.name, (plan) => measurePanel(track, plan)]),
]);
const MEASURE_PANELS = [...PANELS.keys()].slice(Object.keys(OWN_PANELS).length);
/** The default panels: the first of these sets that fits. */
const USUAL_PANELS = [
  ["tellers", "flashbacks", "places", "characters", ...MEASURE_PANELS],
  ["tellers", "flashbacks", "places", "characters", "valence", "arousal"],
  ["places", "characters", "valence"],
  ["characters"],
];

/** The width of the smoothing window in letters, or 0 for steps. `percent` is of the text shown. */
function sigmaOf(percent, view) {
  if (percent != null) return (percent * (view.end - view.start)) / 100;
  return inView(scenes, view).length >= SMOOTH_FROM ? kernelWidth(view) : 0;
}

/** The casts to try, the largest first, or only the cast that the user chose. */
function castsToTry(choice, view, sizes) {
  const present = castOf(view);
  if (choice.characters) return [choice.characters.map((id) => present.find((who) => who.id === id)).filter(Boolean)];
  return (choice.top ? [choice.top] : sizes).map((size) => rankBy(present.slice(0, size), (who) => -who.rank));
}

function storylinePlans(choice, view, paper) {
  const unknown = choice.panels?.find((name) => !PANELS.has(name));
  if (unknown != null) throw new FigureError(`There is no panel "${unknown}". Choose among ${[...PANELS.keys()].join(", ")}.`);
  const sets = choice.panels ? [choice.panels] : USUAL_PANELS.slice(paper.inner < EMS_FOR_ALL_MEASURES * paper.em ? 1 : 0);
  // Panels give way before the cast gets small, and only a fixed height is worth a very small cast.
  const sizesFor = (n) => CAST_SIZES.slice(0, n < sets.length - 1 || !paper.height ? 2 : undefined);
  return sets.flatMap((names, n) => castsToTry(choice, view, sizesFor(n)).map((cast) => {
    const plan = { view, cast, isNamed: Boolean(choice.characters), sigma: sigmaOf(choice.smooth, view) };
    const panels = [...PANELS].filter(([name]) => names.includes(name)).map(([name, panelOf]) => ({ name, ...panelOf(plan) }));
    return { ...plan, panels: panels.filter((panel) => panel.draw), emptyPanels: choice.panels && panels.filter((panel) => !panel.draw).map((panel) => panel.name) };
  }));
}

function storylineAt(paper, { view, panels, sigma }, top, growth) {
  const headings = panels.flatMap(({ headings, bold }) => headings.map((text) => [text, { bold }]));
  const widest = Math.max(Math.min(WIDEST_MARGIN.share * paper.inner, WIDEST_MARGIN.ems * paper.em), paper.widthOf("Relevance", { bold: true }));
  const margin = highest([[axisName], ...headings].map(([text, look]) => paper.block(text, widest, look).width));
  const scaleEnds = nodes(panels.map((panel) => panel.scaleEnds)).map((text) => paper.widthOf(text) + 0.4 * paper.em);
  const x = scaleOf(view, tenth(paper.left + margin + 0.7 * paper.em), tenth(paper.right - highest(scaleEnds, 0)));
  const axis = figureAxis(paper, x, top);
  const stage = { paper, x, growth, grid: axis.grid };
  let isCurved = false;
  const rows = panels.map(({ name, draw, scaleEnds }) => (y) => {
    const drawn = draw(stage, y + (scaleEnds ? 0.3 * paper.em : 0));
    isCurved ||= drawn.isCurved;
    return { ...drawn, parts: svg("g", { "data-panel": name }, drawn.parts) };
  });
  const body = stackedRows(rows, axis.bottom + 0.35 * paper.em, (0.3 + 0.15 * growth) * paper.em);
  return { ...body, parts: [axis.parts, body.parts], notes: [axis.note, ...new Set(nodes(body.notes)), isCurved && smoothingNote(sigma, view)] };
}

function storylineFigure(paper, plan, top, room) {
  if (!plan.panels.length) return null;
  if (room == null) return storylineAt(paper, plan, top, 1);
  // A row with a broken heading grows later than the others, so the height is convex in the growth: a chord never overshoots.
  const [least, most] = [0, MOST_GROWTH].map((growth) => storylineAt(paper, plan, top, growth).bottom - top);
  return storylineAt(paper, plan, top, MOST_GROWTH * clamp((room - least) / (most - least || 1), 0, 1));
}
