// Links, search, the theme, and the first drawing.

const SEARCH_PAUSE = 250; // Milliseconds without a key before the search runs.
const searchField = byId("search").firstElementChild;
const showSide = (open) => document.body.classList.toggle("side-open", open);

/** The element that shows the selection among the charts. */
function homeOfSelection() {
  const { kind, item, who } = selected;
  if (kind === "event") return byKey(byId("causal-chart"), item.id);
  if (kind === "episode") return byKey(byId("causal-chart"), `fold ${item.id}`);
  if (kind === "relation") return byId("characters");
  return who ? byId("character") : selected.scene && kind !== "search" && byId("storyline");
}

/** Scroll the charts to the selection, and return whether it is shown there. From another chart, only a character or an episode scrolls. */
function reveal({ section, stepping }) {
  const home = homeOfSelection();
  const jumps = !section || (["character", "episode"].includes(selected.kind) && !section.contains(home));
  if (!home || stepping || !jumps) return false;
  const { top, bottom } = home.getBoundingClientRect();
  const covered = document.body.classList.contains("side-open") && byId("side").getBoundingClientRect().left === 0;
  const small = selected.kind === "event";
  if (top < 48 || (small ? bottom > innerHeight * (covered ? 0.4 : 1) : top > innerHeight / 3)) {
    home.scrollIntoView({ block: small && !covered ? "center" : "start" });
  }
  if (section) home.focus({ preventScroll: true });
  return true;
}

onSelection((from) => {
  hideTip();
  // On a narrow screen the panel covers the charts, so it stays shut when the point of the click is a chart.
  const toChart = from.quiet || (from.section && from.section.id !== "characters" && selected.kind === "character") || (from.section && selected.kind === "episode");
  const hasDetails = Boolean(selected.kind || selected.notice);
  if (!toChart && (hasDetails || !from.side)) showSide(hasDetails);
  showDetails(from);
  showPassage(from);
  if (!reveal(from) && from.section) uncover(document.activeElement);
  if (document.activeElement !== searchField) searchField.value = selectedOf("search")?.query ?? "";
});

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const hash = link.getAttribute("href");
  const anchor = anchorElement(hash);
  if (anchor) {
    showSide(false);
    anchor.scrollIntoView();
    anchor.focus({ preventScroll: true });
  } else if (!link.closest("#reader") || getSelection().isCollapsed) { // Not at the end of a drag that marks words for copying.
    select(hash, link);
  }
});

// The browser's own "Copy link address" should give a link that lasts, too.
document.addEventListener("contextmenu", ({ target }) => {
  const link = target.closest("a[href^='#'][href*='=']");
  link?.setAttribute("href", permalink(selectionAt(link.getAttribute("href"))));
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && !byId("keys").matches(":popover-open")) {
    closeSide();
    if (selected.kind || selected.notice) select("#", document.body);
  }
  if (isTyping(event) || event.target.matches("select") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (!Object.hasOwn(SHORTCUTS, event.key)) return;
  event.preventDefault();
  SHORTCUTS[event.key]();
});

const SHORTCUTS = { "/": () => searchField.focus(), d: () => visit(details), t: () => visit(reader), "?": () => byId("keys").togglePopover() };
let wayBack = null; // Finds what last had the focus outside the panel. A chart may have been drawn anew since.

document.addEventListener("focusin", ({ target }) => {
  if (target.closest("#side")) return;
  const home = target.parentElement?.closest("[id]");
  wayBack = () => (target.isConnected ? target : (target.dataset.key && byKey(home, target.dataset.key)) || home.closest("[tabindex]"));
  if (target.matches(":focus-visible") && target.closest("main")) uncover(target);
});

/** On a narrow screen, scroll an element out from under the open panel. */
function uncover(element) {
  const [panel, { top, bottom }] = [byId("side").getBoundingClientRect(), element.getBoundingClientRect()];
  if (!panel.height || panel.left > 0 || !element.closest("main")) return;
  const [ceiling, floor] = [document.querySelector(".bar").offsetHeight + 8, byId("close-side").getBoundingClientRect().top - 4];
  if (bottom > floor && top > ceiling) scrollBy(0, Math.min(bottom - floor, top - ceiling));
}

/** Go to a part of the panel, or from there back. */
function visit(part) {
  if (part.contains(document.activeElement)) return wayBack?.()?.focus();
  openSide();
  part.focus();
}

function closeSide() {
  const hadFocus = byId("side").contains(document.activeElement);
  showSide(false);
  if (hadFocus) wayBack?.()?.focus({ preventScroll: true });
}

function openSide() {
  const wasShut = !byId("side").clientHeight;
  showSide(true);
  if (wasShut) showPassage();
}

let typing = null;
function runSearch(next) {
  clearTimeout(typing);
  const found = selectedOf("search");
  const n = next && found?.query === searchField.value ? (selected.n + 1) % Math.max(found.spans.length, 1) : 0;
  select(searchField.value.trim() ? address("search", searchField.value, n) : "#", searchField, { replaceHistory: Boolean(found) });
}
searchField.addEventListener("input", () => {
  clearTimeout(typing);
  if (searchField.value.trim().length !== 1) typing = setTimeout(runSearch, SEARCH_PAUSE);
});
searchField.addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  runSearch(true);
});

byId("open-side").addEventListener("click", openSide);
byId("close-side").addEventListener("click", closeSide);
byId("skip").addEventListener("click", () => visit(details));
byId("theme").addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
});

function markCurrentPart() {
  const links = [...document.querySelectorAll(".bar nav a:not([hidden])")];
  const current = links.findLast((link) => anchorElement(link.getAttribute("href")).getBoundingClientRect().top < innerHeight / 2);
  for (const link of links) {
    if (link === current) link.setAttribute("aria-current", "true");
    else link.removeAttribute("aria-current");
  }
}

addEventListener("scroll", markCurrentPart, { passive: true });
addEventListener("hashchange", () => select(location.hash, null));
select(location.hash, null);
anchorElement(location.hash)?.scrollIntoView?.();
markCurrentPart();
