// A measure along the text, as steps or as a smooth curve.

const SMOOTH_FROM = 12; // With fewer scenes, the steps are easier to read than a curve.
const LEAST_SCALE = { fight: 0.05, erotic: 0.05 }; // The least top of the scale, or one slap in a love story would fill the row of fights.
const SAMPLES = 300;
const THIN = 0.1; // Share of the mean weight under the kernel, below which the curve has a gap.
const REACH = 4; // Widths of the kernel, beyond which a weight is negligible.

const kernelWidth = (view) => Math.max((view.end - view.start) / 70, (0.5 * book.length) / scenes.length);

/**
 * A moving average with Gaussian weights, over items of `{start, end, value, weight}`.
 * Near an end it averages what there is, with no padding and no wrapping round, so the two ends stay independent.
 */
function smoothed(items, view, sigma) {
  const step = (view.end - view.start) / SAMPLES;
  const reach = Math.ceil((REACH * sigma) / step);
  const [origin, size] = [view.start - (reach + 0.5) * step, SAMPLES + 1 + 2 * reach];
  const [weights, totals] = [new Float64Array(size), new Float64Array(size)];
  for (const { start, end, value, weight } of items) {
    const [from, to] = [(start - origin) / step, (end - origin) / step];
    for (let bin = Math.max(Math.floor(from), 0); bin < Math.min(to, size) && to > from; bin++) {
      const share = (weight * (Math.min(to, bin + 1) - Math.max(from, bin))) / (to - from);
      weights[bin] += share;
      totals[bin] += share * value;
    }
  }
  const kernel = Array.from({ length: 2 * reach + 1 }, (_, n) => Math.exp(-0.5 * (((n - reach) * step) / sigma) ** 2));
  // Far from any item, the average would only repeat the nearest one's value.
  const least = (THIN * sum(kernel) * sum(items.map((item) => item.weight)) * step) / book.length;
  const points = [];
  for (let sample = 0; sample <= SAMPLES; sample++) {
    let [weight, total] = [0, 0];
    for (let n = 0; n < kernel.length; n++) {
      weight += kernel[n] * weights[sample + n];
      total += kernel[n] * totals[sample + n];
    }
    points.push(weight > least ? [view.start + sample * step, total / weight] : null);
  }
  return points;
}

/** Each item's own value, with a break where there is none. */
function stepped(items, view) {
  return inView(items, view).flatMap(({ start, end, value }, n, all) => (
    [...(n && all[n - 1].end !== start ? [null] : []), [start, value], [end, value]]
  ));
}

const measuredScenes = (track) => scenes
  .map(({ start, end, index }) => ({ start, end, value: track.values[index], weight: end - start }))
  .filter((item) => item.value != null);

const meanOf = (items) => sum(items.map((item) => item.value * item.weight)) / (sum(items.map((item) => item.weight)) || 1);

/** The outlines of a curve, and of its area on either side of `base`. A null among the points breaks the line. */
function areaPaths(points, base, x, top, height, leastHigh = base) {
  const values = nodes([points.map((point) => point?.[1])]);
  const [low, high] = [lowest(values, base), highest(values, leastHigh)];
  const flat = high - low < 1e-6;
  const y = (value) => tenth(top + height * (flat ? (base ? 0.5 : 1) : (high - value) / (high - low)));
  const pieces = [[]];
  for (const point of points) {
    if (point) pieces.at(-1).push(point);
    else pieces.push([]);
  }
  const drawn = pieces.filter((piece) => piece.length);
  const line = (piece, bound) => piece.map(([offset, value]) => `${x(offset)} ${y(bound(value, base))}`).join("L");
  const area = (bound) => drawn.map((piece) => `M${x(piece[0][0])} ${y(base)}L${line(piece, bound)}V${y(base)}Z`);
  const curve = drawn.map((piece) => `M${line(piece, (value) => value)}`);
  return { mean: `M${x.left} ${y(base)}H${x.right}`, above: area(Math.max), below: area(Math.min), curve, low, high, flat, y };
}

function areaChart(...measure) {
  const area = areaPaths(...measure);
  return { ...area, parts: ["mean", "above", "below", "curve"].map((part) => path(area[part], part)) };
}
