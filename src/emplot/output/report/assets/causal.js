// The causal graph: events coloured by STAC, in episodes that fold.

const CROWDED = 80; // With more lines than this, a line between episodes is faint if it stands for a single link.
const UNFOLDED_UP_TO = 60; // Events. A longer graph opens as a list of its episodes.
const JOINS = { causal: "→", possible: "→ possibly →" };

const toldGroups = eventGroups();
const storyGroups = isReordered ? storyOrderGroups() : [];
const allGroups = [...toldGroups, ...storyGroups];
const folded = new Set(events.length > UNFOLDED_UP_TO ? allGroups : []);
const storyOrderBox = byId("story-order").firstElementChild;
let foldsUntouched = true;
const countSlider = byId("event-count");
const chainBox = byId("chain-only");
const possibleBox = byId("show-possible").firstElementChild;
const prunedBox = byId("show-pruned").firstElementChild;

const isOnShow = (link) => !isPossible(link) || possibleBox.checked;

function reachable(event, links, end) {
  const found = new Set([event]);
  for (const each of found) for (const link of each[links]) if (isCausal(link)) found.add(link[end]);
  return found;
}

/** How each event stands to the selected one: itself, a direct cause or effect, or further along the same chains. */
function rolesAround(event) {
  const roles = new Map();
  if (!event) return roles;
  for (const each of [...reachable(event, "incoming", "cause"), ...reachable(event, "outgoing", "effect")]) roles.set(each, "chain");
  for (const link of event.incoming.filter(isCausal)) roles.set(link.cause, "cause");
  for (const link of event.outgoing.filter(isCausal)) roles.set(link.effect, "effect");
  return roles.set(event, "selected");
}

const fork = (x, y) => path(`M${x} ${y - 7}l7 7-7 7-7-7Z`, "decision outlined");

function lineOf({ d, tip, angle, middle }, kind, classes, weight, links = []) {
  const arrow = kind !== "sequence" && kind !== "pruned";
  const told = links.slice(0, 4).map((link) => nodes([`${link.cause.short} ${JOINS[link.kind] ?? "…"} ${link.effect.short}`, link.reason]).join("\n"));
  return svg("g", { class: ["link", kind, classes] },
    path(d, "stroked", { style: weight > 1 && `stroke-width: ${tenth(Math.min(0.6 + 0.6 * weight, 3))}px` }),
    arrow && path("M0 0-7 3.4V-3.4Z", "filled", { transform: `translate(${tip.map(tenth).join(" ")}) rotate(${angle})` }),
    kind === "pruned" && path(`M${tenth(middle[0] - 3.5)} ${tenth(middle[1] - 3.5)}l7 7m0-7-7 7`, "stroked cross"),
    told.length > 0 && svg("title", null, told.join("\n\n")));
}

/** A line's class: "lit" for a direct cause or effect of the selected event, none for the rest of its chains and its possible links, else "dim". */
function stateOf(links, roles) {
  const claimed = links.filter((link) => isCausal(link) || link.kind === "indirect").map((link) => [roles.get(link.cause), roles.get(link.effect)]);
  if (claimed.some((ends) => ends.includes("selected"))) return "lit";
  if (links.some((link) => isPossible(link) && [link.cause, link.effect].includes(selectedOf("event")))) return false;
  return roles.size > 0 && !claimed.some((ends) => ends.every(Boolean)) && "dim";
}

function linkLine(line, columns, height, roles, crowded) {
  const route = routeOf(line, columns, height);
  return lineOf(route, line.kind, [line.branch && "branch", route.far && (crowded && line.links.length < 2 ? "faint" : "far"), stateOf(line.links, roles)], line.links.length, line.links);
}

const isDirect = (role) => role === "cause" || role === "effect";

function eventLink(event, roles, ...children) {
  const role = roles.get(event);
  return svg("a", {
    href: toEvent(event), "data-key": event.id, "aria-label": `${event.text} (${nodes([event.stac, event.turning && "turning point", event.decision && "decision", isDirect(role) && role]).join(", ")})`,
    class: [event.stac, event.turning && "turning", event.inferred && "inferred", role === "selected" && role, isDirect(role) && "lit", roles.size > 0 && !role && "dim"],
  }, children);
}

function eventCard({ top, height, lines, notes, event }, { cardLeft, cardRight, narrow }, roles) {
  const direct = isDirect(roles.get(event));
  const tag = direct ? roles.get(event) : event.turning ? "turning point" : event.decision ? "decision" : event.stac;
  return eventLink(event, roles, box(cardLeft, top, cardRight - cardLeft, height, { class: "card", rx: 6 }),
    mark(event.stac, cardLeft + 16, top + 15), event.decision && fork(cardLeft, top + height / 2),
    paragraph(cardLeft + 30, top + 19.5, lines, CARD_LEADING, "sentence", event.quoted && "quoted"),
    paragraph(cardLeft + 30, top + 17.5 + CARD_LEADING * lines.length, notes, NOTE_LEADING, "small", "muted"),
    !narrow && label(cardRight - 10, top + 19, tag, "small", "end", direct || event.turning ? "strong" : "muted"));
}

function episodeHeading({ top, height, group, lines, members, closed }, columns) {
  const toggle = () => {
    foldsUntouched = false;
    if (!folded.delete(group)) folded.add(group);
    redrawCausal();
  };
  const pitch = Math.min(9, 112 / members.length);
  const title = paragraph(30, top + 22.5, lines, 18, "episode-title");
  return [
    svg("g", {
      class: "fold", role: "button", tabindex: 0, "data-key": `fold ${group.id}`, "aria-expanded": String(!closed), "aria-label": `Events of ${group.title}`,
      onclick: toggle,
      onkeydown(event) {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        toggle();
      },
    },
    svg("title", null, group.title), box(1, top, columns.boxRight - 1, height, { class: "target" }),
    path(closed ? `M14 ${top + 13}l4.5 4.5-4.5 4.5` : `M11.5 ${top + 15}l4.5 4.5 4.5-4.5`, "chevron"), title,
    closed && !columns.narrow && members.map((event, n) => mark(event.stac, columns.boxRight - 16 - pitch * (members.length - 1 - n), top + 17.5, 0.7))),
  ];
}

function linkEntries(kinds) {
  const sample = (kind, more) => (x, y) => [lineOf({ d: `M${x + 1} ${y}h27`, tip: [x + 32, y], angle: 0, middle: [x + 15, y] }, kind, more), more && fork(x + 7, y)];
  return nodes([
    { entry: [sample("causal"), 32, "causes"] },
    kinds.has("branch") && { entry: [sample("causal", "branch"), 32, "branches from a decision"] },
    kinds.has("indirect") && { entry: [sample("indirect"), 32, "causes by way of hidden events"] },
    kinds.has("possible") && { entry: [sample("possible"), 32, "possibly: a weaker link, not claimed"] },
    kinds.has("sequence") && { entry: [sample("sequence"), 32, "only comes next: no cause is claimed"] },
    kinds.has("pruned") && { entry: [sample("pruned"), 32, "proposed, then pruned"] },
  ]);
}

function causalLegend(width, kinds) {
  const room = width < NARROW ? width : width / 2;
  const classes = Object.entries(glossary.stac).map(([stac, meaning], n) => {
    const [x, y] = width < NARROW ? [0, 12 + 18 * n] : [(n % 2) * room, 12 + 18 * Math.floor(n / 2)];
    const text = truncate(meaning, room - 24 - widthOf(`${stac}: `, 11) * 1.1, 11);
    return [mark(stac, x + 6, y - 4), fill(label(x + 18, y, null, "small"), null, [svg("tspan", { class: "strong" }, `${capitalise(stac)}: `), svg("tspan", { class: "muted" }, text)])];
  });
  const key = legend(linkEntries(kinds).map(({ entry }) => entry), width, width < NARROW ? 74 : 38);
  return { parts: [classes, key.parts], bottom: key.bottom + 12 };
}

function drawCausal(width) {
  if (!events.length) return "This plot has no causal graph: no event was found, or it was analysed with --no-causal.";
  const chosen = selectedOf("event");
  const roles = rolesAround(chosen);
  const pinned = new Set([...roles.keys()].filter((event) => roles.get(event) !== "chain"));
  chainBox.disabled = !chosen;
  const candidates = chosen && chainBox.checked ? eventsByImportance.filter((event) => roles.has(event)) : eventsByImportance;
  const shown = new Set([...candidates.slice(0, countSlider.valueAsNumber), ...pinned, ...(selectedOf("episode")?.events ?? [])]);
  const count = shown.size === events.length ? `All ${formatCount(events.length, "event")}` : `${shown.size} of ${events.length} events`;
  byId("events-shown").value = count;

  const kinds = new Set(nodes([book.links.filter(isOnShow).map((link) => link.kind), events.some((event) => event.decision) && "branch",
    shown.size < events.length && "indirect", prunedBox.checked && "pruned"]));
  const key = causalLegend(width, kinds);
  const columns = causalColumns(width);
  const order = storyOrderBox.checked ? "story order" : "the order told";
  byId("causal-order").textContent = order;
  const { boxes, rows, rowOf, bottom } = causalRows(storyOrderBox.checked ? storyGroups : toldGroups, { shown, folded, pinned }, columns, key.bottom);
  const lines = causalLines(rowOf, shown, { possible: possibleBox.checked, pruned: prunedBox.checked });
  const rowsOf = groupBy(rows.filter((row) => row.event), (row) => row.group);
  return sheet(width, bottom + 2, `causal graph (${count.toLowerCase()}, in ${order})`, key.parts,
    boxes.map(({ heading, height }) => box(1, heading.top, columns.boxRight - 1, height, { class: ["episode", heading.group === selectedOf("episode") && "selected"], rx: 9 })),
    lines.map((line) => linkLine(line, columns, bottom - key.bottom, roles, lines.length > CROWDED)),
    boxes.map(({ heading }) => [episodeHeading(heading, columns), rowsOf.get(heading.group)?.map((row) => eventCard(row, columns, roles))]));
}

const redrawCausal = chart("causal", drawCausal);

function foldAll(closed) {
  foldsUntouched = false;
  for (const group of allGroups) folded[closed ? "add" : "delete"](group);
  redrawCausal();
}

countSlider.max = events.length;
countSlider.value = events.length;
countSlider.closest(".controls").hidden = !events.length;
// Folded episodes would hide what the slider does.
countSlider.addEventListener("input", () => (foldsUntouched ? foldAll(false) : redrawCausal()));
byId("fold-all").addEventListener("click", () => foldAll(true));
byId("unfold-all").addEventListener("click", () => foldAll(false));
byId("show-pruned").hidden = !book.pruned.length;
byId("show-possible").hidden = !book.links.some(isPossible);
byId("story-order").hidden = !isReordered;
for (const toggle of [storyOrderBox, possibleBox, prunedBox, chainBox]) toggle.addEventListener("change", redrawCausal);

onSelection(({ chart }) => {
  const event = selectedOf("event");
  // Causes that open further up must not push the card from under the pointer.
  const cardTop = () => event && chart?.id === "causal-chart" && byKey(byId("causal-chart"), event.id)?.getBoundingClientRect().top;
  const topBefore = cardTop();
  // An episode is whole only in the order told.
  if (selectedOf("episode")) storyOrderBox.checked = false;
  folded.delete(event?.episode ?? selectedOf("episode"));
  folded.delete(storyGroups.find((group) => group.events.includes(event)));
  redrawCausal();
  if (topBefore) scrollBy(0, cardTop() - topBefore);
});
