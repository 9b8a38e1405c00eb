// What the map and the arcs share. Text from books only ever becomes text nodes.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const books = data.books.map((book) => ({ ...book, columns: new Map(book.columns) }));
const byId = (id) => document.getElementById(id);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS(byId("map-chart").namespaceURI, tag), attributes, children);

function shortened(text, length) {
  const letters = [...text];
  return letters.length > length ? `${letters.slice(0, length - 1).join("")}…` : text;
}

function extent(values) {
  return values.reduce(([low, high], value) => [Math.min(low, value), Math.max(high, value)], [Infinity, -Infinity]);
}

function listBooks(select) {
  const uses = new Map();
  for (const book of books) uses.set(book.title, (uses.get(book.title) ?? 0) + 1);
  const named = books.map((book, place) => [uses.get(book.title) > 1 ? `${book.title} (${book.name})` : book.title, place]);
  named.sort(([a], [b]) => a.localeCompare(b));
  for (const [name, place] of named) select.append(html("option", { value: place }, shortened(name, 70)));
}
