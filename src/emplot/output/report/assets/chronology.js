// Time: flashbacks, stated times and gaps on the storyline, and the chart of story order against the order told.

const BAND_ROW = 18;
const LONGEST_TIME = 150; // Pixels of a stated time on the storyline.
const FLASHBACKS_LISTED = 60;
const THINNEST_FLASHBACK = 3; // Pixels. A thinner flashback cannot be clicked.
const TIME_ROWS = { gap: "Gap", time: "Time" };
const timedScenes = scenes.filter((scene) => scene.gap || scene.time);
const statedTime = (scene) => nodes([scene.gap, scene.time]).map((words) => `“${words}”`).join(", ");
const eventsIn = (flashback) => toldEvents.filter((event) => event.flashback && lastAt(middleOf(event), flashbacks) === flashback);

const pixelsOf = (span, x) => ((span.end - span.start) * (x.right - x.left)) / (x.view.end - x.view.start);
const bandHeading = (x, top, text) => label(x.left - 10, top + 11.5, text, "muted", "small", "end");

function flashbackBar(flashback, x, top, height) {
  const width = Math.max(x(flashback.end) - x(flashback.start), THINNEST_FLASHBACK);
  return svg("a", { href: toFlashback(flashback), tabindex: -1, class: ["flashback", flashback === selectedOf("flashback") && "selected"] },
    svg("title", null, nodes(["Flashback", citation(flashback)]).join("\n")), box(Math.min(x(flashback.start), x.right - width), top, width, height));
}

function flashbackBand(x, top) {
  if (!flashbacks.length) return { bottom: top };
  const isWide = (flashback) => flashback === selectedOf("flashback") || pixelsOf(flashback, x) >= THINNEST_FLASHBACK;
  const visible = inView(flashbacks, x.view);
  // A novel has hundreds of single clauses. They are one path at their true width, and become links on zooming in.
  const hairs = visible.filter((each) => !isWide(each)).map((each) => `M${x(each.start)} ${top + 2}h${pixelsOf(each, x).toFixed(2)}v${BAND_ROW - 7}H${x(each.start)}Z`);
  const bars = [path(hairs, "hairs"), visible.filter(isWide).map((flashback) => flashbackBar(flashback, x, top + 2, BAND_ROW - 7))];
  return { parts: svg("g", { "data-band": "flashback" }, bandHeading(x, top, "Flashback"), bars), bottom: top + BAND_ROW };
}

/** A tick at each scene that has such words, and the words wherever they run into no others. */
function timeRow(field, x, top) {
  let free = x.left;
  const ticks = inView(timedScenes, x.view).filter((scene) => scene[field]).map((scene) => {
    const [at, text] = [x(scene.start), truncate(scene[field], LONGEST_TIME, 11)];
    const fits = at >= free && at + 4 + widthOf(text, 11) <= x.right;
    if (fits) free = at + widthOf(text, 11) + 12;
    return svg("a", { href: toScene(scene), tabindex: -1 }, svg("title", null, `${scene[field]}\nScene ${scene.index + 1}`),
      box(at - 2, top, 5, BAND_ROW, { class: "target" }), path(`M${at} ${top + (fits ? 2 : 14)}V${top + 17}`, "tick"),
      fits && label(at + 4, top + 11.5, text, "small", "halo"));
  });
  return svg("g", { "data-band": field }, bandHeading(x, top, TIME_ROWS[field]), ticks);
}

function timeBands(x, top) {
  const fields = Object.keys(TIME_ROWS).filter((field) => timedScenes.some((scene) => scene[field]));
  return { parts: fields.map((field, row) => timeRow(field, x, top + BAND_ROW * row)), bottom: top + BAND_ROW * fields.length };
}

function drawOrder(width) {
  if (!isReordered) return "";
  const plotted = toldEvents.filter((event) => event.storyRank != null);
  const x = scaleOf(wholeBook, width < NARROW ? 44 : 62, width - 6);
  const [top, height] = [30, clamp(12 * plotted.length, 110, 380)];
  const bottom = top + height + 12;
  const y = (event) => tenth(top + (height * event.storyRank) / (inStoryOrder.length - 1));
  const size = clamp(height / plotted.length, 2.4, 4.2);
  const dots = rankBy(plotted, (event) => -event.turning).map((event) => {
    const at = { cx: x(middleOf(event)), cy: y(event) };
    const classes = ["moment", event.flashback && "earlier", event.inferred && "inferred", event === selectedOf("event") && "selected"];
    return svg("a", { href: toEvent(event), "data-key": event.id, tabindex: event.turning ? 0 : -1, class: classes },
      svg("title", null, nodes([event.text, rankInWords(event), citation(event)]).join("\n")),
      svg("circle", { ...at, r: 6, class: "target" }), svg("circle", { ...at, r: tenth(size + 2 * event.turning), class: "filled outlined" }));
  });
  const shaded = flashbacks.filter((flashback) => pixelsOf(flashback, x) >= THINNEST_FLASHBACK);
  const sample = (r, more) => (left, level) => svg("circle", { cx: left + 5, cy: level, r, class: ["moment filled", more] });
  const key = legend(nodes([
    { entry: [sample(3), 10, "an event"] },
    plotted.some((event) => event.flashback) && { entry: [sample(3, "earlier"), 10, "told in a flashback"] },
    plotted.some((event) => event.turning) && { entry: [sample(5), 10, "a turning point"] },
    shaded.length > 0 && { entry: [(left, level) => svg("g", { class: "shade flashback" }, box(left, level - 5, 12, 10)), 12, shaded.length < flashbacks.length ? "a longer flashback" : "a flashback"] },
  ]).map(({ entry }) => entry), width, bottom + 18);
  const side = (level, text) => label(x.left - 10, level, text, "muted", "small", "end");
  return sheet(width, key.bottom, "story order against the order told",
    svg("g", { class: "shade" }, shaded.map((flashback) => flashbackBar(flashback, x, 18, bottom - 18))),
    width >= NARROW && side(11, hasChapters ? "Chapter" : "Scene"), axis(x, 0, bottom), side(top + 4, "First"), side(top + height + 4, "Last"),
    svg("g", { transform: `translate(${x.left - 18} ${top + height / 2}) rotate(-90)` }, label(0, 0, "← story order", "muted", "small", "middle")),
    label((x.left + x.right) / 2, bottom + 13, "order told →", "muted", "small", "middle"),
    path(`M${plotted.map((event) => `${x(middleOf(event))} ${y(event)}`).join("L")}`, "thread"), dots, key.parts);
}

const rankInWords = (event) => `Told as no. ${event.toldRank + 1}, happens as no. ${event.storyRank + 1} of ${events.length}`;

/** A list under a chart that opens on request, and is left out where it would be empty. */
function fillList(id, title, items) {
  byId(id).hidden = !items.length;
  replace(byId(id), html("summary", { class: "label" }, `${title} (${items.length})`), html("ul", null, items));
}

const listEntry = (href, text, ...notes) => html("li", null, html("a", { href }, text), " ", html("span", { class: "note" }, nodes(notes).join(" · ")));
const openingOf = (span, letters = 70) => (book.text == null ? "" : wordingOf(span.start, Math.min(span.end, span.start + letters)).trim()
  .replace(/\s\S*$/, span.end - span.start > letters ? "…" : "$&"));

fillList("time-list", "Stated times and gaps", timedScenes.map((scene) => listEntry(toScene(scene), statedTime(scene), citation(scene), `Scene ${scene.index + 1}`)));
const longestFlashbacks = new Set(rankBy(flashbacks, (flashback) => flashback.end - flashback.start).slice(0, FLASHBACKS_LISTED));
fillList("flashback-list", flashbacks.length > FLASHBACKS_LISTED ? `The longest of ${formatCount(flashbacks.length, "flashback")}` : "Flashbacks", flashbacks.filter((each) => longestFlashbacks.has(each)).map((flashback) => (
  listEntry(toFlashback(flashback), openingOf(flashback) || `Flashback ${flashback.index + 1}`, citation(flashback), shareOfBook([flashback]))
)));
byId("order").hidden = document.querySelector(".bar [href='#order']").hidden = !isReordered;
replace(byId("order-key"), glossary.world.order, " A story told in order is one falling line. Where the line jumps up, the telling goes back in time.");
chart("order", drawOrder)();
// Drawing a long novel's events anew would slow every click down.
onSelection(() => {
  const chosen = selected.kind && address(selected.kind, selected.key);
  for (const link of byId("order-chart").querySelectorAll("a")) link.classList.toggle("selected", link.getAttribute("href").split("&")[0] === chosen);
});
