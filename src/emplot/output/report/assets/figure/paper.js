// The sheet that a figure is drawn on. Lengths are in points, and no text is smaller than one em.

const POINTS_A_MM = 72 / 25.4;
const INKS = JSON.parse(byId("figure-palette").textContent);
const inkOf = (who) => INKS.cast[who.rank] ?? INKS.minor;

/** A choice that cannot be drawn. Its message is for the user. */
class FigureError extends Error {}

class Paper {
  /** `size` is in millimetres and `em` in points. Without a height, the figure takes what it needs. */
  constructor(size, em) {
    // Rounded down, so that text is never scaled below its stated size.
    const points = (mm) => Math.floor(100 * mm * POINTS_A_MM) / 100;
    const margin = em * (size.margin ?? 0.3);
    Object.assign(this, { em, margin, leading: lineSpacing("") * em, width: points(size.width), height: size.height && points(size.height) });
    Object.assign(this, { left: margin, right: this.width - margin, inner: this.width - 2 * margin });
  }

  widthOf(text, { scale = 1, bold } = {}) {
    return emsOf(printable(text), bold) * this.em * scale;
  }

  /** Text broken to a width, with the room that it takes. `at` draws it, below `top` and from, about or up to `x`. */
  block(text, width = Infinity, { scale = 1, bold, ink, anchor } = {}) {
    const size = this.em * scale;
    const leading = size * lineSpacing(printable(text));
    const lines = linesOf(text, (width + 0.01) / size, bold).filter(Boolean);
    const look = { fill: ink, "font-size": scale !== 1 && tenth(size), "font-weight": bold && "bold", "text-anchor": anchor };
    const at = (x, top) => lines.map((line, n) => svg("text", { x: tenth(x), y: tenth(top + (n + 0.5) * leading + 0.34 * size), ...look }, line));
    return { lines, at, width: size * highest(lines.map((line) => emsOf(line, bold)), 0), height: leading * lines.length };
  }

  /** Line widths are in ems too, so that a slide's lines are as much stronger as its text. */
  line(d, ink, ems = 0.07, more = {}) {
    const dashes = more.dashes?.map((length) => tenth(length * this.em)).join(" ");
    const look = { fill: "none", stroke: ink, "stroke-width": (ems * this.em).toFixed(2), "stroke-dasharray": dashes, "stroke-linejoin": "round" };
    return d.length > 0 && path(d, null, { ...look, "stroke-opacity": more.opacity });
  }

  area(d, ink, opacity) {
    return d.length > 0 && path(d, null, { fill: ink, "fill-opacity": opacity });
  }

  dot(x, y, radius, ink, outline) {
    return svg("circle", { cx: tenth(x), cy: tenth(y), r: tenth(radius), fill: ink, stroke: outline, "stroke-width": outline && (0.08 * this.em).toFixed(2) });
  }

  /** An arrowhead with its tip at (x, y), pointing along (dx, dy). */
  arrowhead(x, y, dx, dy, ink) {
    const [ux, uy] = [dx, dy].map((side) => (0.6 * this.em * side) / (Math.sqrt(dx * dx + dy * dy) || 1));
    const corner = (side) => `${tenth(x - ux - side * uy)} ${tenth(y - uy + side * ux)}`;
    return this.area(`M${tenth(x)} ${tenth(y)}L${corner(0.42)}L${corner(-0.42)}Z`, ink);
  }

  /** An entry of the key: a stretch of line. */
  lineEntry(text, ...look) {
    return { text, draw: (x, y) => this.line(`M${tenth(x)} ${tenth(y)}h${tenth(1.6 * this.em)}`, ...look) };
  }

  /** Entries of `{draw(x, y), text}` in as many rows as they need, and below them the notes as one paragraph. */
  key(entries, notes, top) {
    const sample = 2 * this.em;
    let [x, y, bottom] = [this.left, top, top];
    const parts = nodes(entries).map(({ draw, text }) => {
      const words = this.block(text, this.inner - sample, { ink: INKS.muted });
      if (x > this.left && x + sample + words.width > this.right) [x, y] = [this.left, bottom];
      const entry = [draw(x, y + this.leading / 2), words.at(x + sample, y)];
      [x, bottom] = [x + sample + words.width + this.em, Math.max(bottom, y + words.height)];
      return entry;
    });
    const words = this.block(nodes(notes).join(" "), this.inner, { ink: INKS.muted });
    const gap = parts.length && words.height ? 0.25 * this.em : 0;
    return { parts: [parts, words.at(this.left, bottom + gap)], bottom: bottom + gap + words.height };
  }
}

/** The colour mixed with white. It is opaque, since some printers refuse transparency. */
function tintOf(ink, share) {
  const channels = ink.slice(1).match(/../g).map((hex) => Math.round(255 - share * (255 - parseInt(hex, 16))));
  return `#${channels.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
}
