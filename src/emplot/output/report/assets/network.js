// The character network, scene by scene. Positions come from network_layout.py and never change.

const PLAY_TIME = 20_000; // Milliseconds for a whole novel.
const networkCast = characters.filter((who) => who.position);
const undrawn = characters.filter((who) => !who.position);
const sceneSlider = byId("network-scene");
const sceneOnly = byId("scene-only");

const allTies = tiesIn(scenes, networkCast);
const strongestTie = highest(allTies.map((tie) => tie.count), 1);

/** Position each name on the first free side of its circle, the most central character first. A name with no room is only a tooltip. */
function positionNames(spots, width, size) {
  const taken = [...spots.values()].map(({ x, y, r }) => ({ left: x - r, right: x + r, top: y - r, bottom: y + r }));
  const positions = new Map();
  for (const [who, { x, y, r }] of spots) {
    const text = truncate(capitalise(who.name), width < NARROW ? 96 : 170, size);
    const half = widthOf(text, size) / 2 + 2;
    const sides = [[x, y + r + 8], [x, y - r - 8], [x + r + half + 2, y], [x - r - half - 2, y]];
    const free = sides.map(([centre, level]) => [clamp(centre, half, width - half), level])
      .map(([centre, level]) => ({ text, centre, level, left: centre - half, right: centre + half, top: level - 6.5, bottom: level + 6.5 }))
      .find((a) => isClear(a, taken));
    if (free) taken.push(positions.set(who, free).get(who));
  }
  return { names: positions, taken };
}

function leftOutInWords() {
  const [minor, offStage] = [presentCharacters.length - networkCast.length, characters.length - presentCharacters.length];
  const reasons = nodes([minor > 0 && `the ${minor} least central`, offStage > 0 && `${offStage} who ${offStage === 1 ? "is" : "are"} present in no scene`]);
  return `It shows ${networkCast.length} of the ${characters.length} characters, and leaves out ${reasons.join(" and ")}.`;
}

function drawNetwork(width) {
  if (!networkCast.length) return "No character is present in any scene.";
  const scene = scenes[sceneSlider.value]; // The slider's last stop is the whole book.
  const sceneLabel = scene ? `${sceneOnly.checked ? "Scene" : "Up to scene"} ${scene.index + 1}` : "The whole book";
  byId("network-scene-label").value = sceneLabel;
  sceneSlider.setAttribute("aria-valuetext", sceneLabel);
  sceneOnly.disabled = !scene;

  const narrow = width < NARROW;
  const height = networkCast.length < 3 ? 130 : Math.min(200 + 16 * networkCast.length, 560);
  const side = Math.max(narrow ? 30 : 70, (width - Math.max(1.9 * height, 560)) / 2);
  const most = highest(networkCast.map((who) => who.centrality)) || 1;
  const spots = new Map(networkCast.map((who) => [who, {
    x: tenth(side + who.position[0] * (width - 2 * side)), y: tenth(36 + who.position[1] * (height - 76)),
    r: tenth((narrow ? 0.7 : 1) * (3.5 + 14 * (who.centrality / most) ** 1.4)),
  }]));
  const counting = !scene ? scenes : sceneOnly.checked ? [scene] : scenes.slice(0, scene.index + 1);
  const met = new Set(counting.flatMap((each) => each.present));
  const here = new Set(scene?.present);
  const focus = !scene && spots.has(selected.who) && selected.who;

  const lines = (scene ? tiesIn(counting, networkCast) : allTies).sort((p, q) => p.count - q.count).map(({ a, b, count }) => {
    const [from, to, share] = [spots.get(a), spots.get(b), count / strongestTie];
    const lit = scene ? here.has(a) && here.has(b) : a === focus || b === focus;
    const opacity = lit ? 0.4 + 0.3 * share : (scene || focus ? 0.5 : 1) * (clamp(12 / allTies.length, 0.1, 0.3) + 0.45 * share ** 0.7);
    const line = `M${from.x} ${from.y}L${to.x} ${to.y}`;
    return svg("a", { href: toPair(a, b), tabindex: -1 }, svg("title", null, `${a.name} and ${b.name}: ${formatCount(count, "scene")}`),
      path(line, "target wide"), path(line, ["tie", lit && "lit"], { "stroke-width": tenth(0.5 + 5 * share ** 0.75), opacity: opacity.toFixed(2) }));
  });
  const { names, taken } = positionNames(spots, width, narrow ? 11 : 12);
  const holding = scene ? inView(relations, scene).filter(({ a, b }) => met.has(a) && met.has(b)) : relations;
  const named = namedEdges(holding, spots, taken, focus);
  const circles = networkCast.map((who) => {
    const [{ x, y, r }, name] = [spots.get(who), names.get(who)];
    return svg("a", { href: toCharacter(who), style: colourStyle(who), "data-key": who.id }, svg("title", null, who.name),
      svg("circle", { cx: x, cy: y, r, class: met.has(who) ? "filled outlined" : "absent" }),
      (here.has(who) || who === focus) && svg("circle", { cx: x, cy: y, r: r + 2, class: "ring" }),
      name && met.has(who) && label(name.centre, name.level + 4, name.text, "middle", "halo", narrow && "small", scene && !here.has(who) && "muted"));
  });
  const caption = wrapText(nodes([
    "A thicker line means more scenes together, and a larger circle a more central character.",
    relations.length > 0 && "A blue line is a relation, dashed if the two share no scene; point at it if its name has no room. emplot misses many relations.",
    scene && `A ring marks who is present in scene ${scene.index + 1}${citation(scene) && ` (${citation(scene)})`}.`,
    undrawn.length > 0 && leftOutInWords(),
  ]).join(" "), width, 11);
  const captionRoom = 14 * Math.max(caption.length, (narrow ? 4 : 2) + (relations.length > 0) * (narrow ? 3 : 1) + (undrawn.length > 0) * (narrow ? 2 : 1)); // Constant, so that the page stays still while playing.
  return sheet(width, height + captionRoom + 4, `who meets whom (${sceneLabel.toLowerCase()})`, lines, named, circles, paragraph(0, height + 11, caption, 14, "muted", "small"));
}

const redrawNetwork = chart("network", drawNetwork);
fillList("undrawn-list", "Characters who are not drawn", undrawn.map((who) => (
  listEntry(toCharacter(who), capitalise(who.name), who.scenes.length ? `in ${formatCount(who.scenes.length, "scene")}` : "present in no scene", formatCount(who.mentions.length, "mention"))
)));
let playing = null;

function stopPlaying() {
  clearInterval(playing);
  playing = null;
  byId("play").textContent = "Play";
}

function play() {
  const pause = clamp(PLAY_TIME / scenes.length, 120, 900);
  const stride = Math.ceil((scenes.length * pause) / PLAY_TIME - 0.01);
  if (sceneSlider.valueAsNumber === scenes.length) sceneSlider.value = 0;
  redrawNetwork();
  byId("play").textContent = "Pause";
  playing = setInterval(() => {
    sceneSlider.valueAsNumber += stride;
    if (sceneSlider.valueAsNumber === scenes.length) stopPlaying();
    redrawNetwork();
  }, pause);
}

sceneSlider.max = scenes.length;
sceneSlider.value = scenes.length;
byId("play").parentElement.hidden = !networkCast.length;
for (const control of [byId("play"), sceneSlider.parentElement, sceneOnly.parentElement]) control.hidden = scenes.length < 2;
byId("play").addEventListener("click", () => (playing ? stopPlaying() : play()));
sceneSlider.addEventListener("input", () => {
  stopPlaying();
  redrawNetwork();
});
sceneSlider.addEventListener("change", () => {
  const scene = scenes[sceneSlider.value];
  if (scene || selectedOf("scene")) select(scene ? toScene(scene) : "#", sceneSlider, { replaceHistory: true, quiet: true });
});
sceneOnly.addEventListener("change", redrawNetwork);
onSelection(() => {
  if (!playing) sceneSlider.value = selectedOf("scene")?.index ?? (selected.kind === "character" ? sceneSlider.value : scenes.length);
  redrawNetwork();
});
