// The corpus, and the ways to look things up in it. Text from books only ever becomes text nodes.

const data = JSON.parse(byId("data").textContent);
const books = data.books.map((entry, index) => ({ ...entry, index, columns: new Map(entry.columns) }));
const colourings = new Map(data.colourings);
const features = data.facets.flatMap(([, names]) => names);
// The book report's scripts draw and save the charts of one `book`, which here is the corpus.
const book = { title: data.title, length: 0, chapters: [] };

const pairRows = new Map(data.pairs.map((row) => [row[0] * books.length + row[1], row]));

/** All that the page says of two books, in either order. A large corpus has it only for books that are neighbours. */
function pairOf(first, second) {
  const row = pairRows.get(Math.min(first.index, second.index) * books.length + Math.max(first.index, second.index));
  if (!row) return null;
  const [lower, , distance, farther, alike, more] = row;
  const sides = lower === first.index ? more : [more[1], more[0]];
  return { distance, farther, alike: alike.map((n) => data.reasons[n]), more: sides.map((side) => side.map((n) => features[n])) };
}

const booksByTitle = groupBy(books, (entry) => entry.title);
for (const entry of books) entry.label = booksByTitle.get(entry.title).length > 1 ? `${entry.title} (${entry.name})` : entry.title;
const alphabetical = [...books].sort((a, b) => a.label.localeCompare(b.label));

const factsOf = (entry, ...columns) => nodes([...new Set(["author", data.column, ...columns].map((name) => entry.columns.get(name)))]).join(" · ");
const formatList = (words) => new Intl.ListFormat("en-GB").format(words);
// A saved figure leaves the page and its cautions behind, so it carries its own.
const CAUTION = data.confounds.length > 0 && `Caution: the groups also differ in ${formatList(data.confounds)}.`;
