// Characters through the scenes, on one axis with the chapters and the scene measures.

const STORYLINES = { few: 12, many: 40 };
const LINE_ROW = 22;
const TRACK_HEIGHT = 40;
const DRAG = 8; // Pixels that tell a drag from a click.

let zoom = wholeBook;
const smoothBox = byId("smooth");
const moreLines = byId("more-lines").firstElementChild;

/** The selected character always has a row. */
function storylineCast() {
  const room = moreLines.checked ? STORYLINES.many : STORYLINES.few;
  const cast = new Set(castOf(zoom).slice(0, room));
  if (presentCharacters.includes(selected.who)) cast.add(selected.who);
  return [...cast].sort((a, b) => a.rank - b.rank);
}

/** Where there is room, a line shows its character's speeches and actions, and with more room their verbs. */
function activityMarks(who, x, y, showsVerbs) {
  let free = x.left;
  const dots = inView(who.actions, zoom).map((action) => {
    const [at, half] = [x(middleOf(action)), widthOf(action.verb, 11) / 2];
    const centre = clamp(at, x.left + half, x.right - half);
    const fits = showsVerbs && centre - half >= free;
    if (fits) free = centre + half + 6;
    return [svg("circle", { cx: at, cy: y, r: showsVerbs ? 4 : 2.6, class: "filled" }), fits && label(centre, y - 8, action.verb, "small", "middle", "halo")];
  });
  const said = inView(speeches, zoom).filter((speech) => speech.who === who);
  return [path(said.map((speech) => stretch(x, speech, y)), "stroked", { "stroke-width": 2 }), dots];
}

function characterLines(cast, x, top) {
  const [visible, width] = [inView(scenes, zoom), x.right - x.left];
  const roomy = width / visible.length >= 9;
  const pixelsAnAction = width / highest(cast.map((who) => inView(who.actions, zoom).length), 0.01);
  const close = roomy && pixelsAnAction >= 12;
  const showsVerbs = close && pixelsAnAction >= 40 && cast.length <= 6;
  const pitch = showsVerbs ? 34 : LINE_ROW;
  const bar = (span, y) => box(x(span.start) + 0.75, y - 5, Math.max(x(span.end) - x(span.start) - 1.5, 1), 10, { class: "filled", rx: 3, opacity: close && 0.3 });
  const parts = cast.map((who, row) => {
    const [y, present] = [top + pitch * (row + 1) - LINE_ROW / 2, inView(who.scenes, zoom)];
    return svg("g", { style: colourStyle(who) },
      svg("a", { href: toCharacter(who), "data-key": who.id }, svg("title", null, who.name),
        label(x.left - 10, y + 4, truncate(capitalise(who.name), x.left - 16), "end", who === selected.who && "strong")),
      path(gapsOf(who.scenes).map((gap) => `M${x(gap.start)} ${y}H${x(gap.end)}`), "stroked", { opacity: 0.35 }),
      roomy ? present.map((scene) => bar(scene, y)) : path(runsOf(present).map((run) => stretch(x, run, y)), "stroked", { "stroke-width": 10 }),
      close && activityMarks(who, x, y, showsVerbs));
  });
  const bottom = top + pitch * cast.length;
  const key = wrapText(nodes([
    `A bar marks a scene in which the character acts or speaks${close ? "; a dot is an action, and a stroke a speech" : ""}.`,
    tellings.length > 0 && glossary.telling.teller, tellingLevels.at(-1) > 1 && glossary.telling.level,
    flashbacks.length > 0 && glossary.world.flashback, timedScenes.length > 0 && glossary.world.time, settings.length > 0 && glossary.world.place,
  ]).join(" "), width, 11);
  return { parts: [parts, paragraph(x.left + 4, bottom + 12, key, 13, "muted", "small", "halo")], bottom: bottom + 13 * key.length + 6 };
}

function trackChart(track, x, top, narrow) {
  const items = measuredScenes(track);
  const meaning = track.meaning + (track.signed && scenes.length > 1 ? " The line marks the book’s mean." : "");
  const lines = wrapText(meaning, narrow ? x.right : x.right - x.left, 11);
  const heading = narrow
    ? [label(0, top + 12, track.label, "strong", "halo"), paragraph(0, top + 26, lines, 13, "muted", "small", "halo")]
    : [label(x.left - 10, top + 12, truncate(track.label, x.left - 16), "strong", "end"), paragraph(x.left + 4, top + 12, lines, 13, "muted", "small", "halo")];
  const chartTop = top + (narrow ? 22 : 8) + 13 * lines.length;
  if (scenes.length === 1 && !narrow) {
    const parts = [heading[0], label(x.left + 42, top + 12, formatNumber(items[0]?.value), "end"), label(x.left + 56, top + 12, truncate(meaning, x.right - x.left - 56, 11), "muted", "small")];
    return { parts, bottom: top + 21 };
  }
  if (scenes.length === 1 || items.every((item) => !item.value)) {
    const reason = !items.length ? "Not measured in this text" : scenes.length === 1 ? formatNumber(items[0].value) : "0 in every scene";
    return { parts: [heading, label(narrow ? 0 : x.left + 4, chartTop + 7, reason, "halo")], bottom: chartTop + 14 };
  }
  const points = smoothBox.checked ? smoothed(items, zoom, kernelWidth(zoom)) : stepped(items, zoom);
  const area = areaChart(points, track.signed ? meanOf(items) : 0, x, chartTop, TRACK_HEIGHT, LEAST_SCALE[track.name]);
  const ticks = (area.flat ? [[area.high, 4]] : [[area.high, 8], [area.low, 1]])
    .map(([value, nudge]) => label(x.left - 10, area.y(value) + nudge, formatNumber(value), "muted", "small", "end"));
  return { parts: [svg("g", { "data-track": track.name, class: !track.signed && "level" }, area.parts), heading, ticks], bottom: chartTop + TRACK_HEIGHT + 12 };
}

function sceneTip(scene) {
  return [
    html("b", null, `Scene ${scene.index + 1}`), html("div", { class: "note" }, citation(scene)),
    html("div", null, nodes([scene.setting && capitalise(scene.setting.name), statedTime(scene), scene.flashback && "in a flashback"]).join(" · ")),
    html("div", null, scene.present.slice(0, 8).map(nameOf).join(", ") + (scene.present.length > 8 ? ", …" : "")),
    html("div", { class: "note" }, tracks.map((track) => `${track.label.toLowerCase()}\u00a0${formatNumber(track.values[scene.index])}`).join(" · ")),
  ];
}

/** The surface that takes the pointer and the arrow keys. */
function sceneTarget(x, height) {
  const hovered = box(0, 0, 0, height, { class: "hovered" });
  const cover = (from, to) => fill(hovered, { x: Math.min(from, to), width: Math.max(Math.abs(to - from), 1) }, []);
  let pressedAt = null;
  const target = box(x.left, 0, x.right - x.left, height, {
    class: "target", tabindex: 0, role: "slider", "data-key": "scenes", "aria-label": "Scene",
    "aria-valuemin": 1, "aria-valuemax": scenes.length, "aria-valuenow": (selected.scene?.index ?? 0) + 1,
    onpointerdown(event) {
      pressedAt = pointerX(event);
      target.setPointerCapture(event.pointerId);
    },
    onpointermove(event) {
      const [at, scene] = [pointerX(event), sceneAt(x.offsetAt(pointerX(event)))];
      if (pressedAt != null && Math.abs(at - pressedAt) > DRAG) cover(pressedAt, clamp(at, x.left, x.right));
      else cover(x(scene.start), x(scene.end));
      if (event.pointerType === "mouse") showTip(event, sceneTip(scene));
    },
    onpointerup(event) {
      const [from, to] = [pressedAt ?? pointerX(event), pointerX(event)];
      hideTip();
      if (Math.abs(to - from) > DRAG) zoomTo(x.offsetAt((from + to) / 2), Math.abs(x.offsetAt(to) - x.offsetAt(from)));
      else select(toScene(sceneAt(x.offsetAt(to))), target);
    },
    onpointerleave() {
      pressedAt = null;
      hovered.setAttribute("width", 0);
      hideTip();
    },
    onkeydown(event) {
      const next = itemForKey(event, selected.scene?.index ?? -1, scenes);
      if (next) select(toScene(next), target, { replaceHistory: true });
    },
  });
  return [hovered, target];
}

const chosenSpan = () => selectedOf("telling") ?? selectedOf("flashback") ?? selected.scene;

function drawStoryline(width) {
  if (!scenes.length) return "This text has no scenes.";
  const [cast, narrow] = [storylineCast(), width < NARROW];
  const left = clamp(highest(cast.map((who) => widthOf(who.name))) + 20, narrow ? 60 : 116, narrow ? 96 : 170);
  const x = scaleOf(zoom, Math.round(left), width - 1);
  const hits = selectedOf("search") && inView(selected.item.spans, zoom);
  const parts = [label(x.left - 10, 11, hasChapters ? "Chapter" : "Scene", "muted", "small", "end")];
  const banded = episodes.length > 1 && toldEvents.length > 0;
  const tellers = tellerBand(x, banded ? 42 : 20);
  const earlier = flashbackBand(x, tellers.bottom);
  const times = timeBands(x, earlier.bottom);
  const where = placeBand(x, times.bottom + 2 * (times.bottom > earlier.bottom));
  const lines = characterLines(cast, x, where.bottom);
  parts.push(banded && label(x.left - 10, 31, "Episode", "muted", "small", "end"), lines.parts);
  let y = lines.bottom;
  if (hits) {
    const ticks = [...new Set(hits.map((hit) => Math.round(x(hit.start))))].map((at) => `M${at} ${y + 6}v10`);
    parts.push(label(x.left - 10, y + 15, truncate(`“${selected.item.whole ?? selected.key}”`, x.left - 16), "end"), path(ticks, "hit"));
    y += LINE_ROW;
  }
  const linesEnd = y + 4;
  y += 10;
  for (const track of tracks) {
    const drawn = trackChart(track, x, y, narrow);
    parts.push(drawn.parts);
    y = drawn.bottom;
  }
  const span = chosenSpan();
  const shaded = span && span.end - span.start < book.length && inView([span], zoom).length > 0;
  const chosen = shaded && box(x(span.start), 0, Math.max(x(span.end) - x(span.start), 2), y - 8, { class: "chosen" });
  return sheet(width, y, smoothBox.checked ? "storyline, with smoothed measures" : "storyline", chosen, axis(x, 0, narrow ? linesEnd : y - 8), parts, sceneTarget(x, y - 8),
    banded && episodeBands(x, 18), tellers.parts, earlier.parts, times.parts, where.parts);
}

const redrawStoryline = chart("storyline", drawStoryline);
const closestZoom = Math.min(book.length, (3 * book.length) / Math.max(scenes.length, 1));

function zoomTo(middle, length) {
  const shown = clamp(length, closestZoom, book.length);
  const start = clamp(middle - shown / 2, 0, book.length - shown);
  zoom = shown >= book.length - 1 ? wholeBook : { start, end: start + shown };
  byId("zoom-in").disabled = shown <= closestZoom;
  byId("zoom-out").disabled = byId("zoom-all").disabled = zoom === wholeBook;
  byId("pan-back").disabled = zoom.start <= 0;
  byId("pan-on").disabled = zoom.end >= book.length - 1;
  redrawStoryline();
  redrawWays();
}

const zoomLength = () => zoom.end - zoom.start;
byId("zoom-in").addEventListener("click", () => zoomTo(middleOf(selected.scene ?? zoom), zoomLength() / 2));
byId("zoom-out").addEventListener("click", () => zoomTo(middleOf(zoom), zoomLength() * 2));
byId("pan-back").addEventListener("click", () => zoomTo(zoom.start, zoomLength()));
byId("pan-on").addEventListener("click", () => zoomTo(zoom.end, zoomLength()));
byId("zoom-all").addEventListener("click", () => zoomTo(0, book.length));
smoothBox.checked = scenes.length >= SMOOTH_FROM;
smoothBox.parentElement.hidden = scenes.length < 2;
byId("zoom-in").parentElement.hidden = scenes.length <= 3;
smoothBox.addEventListener("change", redrawStoryline);
moreLines.addEventListener("change", redrawStoryline);
byId("more-lines").hidden = presentCharacters.length <= STORYLINES.few;
onSelection(() => {
  const span = chosenSpan();
  const outOfView = span && !inView([span], zoom).length;
  // If the span is longer than the view, show its beginning.
  zoomTo(outOfView ? Math.min(middleOf(span), span.start + zoomLength() / 2) : middleOf(zoom), zoomLength());
});
