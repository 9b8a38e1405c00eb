// Two books: their distance on the corpus's scale, why they are alike, and the scenes that align.

const chosenPair = () => pairOf(state.first, state.second);

function describeDistance() {
  const [pair, { scale }] = [chosenPair(), data];
  if (state.first === state.second) return replace(byId("distance"), "Choose two different books.");
  if (!pair) return replace(byId("distance"), "In a corpus this large, the report gives the distance and the reasons only for a book’s nearest five. The command emplot compare has every distance.");
  const among = scale && `the ${formatCount(scale.pairs, "pair")} of ${scale.books < books.length ? `a sample of ${scale.books} books` : "books"} in this corpus`;
  replace(byId("distance"), html("strong", null, `Distance by ${data.by}: `, html("output", null, pair.distance)), ". ",
    scale && `${pair.farther ? `That is nearer than ${pair.farther}% of` : "That is among the farthest of"} ${among}. Those run from ${scale.least} to ${scale.most}, and half are under ${scale.median}. `,
    "A distance of 0 means no difference. Distances hold within this corpus only.");
}

function drawDistances(width) {
  if (!data.scale) return "There are too few books to say what distance is usual.";
  const [{ counts, edges }, pair, top, bottom] = [data.scale, chosenPair(), 24, 110];
  const value = pair ? Number(pair.distance) : edges[0];
  const x = linear(Math.min(edges[0], value), Math.max(edges.at(-1), value), 44, width - 20);
  const [most, scale] = [highest(counts), numberAxis(x, top, bottom, `distance by ${data.by}`)];
  const notes = caption([pair && `The line is ${state.first.title} against ${state.second.title}.`], width, scale.bottom, "muted");
  return sheet(width, notes.bottom, "The distances of all pairs", scale.parts,
    label(0, top + 8, String(most), "muted", "small"), label(0, top + 22, most === 1 ? "pair" : "pairs", "muted", "small"), label(0, bottom, "0", "muted", "small"),
    counts.map((count, n) => box(x(edges[n]), bottom - ((bottom - top) * count) / most, x(edges[n + 1]) - x(edges[n]) - 1, ((bottom - top) * count) / most, { class: "bin" })),
    pair && [path(`M${x(value)} ${top - 6}V${bottom}`, "measure here"), label(x(value), top - 11, pair.distance, "strong", "middle")], notes.parts);
}

function showFeature(feature) {
  go({ feature });
  byId("arcs-chart").scrollIntoView({ block: "nearest" });
}

function describeReasons() {
  const pair = chosenPair();
  if (!pair) return replace(byId("reasons"));
  const toArc = (feature) => html("button", { type: "button", class: "plain link", title: data.meanings[feature], onclick: () => showFeature(feature) }, feature);
  const more = (entry, side) => pair.more[side].length > 0 && html("li", null, `${entry.title} has more: `, pair.more[side].map((feature, n) => [n > 0 && ", ", toArc(feature)]));
  replace(byId("reasons"),
    html("h4", { class: "label" }, data.by === "plot" ? "Alike" : "Alike in their arcs"),
    pair.alike.length
      ? [html("ul", { id: "alike" }, pair.alike.map(([feature, shown]) => html("li", null, html("span", null, toArc(feature), ` (${shown})`), " ", html("span", { class: "note" }, data.meanings[feature])))),
        note("“High in both” is more than is usual in this corpus. “Same course” is rising and falling together, once the books are aligned.")]
      : html("p", null, "Nothing stands out in both."),
    pair.more.flat().length > 0 && [html("h4", { class: "label" }, "Different"), html("ul", { id: "unlike" }, [state.first, state.second].map(more))]);
}

function describeAlignedScenes() {
  const { first, second } = state;
  const scenesOf = (own, other) => own.neighbours.find(({ index }) => index === other.index)?.scenes;
  const pairs = scenesOf(first, second) ?? scenesOf(second, first)?.map(([shared, own, other]) => [shared, other, own]);
  const quotation = (entry, { scene, chapter, opening, address }, side) => html("blockquote", { class: side },
    opening && html("p", null, opening),
    html("cite", null, `${nodes([entry.title, chapter]).join(", ")}, `, entry.link ? html("a", { href: entry.link + address, "data-report": "" }, `scene ${scene + 1}`) : `scene ${scene + 1}`));
  const isGiven = first !== second && first.neighbours.some(({ scenes }) => scenes.length);
  if (!pairs) return replace(byId("aligned"), isGiven && note("The scenes that align are given for a book’s five nearest."));
  replace(byId("aligned"), pairs.length > 0 && [
    html("h3", null, "Scenes that align"),
    html("p", { class: "lead" }, "These scenes lie at about the same point of their books, and the same features stand out in them. Each is shown by its first words."),
    html("div", { class: "cards" }, pairs.map(([shared, own, other]) =>
      html("div", { class: "card" }, html("strong", null, `Both high in ${formatList(shared)}`), quotation(first, own, "first"), quotation(second, other, "second")))),
  ]);
}

for (const act of [describeDistance, chart("distances", drawDistances), describeReasons, describeAlignedScenes]) watch(["first", "second"], act);
