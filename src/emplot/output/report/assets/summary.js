// The plot in sentences: the turning points of the first screen, and the summary. summary.py chooses the events.

const mainEvents = book.main.map((index) => events[index]);
const lengthMenu = byId("summary-length");
const summaryOrderBox = byId("summary-order").firstElementChild;
const hasTurningPoints = events.some((event) => event.turning);

/** The summary lengths on offer, shortest first, without any that has as many events as the usual summary. */
const LENGTHS = [
  { name: hasTurningPoints ? "the turning points" : "the main events", told: new Set(mainEvents), brief: true },
  { name: "a summary", told: new Set(book.summarised.map((index) => events[index])), usual: true },
  { name: "every event", told: new Set(events) },
].filter(({ told, usual }) => usual || told.size !== book.summarised.length);

const sentenceOf = (event) => html("span", { class: ["wording", event.quoted && "quoted"], lang: document.querySelector("h1").lang }, event.text);

function toldItem(event, margin, ...more) {
  return html("li", null, html("a", { href: toEvent(event), "data-key": event.id, title: citation(event) || null },
    html("span", { class: "margin" }, margin), html("span", null, sentenceOf(event), more, notesOn(event).map((text) => html("span", { class: "note aside" }, text)))));
}

function summaryItem(event) {
  const page = event.start != null && lastAt(event.start, book.pages);
  const star = event.turning && html("span", { class: "star", role: "img", "aria-label": "Turning point" }, "★");
  return toldItem(event, star, page && html("span", { class: "note" }, ` p.\u00a0${page.label}`));
}

function markTold() {
  for (const link of document.querySelectorAll(".told a")) link.classList.toggle("selected", link.dataset.key === (selectedOf("event") ?? selectedOf("episode"))?.id);
}

/** The parts with the events to be told. In story order, neighbours that are told in one part stay together. */
function summaryParts(told) {
  const parts = book.parts.map((part) => ({ ...part, own: part.events.map((index) => events[index]).filter((event) => told.has(event)) }));
  if (!summaryOrderBox.checked) return parts;
  const titles = new Map(parts.flatMap(({ title, own }) => own.map((event) => [event, title])));
  return runsBy(inStoryOrder.filter((event) => told.has(event)), (event) => titles.get(event))
    .map((own) => ({ title: titles.get(own[0]) && `Told in: ${titles.get(own[0])}`, own }));
}

function showSummary() {
  const { told, brief } = LENGTHS[lengthMenu.selectedIndex];
  const parts = summaryParts(told).map(({ title, summary, own }) => {
    const retelling = summary && !brief && html("p", { class: "retelling" }, html("span", { class: "label" }, "In a language model’s words"), sentenceOf({ text: summary }));
    const list = own.length ? html("ol", { class: "told" }, own.map(summaryItem)) : !retelling && note("No event was found here.");
    return (own.length > 0 || !brief) && html("div", { class: ["part", !title && "untitled"] }, title && html("h3", null, title), html("div", null, retelling, list));
  });
  replace(byId("summary-parts"), events.length ? parts : note("This plot has no events."));
  markTold();
}

function showTurningPoints() {
  replace(byId("turning-points"), events.length ? mainEvents.map((event, n) => toldItem(event, n + 1)) : html("li", { class: "note" }, "This plot has no events."));
}

showTurningPoints();
replace(byId("summary-key"), nodes([hasTurningPoints && `★ ${glossary.graph.turning}`, events.some((event) => event.quoted) && glossary.graph.quoted,
  events.some((event) => event.inferred) && glossary.graph.inferred]).join(" "));
replace(lengthMenu, LENGTHS.map(({ name, told, usual }) => html("option", { selected: usual && "" }, `${name} (${told.size.toLocaleString("en")})`)));
lengthMenu.parentElement.hidden = LENGTHS.length < 2;
byId("summary-order").hidden = !isReordered;
lengthMenu.closest(".controls").hidden = LENGTHS.length < 2 && !isReordered;
for (const control of [lengthMenu, summaryOrderBox]) control.addEventListener("change", showSummary);
showSummary();
onSelection(markTold);
