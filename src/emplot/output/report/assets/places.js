// Places: the band on the storyline, and each character's way between them.

const PLACE_ROWS = { few: 12, many: 40 };
const PLACE_ROW = 20;
const LONGEST_PLACE = 130; // Pixels of a name on the storyline.
const STOPS_LISTED = 12; // Of a longer way, a character's page lists the longest stays.
const morePlaces = byId("more-places").firstElementChild;
const travellerMenus = [byId("traveller"), byId("companion")];
const travellers = presentCharacters.filter((who) => who.scenes.some((scene) => scene.setting));

/** A name stands on its bar if it fits there. Otherwise it hangs below, where the longer stays leave it room. */
function placeBand(x, top) {
  if (!settings.length) return { bottom: top };
  const runs = placeRuns(x.view);
  const taken = [];
  const bars = new Map(rankBy(runs, (run) => run.end - run.start).map((run) => {
    const [{ setting }, left, width] = [run, x(run.start), Math.max(x(run.end) - x(run.start) - 1, 0.8)];
    const name = truncate(capitalise(setting.name), LONGEST_PLACE, 11);
    const [middle, half] = [left + width / 2, widthOf(name, 11) / 2];
    const centre = clamp(middle, x.left + half, x.right - half);
    const below = { left: centre - half - 4, right: centre + half + 4, top: 0, bottom: 0 };
    const fits = width - 6 >= 2 * half;
    const hangs = !fits && isClear(below, taken) && taken.push(below);
    const first = setting.scenes.findIndex((scene) => scene.start === run.start);
    return [run, svg("a", { href: toPlace(setting, first), tabindex: -1, class: ["stay", setting === selected.item?.setting && "selected"] },
      svg("title", null, setting.name), box(left, top, width, BAND_ROW - 3, { rx: 2 }), fits && label(middle, top + 11.5, name, "small", "middle"),
      hangs && [path(`M${tenth(middle)} ${top + 8}V${top + BAND_ROW + 1}`, "tick"), label(centre, top + BAND_ROW + 11, name, "small", "middle", "halo")])];
  }));
  return { parts: svg("g", { "data-band": "place" }, bandHeading(x, top, "Place"), runs.map((run) => bars.get(run))), bottom: top + BAND_ROW + (taken.length ? 15 : 0) };
}

/** The places that get a row, in the order of their first scenes in the view. */
function placeRows(followed) {
  const rows = new Set(nodes([mainPlaces(followed, zoom).slice(0, morePlaces.checked ? PLACE_ROWS.many : PLACE_ROWS.few), selected.item?.setting]));
  const arrival = (setting) => inView(setting.scenes, zoom)[0]?.start ?? Infinity;
  return [...rows].sort((a, b) => arrival(a) - arrival(b));
}

function wayLine(who, colour, x, levels, shift) {
  const { bars, direct, indirect } = wayPaths(who, x, levels, shift);
  return svg("g", { class: "way", style: `--colour: ${colour}`, "data-way": who.id },
    path(direct, "stroked", { opacity: 0.6 }), path(indirect, "stroked", { opacity: 0.6, "stroke-dasharray": "2 3" }), path(bars, "stroked", { "stroke-width": shift ? 5 : 8 }));
}

function drawWays(width) {
  if (settings.length < 2) return "";
  const followed = [...new Set(nodes(travellerMenus.map((menu) => characters[menu.value])))];
  const rows = placeRows(followed);
  const left = clamp(highest(rows.map((setting) => widthOf(setting.name))) + 20, width < NARROW ? 60 : 116, width < NARROW ? 96 : 170);
  const x = scaleOf(zoom, Math.round(left), width - 1);
  const levels = new Map(rows.map((setting, row) => [setting, 30 + PLACE_ROW * row]));
  const bottom = 22 + PLACE_ROW * rows.length;
  const parts = rows.map((setting) => {
    const y = levels.get(setting);
    return [svg("a", { href: toPlace(setting), "data-key": setting.id }, svg("title", null, setting.name),
      label(x.left - 10, y + 4, truncate(capitalise(setting.name), x.left - 16), "end", setting === selected.item?.setting && "strong")),
    path(`M${x.left} ${y}H${x.right}`, "grid", { opacity: 0.5 }),
    inView(setting.scenes, zoom).map((scene) => svg("a", { href: toScene(scene), tabindex: -1 }, svg("title", null, `Scene ${scene.index + 1}: ${setting.name}`),
      box(x(scene.start), y - 7, Math.max(x(scene.end) - x(scene.start), 1), 14, { class: ["episode-band", scene === selected.scene && "selected"] })))];
  });
  const colours = followed.map((who, n) => (n && who.colour === followed[0].colour ? "var(--ink)" : who.colour));
  const isPartial = settings.some((setting) => !levels.has(setting) && inView(setting.scenes, zoom).length);
  const key = legend([
    ...followed.map((who, n) => [(at, y) => box(at, y - 3, 14, 6, { class: "filled", style: `--colour: ${colours[n]}` }), 14, truncate(`${capitalise(who.name)} is there`, width - 24, 11)]),
    [(at, y) => box(at, y - 6, 14, 12, { class: "episode-band" }), 14, "a scene is set there"],
    ...(isPartial ? [[(at, y) => path(`M${at} ${y}h18`, "tick", { "stroke-dasharray": "2 3" }), 18, `by way of other places (${rows.length} of ${settings.length} are drawn)`]] : []),
  ], width, bottom + 4);
  return sheet(width, key.bottom, "ways between places", label(x.left - 10, 11, hasChapters ? "Chapter" : "Scene", "muted", "small", "end"), axis(x, 0, bottom), parts,
    followed.map((who, n) => wayLine(who, colours[n], x, levels, followed.length > 1 ? 6 * n - 3 : 0)), key.parts);
}

/** For a character's page: the places in the order told. */
function wayList(who) {
  const stays = staysOf(who.scenes);
  const longest = new Set(rankBy(stays, (stay) => lengthOf(stay.scenes)).slice(0, STOPS_LISTED));
  const stops = staysOf(stays.filter((stay) => longest.has(stay)).flatMap((stay) => stay.scenes));
  const stop = ({ setting, scenes: own }) => html("a", { href: toPlace(setting, setting.scenes.indexOf(own[0])) }, setting.name);
  const joined = (parts) => parts.map((part, n) => [n > 0 && " → ", part]);
  const isEarlier = (stay) => stay.scenes.every((scene) => scene.flashback);
  const way = joined(runsBy(stops, isEarlier).map((run) => (isEarlier(run[0]) ? ["(in flashback: ", joined(run.map(stop)), ")"] : joined(run.map(stop)))));
  return stops.length > 0 && [html("h4", { class: "label" }, stays.length > STOPS_LISTED ? "Places: the longest stays, as told" : "Places, as told"), html("p", { id: "way" }, way)];
}

const redrawWays = chart("ways", drawWays);
const travellerOptions = () => travellers.map((who) => html("option", { value: who.rank }, who.name));
byId("ways").hidden = settings.length < 2;
byId("more-places").hidden = settings.length <= PLACE_ROWS.few;
replace(byId("traveller"), travellerOptions());
replace(byId("companion"), html("option", { value: "" }, "nobody else"), travellerOptions());
byId("traveller").parentElement.hidden = !travellers.length;
for (const control of [morePlaces, ...travellerMenus]) control.addEventListener("change", redrawWays);
onSelection(() => {
  if (travellers.includes(selected.who)) byId("traveller").value = selected.who.rank;
});
