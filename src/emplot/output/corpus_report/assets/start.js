// The controls, the links to the books' reports, and the first drawing.

const MENUS = {
  book: ["first", (name) => changesToChoose(booksByName.get(name))],
  first: ["first", (name) => changesToChoose(booksByName.get(name), state.second)],
  second: ["second", (name) => changesToChoose(state.first, booksByName.get(name))],
  "colour-by": ["colour", (colour) => ({ colour })],
};
for (const [id, [key, changes]] of Object.entries(MENUS)) {
  const options = key === "colour" ? [...colourings.keys()].map((column) => [column, column]) : alphabetical.map((entry) => [entry.name, entry.label]);
  replace(byId(id), options.map(([value, text]) => html("option", { value }, text)));
  byId(id).addEventListener("change", ({ target }) => go(changes(target.value)));
  watch([key], () => (byId(id).value = state[key].name ?? state[key]));
}

watch(["unknown"], () => {
  byId("notice").hidden = !state.unknown;
  replace(byId("notice"), `This link names ${state.unknown}, which this report does not have. It shows its first choice instead.`);
});

const folds = [...document.querySelectorAll("details[id]")];
const openFolds = () => folds.filter((fold) => fold.open).map((fold) => fold.id).join(" ");
watch(["open"], () => folds.forEach((fold) => (fold.open = state.open.split(" ").includes(fold.id))));
for (const fold of folds) fold.addEventListener("toggle", () => openFolds() !== state.open && go({ open: openFolds() }, { replaceHistory: true }));

for (const link of document.querySelectorAll("nav a")) {
  const part = link.hash.slice(1);
  link.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    goTo(part);
  });
}

/** Just before a link to a book's report is used, its way back gets what is chosen here, and the section that it stands in. */
function markWayBack({ target }) {
  const link = target.closest?.("a[data-report]");
  if (!link) return;
  const to = new URL(link.href);
  to.searchParams.set("corpus", to.searchParams.get("corpus").split("#")[0] + addressWith({ part: link.closest("section").id }));
  link.href = to;
}
for (const name of ["pointerdown", "focusin", "click"]) document.addEventListener(name, markWayBack);

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.matches("input, select") || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  byId("find").focus();
});

// On Back and on a reload, the browser itself returns to where the reader was.
addEventListener("hashchange", showAddress);
addEventListener("popstate", showAddress);
showAddress();
if (!["back_forward", "reload"].includes(performance.getEntriesByType("navigation")[0]?.type)) {
  if (state.part && !state.unknown) byId(state.part).scrollIntoView();
}
