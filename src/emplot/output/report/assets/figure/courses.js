// The storyline figure's taller panels: characters, ways between places, warmth and the scene measures.
// `stage.growth` is 0 for the tightest drawing and 1 for a comfortable one.

const WAY_ROWS = 8;
const WARMTH_PAIRS = { usual: 3, named: 6 }; // Among the leading characters, and among those whom the user names.
const ROOM_FOR_ACTIONS = { dots: 1.1, verbs: 2.5 }; // Ems per action needed to draw actions as dots, and to add their verbs.
const MEASURE_INKS = { talk: 0, fight: 1, erotic: 3 }; // Indices into the cast's colours, as on the page.

/** Rows with a heading each, the chapters' lines behind them. `draw(item, middle)` gives a row's marks. */
function headedRows(stage, items, headingOf, top, pitch, draw) {
  let bottom = top;
  const rows = items.map((item) => {
    const heading = rowHeading(stage, headingOf(item), bottom, pitch);
    const middle = tenth(bottom + heading.height / 2);
    bottom += heading.height;
    return [heading.parts, draw(item, middle)];
  });
  return { parts: [stage.grid(top, bottom), rows], bottom };
}

/** The actions' verbs above their dots, left out where they would overlap. */
function verbsOf({ paper, x }, own, y) {
  let free = x.left;
  return own.map((action) => {
    const words = paper.block(action.verb, Infinity, { anchor: "middle" });
    const centre = clamp(x(middleOf(action)), x.left + words.width / 2, x.right - words.width / 2);
    if (centre - words.width / 2 < free - 0.01 || words.height > paper.leading) return null;
    free = centre + words.width / 2 + 0.4 * paper.em;
    return words.at(centre, y - 0.4 * paper.em - words.height);
  });
}

function characterPanel({ view, cast }) {
  const draw = (stage, top) => {
    const { paper, x, growth } = stage;
    const busiest = highest(cast.map((who) => inView(who.actions, view).length), 0);
    const emsAnAction = busiest && (x.right - x.left) / busiest / paper.em;
    const [isClose, showsVerbs] = [emsAnAction >= ROOM_FOR_ACTIONS.dots, emsAnAction >= ROOM_FOR_ACTIONS.verbs && cast.length <= COLOURED];
    const above = showsVerbs ? paper.leading : 0;
    const rows = headedRows(stage, cast, (who) => capitalise(who.name), top + above / 2, above + paper.leading + 0.35 * growth * paper.em, (who, y) => {
      const [present, ink] = [runsOf(inView(who.scenes, view)), inkOf(who)];
      const gaps = inView(gapsOf(who.scenes), view).map((gap) => `M${x(gap.start)} ${y}H${x(gap.end)}`);
      return [paper.line(gaps, tintOf(ink, 0.5), 0.06), paper.line(present.map((run) => stretch(x, run, y)), isClose ? tintOf(ink, 0.35) : ink, 0.75),
        isClose && inView(who.actions, view).map((action) => paper.dot(x(middleOf(action)), y, 0.22 * paper.em, ink)),
        showsVerbs && verbsOf(stage, inView(who.actions, view), y)];
    });
    const all = castOf(view).length;
    const share = cast.length < all ? `, for ${cast.length} of the ${all} characters present` : "";
    return { ...rows, notes: [`A character’s bar marks the scenes in which they act or speak${share}.`, isClose && "A dot on it is an action."] };
  };
  return cast.length ? { headings: cast.map((who) => capitalise(who.name)), draw } : null;
}

function wayPanel({ view, cast }) {
  const followed = cast.filter((who) => inView(who.scenes, view).some((scene) => scene.setting)).slice(0, 2);
  const all = mainPlaces(followed, view);
  const shown = rankBy(all.slice(0, WAY_ROWS), (setting) => -inView(setting.scenes, view)[0].start);
  const draw = (stage, top) => {
    const { paper, x, growth } = stage;
    const levels = new Map();
    const rows = headedRows(stage, shown, (setting) => capitalise(setting.name), top, paper.leading + 0.45 * growth * paper.em, (setting, y) => {
      levels.set(setting, y);
      return paper.line(runsOf(inView(setting.scenes, view)).map((run) => stretch(x, run, y)), INKS.rule, 1.05);
    });
    const inks = followed.map((who, n) => (n && inkOf(who) === inkOf(followed[0]) ? INKS.ink : inkOf(who)));
    const ways = followed.map((who, n) => wayPaths(who, x, levels, followed.length > 1 ? (n - 0.5) * 0.44 * paper.em : 0));
    const lines = ways.map(({ bars, direct, indirect }, n) => [
      paper.line(direct, inks[n], 0.06), paper.line(indirect, inks[n], 0.06, { dashes: [0.2, 0.25] }), paper.line(bars, inks[n], 0.4)]);
    const entries = [
      followed.map((who, n) => paper.lineEntry(`${capitalise(who.name)} is there`, inks[n], 0.4)), paper.lineEntry("a scene is set there", INKS.rule, 0.9),
      ways.some((way) => way.indirect.length) && paper.lineEntry("by way of other places", INKS.muted, 0.06, { dashes: [0.2, 0.25] }),
    ];
    return { parts: [rows.parts, lines], bottom: rows.bottom, entries, notes: [shown.length < all.length && `${shown.length} of ${all.length} places have a row.`] };
  };
  return all.length > 1 && followed.length ? { headings: shown.map((setting) => capitalise(setting.name)), draw } : null;
}

/** A lane for a curve: its heading on the left, and the ends of its scale on the right. `draw(top, height)` gives those ends and the marks. */
function curveLane(stage, heading, look, top, draw) {
  const { paper, x, growth } = stage;
  const title = rowHeading(stage, heading, top, 2 * paper.leading + (0.1 + 0.9 * growth) * paper.em, look);
  const { parts, high, low } = draw(top, title.height);
  const end = (text, y) => text && paper.block(text, Infinity, { ink: INKS.muted }).at(x.right + 0.4 * paper.em, y);
  const bottom = top + title.height;
  const scale = paper.line(`M${tenth(x.right + 0.25 * paper.em)} ${tenth(top)}H${x.right}V${tenth(bottom)}h${tenth(0.25 * paper.em)}`, INKS.minor, 0.05);
  return { parts: [stage.grid(top, bottom), parts, title.parts, high && scale, end(high, top - 0.2 * paper.em), end(low, bottom - paper.em)], bottom };
}

const smoothingNote = (sigma, view) => sigma > 0 && `Curves are smoothed with a Gaussian window (σ\u00a0=\u00a0${Number(((100 * sigma) / (view.end - view.start)).toPrecision(2))}% of the text shown).`;

function warmthPanel({ view, cast, isNamed, sigma }) {
  const felt = warmths.filter(({ scene, pair }) => inView([scene], view).length && pair.every((who) => cast.includes(who)));
  const pairs = rankBy(groupBy(felt, ({ pair }) => pair.map((who) => who.rank).sort().join()).values(), (own) => own.length);
  const shown = pairs.slice(0, WARMTH_PAIRS[isNamed ? "named" : "usual"]);
  const heading = ([{ pair }]) => capitalise(rankBy(pair, (who) => -who.rank).map(nameOf).join(" and "));
  const lane = (stage, own, laneTop) => curveLane(stage, heading(own), {}, laneTop, (top, height) => {
    const { paper, x } = stage;
    const y = (value) => tenth(top + (height * (1 - value)) / 2);
    const course = withCrossings(sigma ? warmthCourse(own, sigma) : own.map(({ scene, value }) => [middleOf(scene), value]));
    const line = (bound) => course.map(([offset, value]) => `${x(offset)} ${y(bound(value, 0))}`).join("L");
    const area = (bound, ink) => paper.area(`M${x(course[0][0])} ${y(0)}L${line(bound)}V${y(0)}Z`, tintOf(ink, 0.35));
    const dots = own.map(({ scene, value, together }) => {
      const ink = INKS.cast[value < 0 ? 0 : 1];
      return paper.dot(x(middleOf(scene)), y(value), (own.length > 30 ? 0.12 : 0.17) * paper.em, together ? ink : INKS.paper, !together && ink);
    });
    const curve = own.length > 1 && [area(Math.max, INKS.cast[1]), area(Math.min, INKS.cast[0]), paper.line(`M${line((value) => value)}`, INKS.ink, 0.08)];
    return { parts: [curve, paper.line(`M${x.left} ${y(0)}H${x.right}`, INKS.muted, 0.05), dots], high: "warm", low: "cold" };
  });
  const draw = (stage, top) => ({
    ...stackedRows(shown.map((own) => (y) => lane(stage, own, y)), top, 0.6 * stage.paper.em),
    notes: ["Warmth runs from −1 (cold) to 1 (warm); a dot is a scene, hollow if the two are not together in it.",
      shown.length < pairs.length && `${shown.length} of ${pairs.length} pairs are drawn.`],
    isCurved: true,
  });
  return shown.length ? { headings: shown.map(heading), draw, scaleEnds: ["warm"] } : null;
}

function measurePanel(track, { view, sigma }) {
  const items = measuredScenes(track);
  const visible = inView(items, view);
  const meaning = `${track.label}: ${track.meaning[0].toLowerCase()}${track.meaning.slice(1)}`;
  const single = (stage, top) => {
    const heading = rowHeading(stage, track.label, top, stage.paper.leading, { bold: true });
    const value = stage.paper.block(formatNumber(visible[0].value)).at(stage.x.left, top + (heading.height - stage.paper.leading) / 2);
    return { parts: [heading.parts, value], bottom: top + heading.height, notes: [meaning] };
  };
  const curve = (stage, laneTop) => ({
    ...curveLane(stage, track.label, { bold: true }, laneTop, (top, height) => {
      const { paper, x } = stage;
      const area = areaPaths(sigma ? smoothed(items, view, sigma) : stepped(items, view), track.signed ? meanOf(items) : 0, x, top, height, LEAST_SCALE[track.name]);
      const above = track.signed ? INKS.cast[0] : Object.hasOwn(MEASURE_INKS, track.name) ? INKS.cast[MEASURE_INKS[track.name]] : INKS.muted;
      const parts = [paper.area(area.above, tintOf(above, 0.35)), track.signed && paper.area(area.below, tintOf(INKS.cast[1], 0.35)),
        paper.line(area.mean, INKS.muted, 0.05), paper.line(area.curve, INKS.ink, 0.08)];
      return { parts, high: formatNumber(area.high), low: formatNumber(area.low) };
    }),
    notes: [track.signed ? meaning.replace(/\.$/, " (level line: the book’s mean).") : meaning],
    isCurved: true,
  });
  if (visible.every((item) => !item.value)) return null;
  const isSingle = inView(scenes, view).length === 1;
  return { headings: [track.label], bold: true, draw: isSingle ? single : curve, scaleEnds: !isSingle && ["−0.000"] };
}
