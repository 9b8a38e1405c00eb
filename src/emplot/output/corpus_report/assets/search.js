// Search over the books, by any of their columns, and over the motifs, by their words and passages.

const MOST_FOUND = 8;
const foldText = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase().replaceAll("ß", "ss").replaceAll("’", "'");
const motifCards = [...document.querySelectorAll("#motifs .card")].map((card) =>
  ({ card, text: foldText([...card.querySelectorAll("strong, strong + .note, blockquote")].map((part) => part.textContent).join(" ")) }));
for (const entry of books) entry.text = foldText([entry.title, entry.name, ...[...entry.columns].filter(([name]) => name !== "words").map(([, cell]) => cell)].join(" "));

function matching(items) {
  const words = foldText(state.find).split(/\s+/);
  return items.filter(({ text }) => words.every((word) => text.includes(word)));
}

const foundBooks = () => matching(alphabetical);
const showFound = (shown) => (byId("found").hidden = !shown || !state.find.trim());

function chooseFound(entry) {
  goTo("map", { ...changesToChoose(entry), find: null });
}

function filterPage() {
  const [found, motifs] = [new Set(foundBooks()), new Set(matching(motifCards))];
  if (byId("find").value !== state.find) byId("find").value = state.find;
  document.querySelectorAll(".book-list li").forEach((item, index) => (item.hidden = !found.has(books[index])));
  for (const motif of motifCards) motif.card.hidden = !motifs.has(motif);
  for (const group of document.querySelectorAll(".motifs")) group.hidden = Boolean(state.find.trim()) && !group.querySelector(".card:not([hidden])");
  const counts = { books: formatCount(found.size, "book"), motifs: formatCount(motifs.size, "motif") };
  for (const [part, count] of Object.entries(counts)) {
    const line = byId(part).querySelector(".filtered");
    line.hidden = !state.find.trim();
    replace(line, `${count} for “${state.find}”. `, html("button", { type: "button", class: "plain link", onclick: () => go({ find: null }) }, "Show all"));
  }
  replace(byId("found"),
    html("ul", null, [...found].slice(0, MOST_FOUND).map((entry) =>
      html("li", null, html("button", { type: "button", class: "plain", onclick: () => chooseFound(entry) }, entry.label, " ", html("span", { class: "note" }, factsOf(entry)))))),
    found.size + motifs.size
      ? html("p", null, Object.entries(counts).map(([part, count], n) => [n > 0 && " · ", html("button", { type: "button", class: "plain link", onclick: () => goTo(part) }, count)]))
      : note("No book and no motif matches."));
  showFound(byId("search").contains(document.activeElement));
}

watch(["find"], filterPage);
byId("find").addEventListener("input", ({ target }) => go({ find: target.value }, { replaceHistory: Boolean(state.find) }));
byId("find").addEventListener("keydown", ({ key }) => {
  if (key !== "Enter" || !state.find.trim()) return;
  const [entry] = foundBooks();
  if (entry) chooseFound(entry);
  else goTo("motifs");
});
byId("search").addEventListener("focusin", () => showFound(true));
byId("search").addEventListener("focusout", ({ relatedTarget }) => showFound(byId("search").contains(relatedTarget)));
