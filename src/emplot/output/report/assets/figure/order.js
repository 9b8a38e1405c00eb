// Story order against the order told, as a figure.

function orderPlans(choice, view) {
  return [{ view, plotted: inView(toldEvents, view).filter((event) => event.storyRank != null) }];
}

function orderFigure(paper, { view, plotted }, top, room) {
  if (plotted.length < 2) return null;
  const { em, leading } = paper;
  const x = scaleOf(view, tenth(paper.left + paper.widthOf(axisName) + 0.7 * em), tenth(paper.right - 0.5 * em));
  const axis = figureAxis(paper, x, top);
  const natural = Math.min(0.7 * paper.inner, (8 + 0.6 * plotted.length) * em);
  const height = Math.max(room == null ? natural : room - (axis.bottom - top) - leading - 0.3 * em, 10 * em);
  const bottom = axis.bottom + height;
  const inOrder = rankBy(plotted, (event) => -event.storyRank);
  const y = (event) => tenth(axis.bottom + 0.8 * em + ((height - 1.6 * em) * inOrder.indexOf(event)) / (plotted.length - 1));
  const radius = clamp(height / plotted.length, 0.17 * em, 0.3 * em);
  const dot = (left, level, { flashback, turning, inferred }) => {
    const ink = flashback ? INKS.flashback : INKS.cast[0];
    const size = radius + (turning ? 0.2 * em : 0);
    const look = { fill: inferred ? INKS.paper : ink, stroke: inferred && ink, "stroke-width": (0.08 * em).toFixed(2) };
    // A square, so that it is still told apart in a print without colour.
    return flashback ? box(left - size, level - size, 2 * size, 2 * size, look) : paper.dot(left, level, size, look.fill, look.stroke);
  };
  const shaded = inView(flashbacks, view).filter((flashback) => x(flashback.end) - x(flashback.start) >= 0.25 * em);
  const shade = tintOf(INKS.flashback, 0.18);
  const side = (text, anchor) => paper.block(text, Infinity, { ink: INKS.muted, anchor });
  const entry = (text, kind) => ({ text, draw: (left, level) => dot(left + em, level, kind) });
  return {
    parts: [
      shaded.map(({ start, end }) => box(x(start), axis.bottom, x(end) - x(start), height, { fill: shade })), axis.grid(axis.bottom, bottom), axis.parts,
      side("First", "end").at(x.left - 0.6 * em, axis.bottom + 0.2 * em), side("Last", "end").at(x.left - 0.6 * em, bottom - leading - 0.2 * em),
      svg("g", { transform: `translate(${tenth(x.left - 2 * em)} ${tenth(bottom - height / 2)}) rotate(-90)` }, side("← story order", "middle").at(0, 0)),
      side("order told →", "middle").at((x.left + x.right) / 2, bottom + 0.3 * em),
      paper.line(`M${plotted.map((event) => `${x(middleOf(event))} ${y(event)}`).join("L")}`, tintOf(INKS.muted, 0.55), 0.06),
      rankBy(plotted, (event) => -event.turning).map((event) => dot(x(middleOf(event)), y(event), event)),
    ],
    bottom: bottom + 0.3 * em + leading,
    entries: [
      entry("an event", {}), plotted.some((event) => event.flashback) && entry("told in a flashback", { flashback: true }),
      plotted.some((event) => event.turning) && entry("a turning point", { turning: true }),
      plotted.some((event) => event.inferred) && entry("inferred by a language model", { inferred: true }),
      shaded.length > 0 && paper.lineEntry(shaded.length < inView(flashbacks, view).length ? "a longer flashback" : "a flashback", shade, 0.9),
    ],
    notes: [axis.note, glossary.world.order, "Where the line jumps up, the telling goes back in time."],
  };
}
