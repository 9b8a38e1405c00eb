// The character network as a figure. It is laid out for the chosen cast and sheet, so that every name has room.

const SQUARE_EMS_A_CHARACTER = { comfortable: 95, least: 50 }; // Judged by eye on novels: with less, the lines cannot be followed.
const MOST_IN_A_NETWORK = 24;
const LONGEST_NAME = 9; // Ems. A longer name is broken.
const STRESS_ROUNDS = 60;
const RELATION_BENDS = [0, 2.5, -2.5, 5, -5, 8, -8]; // Ems by which a line's control point may lie beside its middle, the best first.
const RELATION_STOPS = [0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74]; // Where on its line a relation's name may stand, the best first.

// Math.hypot may differ in its last digit between the browser and the export, and the layout would magnify that.
const distanceOf = (a, b) => Math.sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));

function networkPlans(choice, view, paper) {
  const area = (paper.inner * (paper.height ?? 1.1 * paper.inner)) / (paper.em * paper.em);
  const usual = clamp(Math.floor(area / SQUARE_EMS_A_CHARACTER.comfortable), 4, MOST_IN_A_NETWORK);
  return castsToTry(choice, view, [usual, ...CAST_SIZES.filter((size) => size < usual)]).map((cast) => ({ view, cast }));
}

/** Stress majorisation (Gansner, Koren and North, 2004) with the distances of network_layout.py, from the page's positions. In the unit square. */
function stressLayout(cast, ties) {
  const distances = cast.map((a) => cast.map((b) => (a === b ? 0 : Infinity)));
  for (const { a, b, count } of ties) distances[cast.indexOf(a)][cast.indexOf(b)] = distances[cast.indexOf(b)][cast.indexOf(a)] = 0.4 + 1 / Math.sqrt(count);
  for (const via of cast.keys()) for (const row of distances) for (const to of cast.keys()) row[to] = Math.min(row[to], row[via] + distances[via][to]);
  const unconnectedDistance = 1.1 * highest(distances.flat().filter(Number.isFinite), 1);
  const points = cast.map((who, n) => ({ x: 3 * (who.position?.[0] ?? (n * 0.618) % 1), y: 2 * (who.position?.[1] ?? (n * 0.414) % 1) }));
  for (let round = 0; round < STRESS_ROUNDS && cast.length > 2; round++) {
    points.forEach((point, n) => {
      const total = { x: 0, y: 0, weight: 0 };
      points.forEach((other, m) => {
        if (m === n) return;
        const wanted = Math.min(distances[n][m], unconnectedDistance);
        const [weight, ratio] = [1 / (wanted * wanted), wanted / (distanceOf(point, other) || 1)];
        for (const side of ["x", "y"]) total[side] += weight * (other[side] + ratio * (point[side] - other[side]));
        total.weight += weight;
      });
      Object.assign(point, { x: total.x / total.weight, y: total.y / total.weight });
    });
  }
  // Halfway to even spacing, since the leads share most scenes and would crowd the middle.
  const spread = (side) => {
    const values = points.map((point) => point[side]);
    const [low, extent] = [lowest(values), highest(values) - lowest(values)];
    const rank = (value) => values.filter((other) => other < value).length / (values.length - 1);
    return values.map((value) => (extent < 1e-6 || (cast.length < 3 && side === "y") ? 0.5 : ((value - low) / extent + rank(value)) / 2));
  };
  const [xs, ys] = [spread("x"), spread("y")];
  return xs.map((x, n) => ({ x, y: ys[n] }));
}

/** Position each circle, with its name below, at the free spot nearest to its target, the most central first. Null if one has no room. */
function positionCircles(paper, circles, targets, frame) {
  const [taken, step, pad] = [[], 0.7 * paper.em, 0.5 * paper.em];
  const spots = circles.map((circle, n) => {
    const [half, below] = [Math.max(circle.words.width / 2, circle.radius), circle.radius + circle.words.height];
    const [left, right, top, bottom] = [frame.left + half, frame.right - half, frame.top + circle.radius, frame.bottom - below];
    const target = { x: left + targets[n].x * (right - left), y: top + targets[n].y * (bottom - top) };
    const boxAt = ({ x, y }) => ({ left: x - half - pad, right: x + half + pad, top: y - circle.radius - pad, bottom: y + below + pad });
    let best = top <= bottom && isClear(boxAt(target), taken) ? target : null;
    for (let y = top; best !== target && y <= bottom; y += step) {
      for (let x = left; x <= right; x += step) {
        if ((!best || distanceOf({ x, y }, target) < distanceOf(best, target)) && isClear(boxAt({ x, y }), taken)) best = { x, y };
      }
    }
    if (best) taken.push(boxAt(best));
    return best && { ...circle, x: tenth(best.x), y: tenth(best.y) };
  });
  return spots.every(Boolean) ? spots : null;
}

const circleBox = ({ x, y, radius }) => ({ left: x - radius, right: x + radius, top: y - radius, bottom: y + radius });
const nameBox = ({ x, y, radius, words }) => ({ left: x - words.width / 2, right: x + words.width / 2, top: y + radius, bottom: y + radius + words.height });
const boxAround = ({ x, y }, width, height) => ({ left: x - width / 2, right: x + width / 2, top: y - height / 2, bottom: y + height / 2 });
const liesWithin = (a, frame) => a.left >= frame.left && a.right <= frame.right && a.top >= frame.top && a.bottom <= frame.bottom;
/** White under a name, so that no line strikes through it. */
const backdrop = ({ left, right, top, bottom }) => box(left, top, right - left, bottom - top, { fill: INKS.paper, "fill-opacity": 0.88 });

/** A line through another character's circle or name would seem to be theirs, so it bends round. */
function curveBetween(paper, from, to, spots, frame) {
  const obstacles = spots.filter((spot) => spot !== from && spot !== to).flatMap((spot) => [circleBox(spot), nameBox(spot)]);
  const length = distanceOf(from, to);
  let best = null;
  for (const ems of RELATION_BENDS) {
    const bend = (ems * paper.em) / length;
    const control = { x: (from.x + to.x) / 2 + bend * (to.y - from.y), y: (from.y + to.y) / 2 - bend * (to.x - from.x) };
    const along = (t, side) => (1 - t) * (1 - t) * from[side] + 2 * t * (1 - t) * control[side] + t * t * to[side];
    const at = (t) => ({ x: along(t, "x"), y: along(t, "y") });
    const samples = Array.from({ length: 40 }, (_, n) => boxAround(at(n / 40), 0.3 * paper.em, 0.3 * paper.em));
    const faults = sum(samples.map((sample) => (liesWithin(sample, frame) ? !isClear(sample, obstacles) : samples.length)));
    if (!best || faults < best.faults) best = { at, faults, samples, d: `M${from.x} ${from.y}Q${tenth(control.x)} ${tenth(control.y)} ${to.x} ${to.y}` };
    if (!faults) break;
  }
  return best;
}

/** A line for each pair that has a relation, and its name where that covers nothing. `unnamed` has the others in words. */
function relationLines(paper, holding, spots, ties, frame) {
  const spotOf = (who) => spots.find((spot) => spot.who === who);
  const taken = spots.flatMap((spot) => [circleBox(spot), nameBox(spot)]);
  const pairs = groupBy(rankBy(holding, ({ a, b }) => -a.rank - b.rank), ({ a, b }) => [a.rank, b.rank].sort().join());
  const pointsAtOne = ({ kind }) => kind === "parent" || kind === "employer";
  const edges = [...pairs.values()].map((own) => {
    const { a, b } = own.find(pointsAtOne) ?? own[0];
    return { own, a, b, to: spotOf(b), curve: curveBetween(paper, spotOf(a), spotOf(b), spots, frame) };
  });
  return edges.map(({ own, a, b, to, curve }) => {
    const meet = ties.some((tie) => [a, b].includes(tie.a) && [a, b].includes(tie.b));
    // One arrow cannot point both ways, so a second relation that runs against it is put into words.
    const isAgainst = (relation) => pointsAtOne(relation) && relation.a !== a;
    const kinds = new Set(rankBy(own, ({ start }) => -start).filter((relation) => !isAgainst(relation)).map(({ kind }) => kind));
    const words = paper.block([...kinds].join(", "), Infinity, { ink: INKS.accent, anchor: "middle" });
    let tip = 1;
    while (tip > 0.5 && !isClear(boxAround(curve.at(tip), 0, 0), [circleBox(to), nameBox(to)])) tip -= 0.01;
    const [end, behind] = [curve.at(tip), curve.at(tip - 0.02)];
    const arrow = own.some(pointsAtOne) && paper.arrowhead(end.x, end.y, end.x - behind.x, end.y - behind.y, INKS.accent);
    if (arrow) taken.push(boxAround(end, paper.em, paper.em));
    // A name that another relation's line touches could be read as that one's.
    const otherLines = edges.flatMap((edge) => (edge.curve === curve ? [] : edge.curve.samples));
    const free = [0, -0.6, 0.6].flatMap((lift) => RELATION_STOPS.map(curve.at).map(({ x, y }) => ({ x, y: y + lift * words.height })))
      .map((point) => boxAround(point, words.width + 0.3 * paper.em, words.height))
      .find((spot) => liesWithin(spot, frame) && isClear(spot, taken) && isClear(spot, otherLines));
    if (free) taken.push(free);
    return {
      line: paper.line(curve.d, INKS.accent, 0.12, { dashes: meet ? null : [0.4, 0.3] }), meet, arrow,
      name: free && [backdrop(free), words.at((free.left + free.right) / 2, free.top)],
      unnamed: own.filter((relation) => !free || isAgainst(relation)).map((x) => (pointsAtOne(x) ? `${x.a.name}, ${x.kind} of ${x.b.name}` : `${x.a.name} and ${x.b.name}, ${x.kind}`)),
    };
  });
}

function networkFigure(paper, { view, cast }, top, room) {
  if (!cast.length) return null;
  const ties = tiesIn(inView(scenes, view), cast);
  const most = highest(cast.map((who) => who.centrality)) || 1;
  const circles = cast.map((who) => {
    const share = Math.max(who.centrality, 0) / most;
    return { who, radius: tenth((0.35 + 0.95 * share * Math.sqrt(share)) * paper.em), words: paper.block(capitalise(who.name), LONGEST_NAME * paper.em, { anchor: "middle" }) };
  });
  const heightFor = (ems) => (ems * cast.length * paper.em * paper.em) / paper.inner;
  const natural = cast.length < 3 ? 5 * paper.em : Math.max(heightFor(SQUARE_EMS_A_CHARACTER.comfortable), Math.min(0.62 * paper.inner, (6 + 2 * cast.length) * paper.em));
  const targets = stressLayout(cast, ties);
  let [spots, frame] = [null, null];
  for (let height = room == null ? natural : Math.max(room, heightFor(SQUARE_EMS_A_CHARACTER.least)); !spots; height = 1.15 * height + paper.em) {
    // A few characters would stand in the corners of a wide sheet.
    const inset = Math.max(paper.inner - Math.max(2.4 * height, 26 * paper.em), 0) / 2;
    frame = { left: paper.left + inset, right: paper.right - inset, top, bottom: top + height };
    spots = positionCircles(paper, circles, targets, frame);
  }
  const strongest = highest(ties.map((tie) => tie.count), 1);
  const tieLook = (count) => [tintOf(INKS.muted, 0.3 + (0.45 * count) / strongest), 0.05 + (0.4 * count) / strongest];
  const lines = rankBy(ties, (tie) => -tie.count).map(({ a, b, count }) => {
    const [from, to] = [a, b].map((who) => spots[cast.indexOf(who)]);
    return paper.line(`M${from.x} ${from.y}L${to.x} ${to.y}`, ...tieLook(count));
  });
  const holding = inView(relations, view).filter(({ a, b }) => a !== b && cast.includes(a) && cast.includes(b));
  const named = relationLines(paper, holding, spots, ties, frame);
  const unnamed = [...new Set(named.flatMap((edge) => edge.unnamed))];
  const all = castOf(view).length;
  return {
    parts: [lines, named.map((edge) => edge.line), spots.map((spot) => backdrop(nameBox(spot))), named.map((edge) => [edge.arrow, edge.name]),
      spots.map(({ who, x, y, radius, words }) => [paper.dot(x, y, radius, inkOf(who), INKS.paper), words.at(x, y + radius)])],
    bottom: frame.bottom,
    entries: [
      ties.length > 0 && [...new Set([lowest(ties.map((tie) => tie.count)), strongest])].map((count) => paper.lineEntry(`${formatCount(count, "scene")} together`, ...tieLook(count))),
      named.some((edge) => edge.meet) && paper.lineEntry("a relation", INKS.accent, 0.12),
      named.some((edge) => !edge.meet) && paper.lineEntry("a relation, with no scene together", INKS.accent, 0.12, { dashes: [0.4, 0.3] }),
    ],
    notes: ["A larger circle is a character more central to the whole book.", cast.length < all && `${cast.length} of the ${all} characters present are drawn.`,
      named.some((edge) => edge.arrow) && "An arrow points to the child or the employee.", unnamed.length > 0 && `Not named on their lines: ${unnamed.join("; ")}.`],
  };
}
