// After a correction the page is loaded anew, and comes back as it was: scrolled, zoomed, folded and switched.

const VIEW = `emplot ${location.pathname}`;
const switches = () => [...document.querySelectorAll("main .controls :is(input, select):not(#cast, [type=range]), main details[id]")];
const nameOfSwitch = (control) => control.id || control.closest("[id]").id;
const propertyOf = (control) => (control.matches("details") ? "open" : control.type === "checkbox" ? "checked" : "value");
let isReloading = false;

function reloadInPlace(isOwn) {
  if (isReloading) return;
  isReloading = true;
  const relation = selectedOf("relation");
  const focus = ["details", "questions", "undo", "redo", "character"].find((id) => byId(id).contains(document.activeElement));
  sessionStorage.setItem(VIEW, JSON.stringify({
    isOwn, focus, serverStatus, justUndone, pair: relation && toPair(relation.a, relation.b), top: scrollY, zoom, folded: allGroups.map((group) => folded.has(group)),
    theme: document.documentElement.dataset.theme, isSideOpen: document.body.classList.contains("side-open"), portrayed: portrayed?.id,
    switches: Object.fromEntries(switches().map((control) => [nameOfSwitch(control), control[propertyOf(control)]])),
  }));
  history.replaceState(null, "", permalink(selected));
  history.scrollRestoration = "manual";
  location.reload();
}

function restoreSwitch(control, value) {
  const isOffered = !control.options || [...control.options].some((option) => option.value === value);
  if (value === undefined || value === control[propertyOf(control)] || !isOffered) return;
  control[propertyOf(control)] = value;
  control.dispatchEvent(new Event("change"));
}

function restoreView(view) {
  ({ serverStatus, justUndone } = view);
  showStatus();
  if (view.theme) document.documentElement.dataset.theme = view.theme;
  for (const control of switches()) restoreSwitch(control, view.switches[nameOfSwitch(control)]);
  if (view.zoom.end - view.zoom.start < book.length) zoomTo(middleOf(view.zoom), view.zoom.end - view.zoom.start);
  if (view.folded.length === allGroups.length) {
    allGroups.forEach((group, n) => view.folded[n] || folded.delete(group));
    redrawCausal();
  }
  if (!selected.who && byCharacterId(view.portrayed) && portrayed.id !== view.portrayed) {
    portrayed = byCharacterId(view.portrayed);
    showCharacter();
  }
  // Whoever has just dropped or merged something needs no notice that it is gone.
  if (view.isOwn && selected.notice) select(view.pair ?? permalink(selected), reader, { replaceHistory: true });
  showSide(view.isSideOpen);
  scrollTo(0, view.top);
  history.scrollRestoration = "auto";
  if (view.focus) (view.focus === "questions" ? byId("questions").querySelector("summary") : byId(view.focus)).focus({ preventScroll: true });
  if (view.isOwn) byId("announcer").textContent = byId("saved").textContent;
}

const lastView = sessionStorage.getItem(VIEW);
sessionStorage.removeItem(VIEW);
if (lastView) restoreView(JSON.parse(lastView));
refreshStatus();
