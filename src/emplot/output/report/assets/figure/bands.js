// The storyline figure's bands: episodes, tellers, flashbacks, stated times and places.
// A panel has `headings` for the left margin, and `draw(stage, top)`. It is null where it would be empty.

const BAND_HEIGHT = 1.45; // Ems.

/** A heading in the left margin, level with the middle of a row that is at least `height` high and grows to hold it. */
function rowHeading({ paper, x }, text, top, height, look) {
  const right = x.left - 0.6 * paper.em;
  const words = paper.block(text, right - paper.left, { anchor: "end", ...look });
  const taken = Math.max(height, words.height + (words.lines.length > 1 ? 0.5 : 0.1) * paper.em); // Or two broken names would read as one.
  return { parts: words.at(right, top + (taken - words.height) / 2), height: taken };
}

/**
 * A row of bars of `{left, right, name, fill, ink}`. A name stands on its bar if it fits there, and else hangs below if
 * there is room. The longest bars choose first, and every name gets a turn before any gets a second.
 */
function barRow(stage, heading, bars, top) {
  const { paper, x } = stage;
  const [height, pad] = [BAND_HEIGHT * paper.em, 0.3 * paper.em];
  const [taken, written] = [[], new Set()];
  const positioned = rankBy(bars, (bar) => bar.right - bar.left).map((bar) => {
    const width = Math.max(bar.right - bar.left - 0.08 * paper.em, 0.1 * paper.em);
    const [left, words] = [Math.min(bar.left, x.right - width), paper.block(bar.name, Infinity, { anchor: "middle" })];
    const inside = words.width <= width - pad;
    if (inside) written.add(bar.name);
    return { ...bar, left, width, middle: left + width / 2, words, inside };
  });
  const hang = (bar) => {
    const half = bar.words.width / 2;
    const free = [0, half - pad, pad - half].map((shift) => clamp(bar.middle + shift, x.left + half, paper.right - half))
      .map((centre) => ({ centre, left: centre - half - pad, right: centre + half + pad, top: 0, bottom: 0 }))
      .find((spot) => 2 * half <= paper.right - x.left && isClear(spot, taken));
    if (!free) return;
    taken.push(free);
    written.add(bar.name);
    bar.centre = free.centre;
  };
  for (const bar of positioned) if (!written.has(bar.name)) hang(bar);
  for (const bar of positioned) if (!bar.inside && !bar.centre) hang(bar);
  const under = top + height + 0.25 * paper.em;
  const parts = positioned.map(({ left, width, middle, centre, words, inside, fill, ink }) => [
    box(left, top, width, height, { fill, stroke: ink, "stroke-width": (0.05 * paper.em).toFixed(2) }),
    inside && words.at(middle, top + (height - words.height) / 2),
    centre && [paper.dot(middle, top + height / 2, 0.13 * paper.em, INKS.ink), paper.line(`M${tenth(middle)} ${tenth(top + height / 2)}V${tenth(under + 0.1 * paper.em)}`, INKS.ink, 0.05),
      words.at(centre, under)],
  ]);
  const notes = [positioned.some((bar) => !bar.inside && !bar.centre) && "Bars are named where there is room."];
  return { parts: [rowHeading(stage, heading, top, height, { ink: INKS.muted }).parts, parts], bottom: highest(positioned.filter((bar) => bar.centre).map((bar) => under + bar.words.height), top + height), notes };
}

/** Rows below each other. Each is a function of its top. */
function stackedRows(rows, top, gap) {
  let bottom = top - gap;
  const drawn = rows.map((row) => {
    const one = row(bottom + gap);
    bottom = one.bottom;
    return one;
  });
  return { parts: drawn.map((one) => one.parts), bottom, notes: drawn.map((one) => one.notes), entries: drawn.map((one) => one.entries) };
}

function episodePanel({ view }) {
  const shown = (x) => episodeStretches(x).filter(({ left, right }) => right > left);
  if (episodes.length < 2 || !shown(scaleOf(view, 0, 1000)).length) return null;
  const draw = (stage, top) => {
    const bars = shown(stage.x).map((band) => ({ ...band, name: String(band.episode.number), fill: INKS.rule }));
    const titles = bars.map(({ episode }) => `${episode.number}.\u00a0${episode.title}`);
    const row = barRow(stage, "Episode", bars, top);
    return { ...row, notes: [row.notes, listNote("Episodes", titles)] };
  };
  return { headings: ["Episode"], draw };
}

function tellerPanel({ view }) {
  const visible = inView(tellings, view);
  if (visible.every((telling) => telling.level === 1 && !telling.teller)) return null;
  const levels = [...groupBy(visible, (telling) => telling.level)].sort(([a], [b]) => a - b);
  const heading = (level) => (level === 1 ? "Teller" : `Level ${level}`);
  const draw = (stage, top) => {
    const bar = ({ start, end, name, teller }) => ({
      left: stage.x(start), right: stage.x(end), name: capitalise(name), fill: teller ? tintOf(inkOf(teller), 0.24) : INKS.paper, ink: teller ? inkOf(teller) : INKS.minor,
    });
    const rows = stackedRows(levels.map(([level, own]) => (y) => barRow(stage, heading(level), own.map(bar), y)), top, 0.25 * stage.paper.em);
    return { ...rows, notes: [levels.length > 1 && "A tale, letter or diary lies one level below the telling that holds it.", rows.notes] };
  };
  return { headings: levels.map(([level]) => heading(level)), draw };
}

function flashbackPanel({ view }) {
  const visible = inView(flashbacks, view);
  const draw = (stage, top) => {
    const { paper, x } = stage;
    const heading = rowHeading(stage, "Flashback", top, paper.leading, { ink: INKS.muted });
    const perLetter = (x.right - x.left) / (view.end - view.start);
    // A novel has hundreds of single clauses. At their true width they do not fill the row.
    const bars = visible.map(({ start, end }) => {
      const width = ((Math.min(end, view.end) - Math.max(start, view.start)) * perLetter).toFixed(2);
      return `M${x(start)} ${tenth(top + 0.2 * paper.em)}h${width}v${tenth(0.9 * paper.em)}H${x(start)}Z`;
    });
    return { parts: [heading.parts, paper.area(bars, INKS.flashback)], bottom: top + heading.height };
  };
  return visible.length ? { headings: ["Flashback"], draw } : null;
}

function timePanel({ view }) {
  const fields = ["gap", "time"].filter((field) => inView(scenes, view).some((scene) => scene[field]));
  const row = (stage, field, top) => {
    const { paper, x } = stage;
    const heading = rowHeading(stage, capitalise(field), top, BAND_HEIGHT * paper.em, { ink: INKS.muted });
    let free = x.left;
    const ticks = inView(scenes, view).filter((scene) => scene[field]).map((scene) => {
      const [at, words] = [x(scene.start), paper.block(scene[field])];
      const fits = at >= free && at + 0.25 * paper.em + words.width <= paper.right;
      if (fits) free = at + words.width + paper.em;
      return [paper.line(`M${at} ${tenth(top + (fits ? 0 : paper.leading))}V${tenth(top + heading.height)}`, INKS.muted), fits && words.at(at + 0.25 * paper.em, top)];
    });
    return { parts: [heading.parts, ticks], bottom: top + heading.height, notes: [`${glossary.world.time} They are given where there is room.`] };
  };
  const draw = (stage, top) => stackedRows(fields.map((field) => (y) => row(stage, field, y)), top, 0.25 * stage.paper.em);
  return fields.length ? { headings: fields.map(capitalise), draw } : null;
}

function placePanel({ view }) {
  const runs = placeRuns(view);
  const bar = (x, { start, end, setting }) => ({ left: x(start), right: x(end), name: capitalise(setting.name), fill: INKS.panel, ink: INKS.minor });
  return runs.length ? { headings: ["Place"], draw: (stage, top) => barRow(stage, "Place", runs.map((run) => bar(stage.x, run)), top) } : null;
}
