// A browser prints a tall drawing by cutting straight through it, so the causal graph is cut between its rows first.

const PAGE_SHAPE = 1.25; // Height to width of what fits under a heading, on A4 and on Letter.

function pagesOf(drawing) {
  const { width, height } = drawing.viewBox.baseVal;
  const gaps = [...drawing.querySelectorAll(".episode, .card")].map((part) => part.y.baseVal.value - 4).sort((a, b) => a - b);
  const cuts = [0];
  while (height - cuts.at(-1) > width * PAGE_SHAPE) {
    const limit = cuts.at(-1) + width * PAGE_SHAPE;
    cuts.push(gaps.findLast((gap) => gap > cuts.at(-1) && gap <= limit) ?? limit);
  }
  const parts = [...drawing.children].map((part) => ({ part, frame: part.getBBox() }));
  return cuts.map((top, n) => {
    const bottom = cuts[n + 1] ?? height;
    // The legend's marks are positioned by transforms, which their frames leave out; they are all on the first page.
    const shown = parts.filter(({ frame }) => frame.y < bottom && frame.y + frame.height >= top);
    return svg("svg", { viewBox: `0 ${top} ${width} ${bottom - top}` }, shown.map(({ part }) => part.cloneNode(true)));
  });
}

addEventListener("beforeprint", () => {
  const drawing = byId("causal-chart").querySelector("svg");
  replace(byId("causal-pages"), drawing && pagesOf(drawing));
});
addEventListener("afterprint", () => replace(byId("causal-pages")));
