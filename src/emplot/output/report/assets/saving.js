// Saving a chart as it stands, as an SVG or PNG file that needs no style sheet.

const PAINT = [
  "fill", "stroke", "stroke-width", "stroke-dasharray", "stroke-linecap", "stroke-linejoin",
  "font-family", "font-size", "font-style", "font-weight", "text-anchor",
];
const SAVED_MARGIN = 20;
const PNG_SCALE = 3; // Above 300 dots an inch at the width of a printed page.
const PNG_SIDE = 16000; // Browsers refuse a larger canvas.
const NOT_IN_XML = /[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g;

/** Mixed colours compute to `color(srgb …)`, which drawing programs do not read. */
function plainValue(value) {
  const channels = value.match(/^color\(srgb (\S+) (\S+) ([^\s)]+)/);
  return channels ? `rgb(${channels.slice(1).map((c) => Math.round(c * 255)).join(", ")})` : value.replaceAll("px", "");
}

function standalone(element, inherited = {}) {
  if (element.nodeType === Node.TEXT_NODE) return element.data;
  if (element.matches(".target, .hovered")) return null;
  const [style, paint] = [getComputedStyle(element), {}];
  const copy = svg(element.matches("a, svg") ? "g" : element.tagName);
  for (const { name, value } of element.attributes) {
    if (!/^(class|style|href|role|tabindex|viewBox|data-|aria-)/.test(name)) copy.setAttribute(name, value);
  }
  for (const name of element.matches("title") ? [] : PAINT) {
    paint[name] = plainValue(style.getPropertyValue(name));
    if (paint[name] !== inherited[name]) copy.setAttribute(name, paint[name]);
  }
  if (style.opacity !== "1") copy.setAttribute("opacity", style.opacity);
  fill(copy, null, [...element.childNodes].map((child) => standalone(child, paint)));
  if (!element.matches(".halo")) return copy;
  // Office programs ignore `paint-order`, so the halo goes underneath as a copy.
  return [copy, fill(copy.cloneNode(true), { stroke: "none" }, [])];
}

function savedSvg(drawing) {
  const { width, height } = drawing.viewBox.baseVal;
  const size = { width: width + 2 * SAVED_MARGIN, height: height + 2 * SAVED_MARGIN + 30 };
  const page = getComputedStyle(document.body);
  const heading = truncate(`${book.title}: ${drawing.getAttribute("aria-label")}`, width, 17, "serif");
  const file = svg("svg", { ...size, viewBox: `0 0 ${size.width} ${size.height}` },
    svg("rect", { ...size, fill: page.backgroundColor }),
    svg("text", { x: SAVED_MARGIN, y: SAVED_MARGIN + 14, fill: page.color, "font-family": FAMILIES.serif, "font-size": 17 }, heading),
    svg("g", { transform: `translate(${SAVED_MARGIN} ${SAVED_MARGIN + 30})` }, standalone(drawing)));
  return { ...size, blob: svgBlob(file) };
}

const svgBlob = (file) => new Blob([new XMLSerializer().serializeToString(file).replace(NOT_IN_XML, " ")], { type: "image/svg+xml" });

async function pngOf({ width, height, blob }) {
  const image = new Image();
  image.src = URL.createObjectURL(blob);
  await image.decode();
  const scale = Math.min(PNG_SCALE, PNG_SIDE / Math.max(width, height));
  const canvas = html("canvas", { width: Math.round(width * scale), height: Math.round(height * scale) });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => canvas.toBlob(resolve));
}

const savedName = (name, format) => `${book.title.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.slice(0, 6).join("-") ?? "plot"}-${name}.${format}`;

async function saveDrawing(saved, name, format) {
  const href = URL.createObjectURL(format === "png" ? await pngOf(saved) : saved.blob);
  html("a", { href, download: savedName(name, format) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const saveChart = (name, format) => saveDrawing(savedSvg(byId(`${name}-chart`).firstElementChild), name, format);

for (const button of document.querySelectorAll("[data-save]")) {
  button.setAttribute("aria-label", `Save the ${button.dataset.save} chart as ${button.textContent}`);
  button.addEventListener("click", () => saveChart(button.dataset.save, button.dataset.format));
}
