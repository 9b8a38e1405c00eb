// A relationship's course: the warmth between two characters, scene by scene.

const WARMTH_LANE = 60;

const warmths = scenes.flatMap((scene) => scene.pairs.filter((pair) => pair[5] != null).map(([a, b, , , , value]) => {
  const pair = [resolveCharacter(a), resolveCharacter(b)];
  return { scene, pair, value: clamp(value, -1, 1), together: pair.every((who) => scene.present.includes(who)) };
}));
const warmthsBetween = (who, other) => warmths.filter(({ pair }) => pair.includes(who) && pair.includes(other));
/** The scenes that the two share, and those in which one thinks or speaks of the other with some warmth. */
const scenesOfPair = (who, other) => rankBy(
  new Set([...who.scenes.filter((scene) => scene.present.includes(other)), ...warmthsBetween(who, other).map(({ scene }) => scene)]), (scene) => -scene.index);
const warmthInWords = ({ value, together }) => `warmth ${formatNumber(value)}${together ? "" : ", though they are not together"}`;

/** A Gaussian moving average at each scene that has a warmth, so the course begins and ends with the relationship. */
function warmthCourse(own, sigma = kernelWidth(wholeBook)) {
  return own.map(({ scene }) => {
    const weights = own.map((other) => Math.exp(-0.5 * ((middleOf(other.scene) - middleOf(scene)) / sigma) ** 2));
    return [middleOf(scene), sum(own.map((other, n) => other.value * weights[n])) / sum(weights)];
  });
}

/** The points, with one added wherever the line between two of them crosses zero. */
const withCrossings = (points) => points.flatMap(([offset, value], n) => {
  const [last, lastValue] = points[n - 1] ?? [offset, value];
  return lastValue * value < 0 ? [[last + ((offset - last) * lastValue) / (lastValue - value), 0], [offset, value]] : [[offset, value]];
});

/** The scale is always from -1 to 1, so that one pair can be compared with another. */
function warmthLane(own, x, top) {
  const y = (value) => tenth(top + (WARMTH_LANE * (1 - value)) / 2);
  const course = withCrossings(warmthCourse(own));
  const line = (bound) => course.map(([offset, value]) => `${x(offset)} ${y(bound(value, 0))}`).join("L");
  const area = (bound, classes) => path(`M${x(course[0][0])} ${y(0)}L${line(bound)}V${y(0)}Z`, ["filled", classes], { opacity: 0.3 });
  const dots = own.map(({ scene, value, together }) => svg("circle", {
    cx: x(middleOf(scene)), cy: y(value), r: own.length > 30 ? 1.6 : 2.6, class: [value < 0 ? "cold" : "warm", together ? "filled" : "hollow"],
  }));
  return svg("g", { class: "warmth" }, path(`M${x.left} ${y(0)}H${x.right}`, "mean"),
    own.length > 1 && [area(Math.max, "warm"), area(Math.min, "cold"), path(`M${line((value) => value)}`, "curve")], dots);
}
