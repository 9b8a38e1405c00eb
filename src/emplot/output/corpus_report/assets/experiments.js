// The charts of results: the experiments' scores and box plots, and the motifs' shares.

const scoreOf = ({ score, interval: [low, high] }) => `${score.toFixed(2)} (${low.toFixed(2)} to ${high.toFixed(2)})`;
const measureOf = ({ experiment }) => (experiment === "genre" ? "AUC" : "share of books closer than their copies");
const experimentOf = ({ experiment }) => `${capitalise(experiment === "genre" ? data.column : experiment)} experiment`;
const cautionOf = ({ experiment }) => experiment === "genre" && CAUTION;

function drawScores(outcomes, width) {
  const x = linear(0, 1, 8, width - 8);
  const rowHeight = 38;
  const bottom = outcomes.length * rowHeight + 4;
  const scale = numberAxis(x, 0, bottom, `${measureOf(outcomes[0])}, with its 95% interval, over ${outcomes[0].books} books; the dashed line is chance`);
  const notes = caption([cautionOf(outcomes[0])], width, scale.bottom);
  const rows = outcomes.map((outcome, n) => {
    const [y, [low, high]] = [n * rowHeight + 28, outcome.interval];
    const text = `${outcome.by}: ${scoreOf(outcome)}, ${outcome.verdict}`;
    const left = Math.max(2, Math.min(x(low), width - widthOf(text) - 4));
    return svg("g", { class: ["score", low > 0.5 ? "first" : "unsure"] }, label(left, y - 11, text, "halo"), path(`M${x(0.5)} ${y - 7}v16`, "reference"),
      path(`M${x(low)} ${y - 4}v8m0 -4H${x(high)}m0 -4v8`, "whisker"), svg("circle", { cx: x(outcome.score), cy: y, r: 4.5, class: "mean" }));
  });
  return sheet(width, notes.bottom, experimentOf(outcomes[0]), scale.parts, rows, notes.parts);
}

function drawBoxes(outcome, width) {
  const { boxes } = outcome;
  const head = caption([`Score ${scoreOf(outcome)}, ${outcome.verdict}`], width, 0);
  const texts = boxes.map((each) => each.label);
  const room = roomFor(texts, width * 0.42);
  const values = boxes.flatMap((each) => [each.lowest, each.highest, each.reference ?? each.mean]);
  const x = linear(lowest(values), highest(values), room + 16, width - 16);
  const { rows, bottom } = labelledRows(texts, room, head.bottom + 4, 22);
  const scale = numberAxis(x, head.bottom + 4, bottom, "mean distance; dashed: by chance");
  const notes = caption([cautionOf(outcome)], width, scale.bottom);
  const drawn = boxes.map((each, n) => {
    const [{ y, parts }, from, to] = [rows[n], x(each.lower_quartile), x(each.upper_quartile)];
    return svg("g", { class: each.baseline ? "first" : "second" },
      svg("title", null, `${each.label}: mean ${each.mean.toPrecision(4)}${each.baseline ? "" : `, by chance ${each.reference.toPrecision(4)}`}`), parts,
      path(`M${x(each.lowest)} ${y}H${from}M${to} ${y}H${x(each.highest)}`, "whisker"), box(from, y - 6, to - from, 12, { class: "whisker quartiles" }),
      !each.baseline && path(`M${x(each.reference)} ${y - 11}v22`, "reference"), svg("circle", { cx: x(each.mean), cy: y, r: 3, class: "mean" }));
  });
  return sheet(width, notes.bottom, `${experimentOf(outcome)}, ${outcome.by}`, head.parts, scale.parts, drawn, notes.parts);
}

function drawShares({ language, of, title, whole }, width) {
  const kinds = data.kinds.filter((kind) => kind[0] === language && kind[1] === of).map(([, , name, shares]) => ({ name, shares }));
  const groups = kinds[0].shares.map(([group]) => group);
  const { entries } = colourings.get(data.column);
  const shadeOf = (group) => entries.find((shade) => shade.kind === "value" && shade.label === group) ?? { kind: "value", rank: groups.indexOf(group) };
  const key = legend(groups.map((group) => shadeEntry(shadeOf(group), group, width)), width, 0);
  const room = roomFor(kinds.map((kind) => kind.name), width * 0.45);
  const x = linear(0, 100 * highest(kinds.flatMap((kind) => kind.shares.map(([, share]) => share)), 0.01), room + 18, width - 16);
  const { rows, bottom } = labelledRows(kinds.map((kind) => kind.name), room, key.bottom + 4, 22);
  const scale = numberAxis(x, key.bottom + 4, bottom, `for each group, the share of ${whole}`, (value) => `${plainNumber(value)}%`);
  const notes = caption([groups.length > 1 && CAUTION], width, scale.bottom);
  return sheet(width, notes.bottom, title, key.parts, scale.parts, notes.parts, kinds.map(({ shares }, n) =>
    [rows[n].parts, path(`M${x.left} ${rows[n].y}H${x.right}`, "grid"), shares.map(([group, share]) => shadeMark(shadeOf(group), x(100 * share), rows[n].y, 5))]));
}

for (const [experiment, outcomes] of groupBy(data.outcomes, (outcome) => outcome.experiment)) chart(`${experiment}-scores`, (width) => drawScores(outcomes, width))();
for (const outcome of data.outcomes) chart(outcome.name, (width) => drawBoxes(outcome, width))();
for (const { id, dataset } of document.querySelectorAll(".chart[data-of]")) chart(id.replace(/-chart$/, ""), (width) => drawShares(dataset, width))();
