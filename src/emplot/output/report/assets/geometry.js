// What the page's charts share with the figures: shapes, scales and spans. Nothing here needs a browser.

const tenth = (value) => Math.round(value * 10) / 10;
const box = (x, y, width, height, more) => svg("rect", { x: tenth(x), y: tenth(y), width: tenth(Math.max(width, 0)), height: tenth(height), ...more });
const path = (d, classes, more) => svg("path", { d: Array.isArray(d) ? d.join("") : d, class: classes, ...more });
const isClear = (a, taken) => taken.every((b) => a.right < b.left || a.left > b.right || a.bottom < b.top || a.top > b.bottom);

// Each STAC class has a shape as well as a colour.
const MARKS = {
  situation: "M-4-4h8v8h-8Z",
  task: "M0-5.2 5.2 4H-5.2Z",
  action: "M-4.6 0a4.6 4.6 0 1 0 9.2 0a4.6 4.6 0 1 0-9.2 0",
  consequence: "M0-5.6 5.6 0 0 5.6-5.6 0Z",
};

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

const lengthOf = (spans) => sum(spans.map((span) => span.end - span.start));

/** Scenes that follow each other in one place, joined. A scene with no place parts nothing. */
function staysOf(someScenes) {
  return runsBy(someScenes.filter((scene) => scene.setting), (scene) => scene.setting)
    .map((run) => ({ setting: run[0].setting, start: run[0].start, end: run.at(-1).end, scenes: run }));
}

/** One way through the main story, and one through each flashback: nobody travels into the past. */
const waysOf = (who) => [...grouped(who.scenes, (scene) => scene.flashback).values()].map(staysOf);

/** A way across the rows that `levels` gives the places: its stays, its moves, and its moves by way of places without a row. */
function wayPaths(who, x, levels, shift) {
  const y = (stay) => tenth(levels.get(stay.setting) + shift);
  const [bars, direct, indirect] = [[], [], []];
  for (const way of waysOf(who)) {
    const drawn = way.map((stay, number) => ({ ...stay, number })).filter((stay) => levels.has(stay.setting));
    drawn.forEach((stay, n) => {
      bars.push(...inView(runsOf(stay.scenes), x.view).map((run) => stretch(x, run, y(stay))));
      if (inView([stay], x.view).length) direct.push(stretch(x, stay, y(stay)));
      const next = drawn[n + 1];
      if (!next || stay.end < x.view.start || next.start > x.view.end) return;
      const middle = tenth((x(stay.end) + x(next.start)) / 2);
      (next.number === stay.number + 1 ? direct : indirect).push(`M${x(stay.end)} ${y(stay)}C${middle} ${y(stay)} ${middle} ${y(next)} ${x(next.start)} ${y(next)}`);
    });
  }
  return { bars, direct, indirect };
}

/** Where those who are followed stay longest, then where the story does. */
function mainPlaces(followed, view) {
  const weight = (setting) => {
    const visible = inView(setting.scenes, view);
    return lengthOf(visible) + 3 * lengthOf(visible.filter((scene) => followed.some((who) => scene.present.includes(who))));
  };
  const weights = new Map(settings.map((setting) => [setting, weight(setting)]));
  return ranked(settings.filter((setting) => weights.get(setting)), (setting) => weights.get(setting));
}

const placeRuns = (view) => staysOf(scenes).flatMap(({ setting, scenes: own }) => inView(runsOf(own), view).map((run) => ({ ...run, setting })));

const gapsOf = (someScenes) => runsOf(someScenes).map((run, n, runs) => ({ start: run.end, end: runs[n + 1]?.start ?? run.end }));

/** Who is present in a view: in the whole book the most central first, in a part of it those who are most present there. */
function castOf(view) {
  const presence = new Map(onStage.map((who) => [who, inView(who.scenes, view).length]));
  return view === wholeBook ? onStage : ranked(onStage.filter((who) => presence.get(who)), (who) => presence.get(who));
}

/** The episodes from left to right. Two part halfway between the one's last event and the other's first. */
function episodeStretches(x) {
  const told = episodes.filter((episode) => episode.start != null).sort((a, b) => a.start - b.start);
  const border = (a, b) => (a && b ? x((Math.min(a.end, b.start) + b.start) / 2) : a ? x.right : x.left);
  return told.map((episode, n) => ({ episode, left: border(told[n - 1], episode), right: border(episode, told[n + 1]) }));
}

/** How many of the scenes each two of the cast share. */
function tiesIn(someScenes, cast) {
  const ties = new Map();
  for (const scene of someScenes) {
    const present = scene.present.filter((who) => cast.includes(who));
    present.forEach((a, n) => present.slice(n + 1).forEach((b) => {
      const key = a.rank * characters.length + b.rank;
      if (ties.has(key)) ties.get(key).count++;
      else ties.set(key, { a, b, count: 1 });
    }));
  }
  return [...ties.values()];
}
