// Stays, ways, presence and meetings in a stretch of the book, for the page's charts and for the figures.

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
