// Stays, ways, presence and meetings in a stretch of the book, for the page's charts and for the figures.

const lengthOf = (spans) => sum(spans.map((span) => span.end - span.start));

/** Consecutive scenes in one place, joined into stays. A scene with no place does not end a stay. */
function staysOf(someScenes) {
  return runsBy(someScenes.filter((scene) => scene.setting), (scene) => scene.setting)
    .map((run) => ({ setting: run[0].setting, start: run[0].start, end: run.at(-1).end, scenes: run }));
}

/** A character's stays: one list for the main story and one for each flashback, so that no line joins the two. */
const waysOf = (who) => [...groupBy(who.scenes, (scene) => scene.flashback).values()].map(staysOf);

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

/** The places in the view, ranked by length of text. Scenes with a followed character count four times. */
function mainPlaces(followed, view) {
  const weight = (setting) => {
    const visible = inView(setting.scenes, view);
    return lengthOf(visible) + 3 * lengthOf(visible.filter((scene) => followed.some((who) => scene.present.includes(who))));
  };
  const weights = new Map(settings.map((setting) => [setting, weight(setting)]));
  return rankBy(settings.filter((setting) => weights.get(setting)), (setting) => weights.get(setting));
}

const placeRuns = (view) => staysOf(scenes).flatMap(({ setting, scenes: own }) => inView(runsOf(own), view).map((run) => ({ ...run, setting })));

const gapsOf = (someScenes) => runsOf(someScenes).map((run, n, runs) => ({ start: run.end, end: runs[n + 1]?.start ?? run.end }));

/** Who is present in a view: in the whole book the most central first, in a part of it those who are most present there. */
function castOf(view) {
  const presence = new Map(presentCharacters.map((who) => [who, inView(who.scenes, view).length]));
  return view === wholeBook ? presentCharacters : rankBy(presentCharacters.filter((who) => presence.get(who)), (who) => presence.get(who));
}

/** The number of shared scenes for each pair of the cast. */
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
