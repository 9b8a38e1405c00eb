// Number axes, which all charts but the map have.

const LINE = 15; // Pixels from one line of small text to the next.

/** A round step that divides a range into at most that many parts. */
function roundStep(range, parts) {
  const power = 10 ** Math.floor(Math.log10(range / parts));
  return [1, 2, 5, 10].find((factor) => factor * power >= range / parts) * power;
}

const plainNumber = (value) => String(Number(value.toPrecision(10)));

/** A linear map from values to pixels. An empty range is widened. */
function linear(from, to, left, right) {
  const margin = to - from > 1e-9 ? 0 : Math.abs(from) / 10 || 1;
  const [low, high] = [from - margin, to + margin];
  return Object.assign((value) => tenth(left + ((value - low) * (right - left)) / (high - low)), { low, high, left, right });
}

function ticksOf({ low, high }, parts) {
  const [step, ticks] = [roundStep(high - low, parts), []];
  for (let n = Math.ceil(low / step - 1e-9); n * step <= high + step / 1e6; n++) ticks.push(n * step);
  return ticks;
}

/** Grid lines from `top` to `bottom`, with numbers and then the title under them. */
function numberAxis(x, top, bottom, title, format = plainNumber) {
  const roomy = ticksOf(x, clamp((x.right - x.left) / 55, 3, 10));
  const ticks = roomy.length > 1 ? roomy : ticksOf(x, 5); // One number is no scale, and five parts always give two.
  const lines = wrapText(title, x.right - x.left, 11);
  return {
    parts: [
      ticks.map((value) => [path(`M${x(value)} ${top}V${bottom + 3}`, "grid"), label(x(value), bottom + LINE, format(value), "muted", "small", "middle")]),
      paragraph((x.left + x.right) / 2, bottom + 2 * LINE + 1, lines, LINE, "muted", "small", "middle"),
    ],
    bottom: bottom + (1 + lines.length) * LINE + 6,
  };
}

/** Sentences across a chart, so that they are saved with it. */
function caption(sentences, width, top, ...classes) {
  const lines = nodes(sentences).flatMap((sentence) => wrapText(sentence, width - 2, 11));
  return { parts: paragraph(0, top + 12, lines, LINE, "small", classes), bottom: top + lines.length * LINE + 3 };
}

/** Labels in a column `room` wide, each in as many lines as it needs. Gives the middle of each row. */
function labelledRows(texts, room, top, least) {
  let bottom = top;
  const rows = texts.map((text) => {
    const lines = wrapText(text, room, 12);
    const height = Math.max(least, lines.length * LINE + 6);
    const y = bottom + height / 2;
    bottom += height;
    return { y, parts: paragraph(0, y + 4 - ((lines.length - 1) * LINE) / 2, lines, LINE) };
  });
  return { rows, bottom };
}

const roomFor = (texts, most) => Math.min(most, Math.ceil(highest(texts.map((text) => widthOf(text)))) + 1);
