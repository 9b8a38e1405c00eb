// Building elements. A string only ever becomes a text node, so nothing from a book can turn into markup.

const SVG = "http://www.w3.org/2000/svg";
const byId = (id) => document.getElementById(id);
const nodes = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value == null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else element.setAttribute(name, Array.isArray(value) ? nodes(value).join(" ") : value);
  }
  for (const child of nodes(children)) element.append(child);
  return element;
}

const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) => fill(document.createElementNS(SVG, tag), attributes, children);
const note = (...children) => html("p", { class: "note" }, children);

/** Replace an element's content. The focus returns to the part with the same `data-key`, for keyboard users. */
function replace(container, ...children) {
  const key = container.contains(document.activeElement) && document.activeElement.dataset.key;
  container.replaceChildren();
  fill(container, null, children);
  if (key) byKey(container, key)?.focus({ preventScroll: true });
}

const isTyping = ({ target }) => target.matches("input:not([type=checkbox], [type=radio], [type=range]), textarea");
const byKey = (container, key) => container.querySelector(`[data-key="${CSS.escape(key)}"]`);

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const sum = (values) => values.reduce((a, b) => a + b, 0);
const highest = (values, least = -Infinity) => values.reduce((a, b) => Math.max(a, b), least);
const lowest = (values, most = Infinity) => values.reduce((a, b) => Math.min(a, b), most);
const rankBy = (items, score) => [...items].sort((a, b) => score(b) - score(a));
// In a novel even the hero's centrality is a few hundredths, so small values get a third digit.
const formatNumber = (value) => (value == null ? "–" : value.toFixed(Math.abs(value) < 0.0995 ? 3 : 2).replace(/^-?0\.000$/, "0").replace("-", "−"));
const formatCount = (n, noun, plural = `${noun}s`) => `${n.toLocaleString("en")} ${n === 1 ? noun : plural}`;
const capitalise = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** Split the items into runs of consecutive items with the same key. */
function runsBy(items, keyOf) {
  const runs = [];
  for (const item of items) {
    if (runs.length && keyOf(runs.at(-1)[0]) === keyOf(item)) runs.at(-1).push(item);
    else runs.push([item]);
  }
  return runs;
}

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
