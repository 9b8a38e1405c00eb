// The controls, and what each one redraws.

let chosenFeature = null;
const placeOf = (id) => Number(byId(id).value);
const showArcs = () => drawArcs(placeOf("first"), placeOf("second"), chosenFeature);

function showMap() {
  drawMap(byId("colour-by").value, placeOf("book"));
  describeBook(placeOf("book"), byId("colour-by").value);
}

function compareArcs(first, second) {
  byId("first").value = first;
  byId("second").value = second;
  showArcs();
}

function chooseBook(place) {
  byId("book").value = place;
  showMap();
  compareArcs(place, books[place].neighbours[0]?.[0] ?? place);
}

function onMarked(events, key, act) {
  for (const name of events) {
    document.addEventListener(name, (event) => {
      const marked = event.target.closest?.(`[data-${key}]`);
      if (marked) act(marked.dataset[key]);
    });
  }
}

["book", "first", "second"].map(byId).forEach(listBooks);
const columns = new Set(books.flatMap((book) => [...book.columns.keys()]));
byId("colour-by").append(...[...columns].map((column) => html("option", { value: column }, column)));
byId("colour-by").value = columns.has(data.column) ? data.column : "words";

byId("book").addEventListener("change", () => chooseBook(placeOf("book")));
byId("colour-by").addEventListener("change", showMap);
byId("first").addEventListener("change", showArcs);
byId("second").addEventListener("change", showArcs);
onMarked(["click"], "book", (place) => chooseBook(Number(place)));
onMarked(["click"], "against", (place) => compareArcs(placeOf("book"), place));
onMarked(["pointerover", "focusin"], "place", (place) => (byId("arc-place").textContent = place));
onMarked(["click"], "feature", (feature) => {
  chosenFeature = Number(feature);
  showArcs();
  document.querySelector(`[data-feature="${feature}"]`).focus({ preventScroll: true });
  byId("arc-chart").scrollIntoView({ block: "nearest" });
});
chooseBook(placeOf("book"));
