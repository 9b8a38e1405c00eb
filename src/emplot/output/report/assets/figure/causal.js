// The causal graph as a figure: an event a row, in the order told, with the links as arcs beside them.

const MOST_EVENTS = 24; // By default. With more, the arcs can no longer be followed.
const EVENTS_AN_EPISODE = 3; // With fewer on average, episode headings would take as much room as the events.
const LINK_LOOKS = {
  causal: { text: "causes" },
  indirect: { text: "causes by way of events left out", dashes: [0.7, 0.25] },
  possible: { text: "possibly: a weaker link, not claimed", dashes: [0.2, 0.25], isFaint: true },
  sequence: { text: "only comes next", dashes: [0.08, 0.3], isFaint: true, isHeadless: true },
};

/** The turning points, then the most important event of each stretch, then the second of each, as in leading.py. */
function spreadRanking(candidates, stretches) {
  const turns = groupBy(rankBy(candidates, (event) => event.turning + event.importance), (event) => Math.floor((candidates.indexOf(event) * stretches) / candidates.length));
  const turnOf = new Map([...turns.values()].flatMap((own) => own.map((event, turn) => [event, event.turning ? -1 : turn])));
  return rankBy(candidates, (event) => event.importance - 2 * turnOf.get(event));
}

/** Choose up to `count` events, linked ones first. An event with no link to those chosen brings along its best-scoring neighbour. */
function leadingEvents(candidates, count, isDrawn) {
  const linksOf = (event) => [...event.incoming, ...event.outgoing].filter((link) => isDrawn(link) && candidates.includes(link.cause) && candidates.includes(link.effect));
  const [linked, loose] = [true, false].map((wanted) => candidates.filter((event) => linksOf(event).length > 0 === wanted));
  const kept = new Set();
  for (const event of [linked, loose].flatMap((some) => spreadRanking(some, Math.max(Math.floor(count / 3), 1)))) {
    const others = rankBy(linksOf(event), (link) => link.score ?? 1).map((link) => (link.cause === event ? link.effect : link.cause));
    const joining = new Set(nodes([event, !others.some((other) => kept.has(other)) && others[0]]).filter((each) => !kept.has(each)));
    if (kept.size + joining.size <= count) for (const each of joining) kept.add(each);
  }
  return kept.size ? kept : new Set(spreadRanking(candidates, 1).slice(0, count));
}

function causalPlans(choice, view) {
  const candidates = view === wholeBook ? events : events.filter((event) => event.start != null && inView([event], view).length);
  const most = Math.min(choice.top ?? MOST_EVENTS, candidates.length);
  const counts = choice.top || most < 3 ? [most] : Array.from({ length: most - 1 }, (_, n) => most - n);
  const isDrawn = (link) => isCausal(link) || (choice.possible && isPossible(link));
  return counts.map((count) => ({ shown: leadingEvents(candidates, count, isDrawn), total: candidates.length, possible: choice.possible }));
}

function stacMark(paper, stac, x, y) {
  return path(MARKS[stac], null, { fill: INKS[stac], transform: `translate(${tenth(x)} ${tenth(y)}) scale(${(paper.em / 13).toFixed(2)})` });
}

function linkArrow(paper, kind, d, tip) {
  const { dashes, isFaint, isHeadless } = LINK_LOOKS[kind];
  const ink = isFaint ? INKS.minor : INKS.ink;
  return svg("g", { "data-link": kind }, paper.line(d, ink, 0.08, { dashes }), !isHeadless && paper.arrowhead(...tip, ink));
}

const cardLook = (paper, { stac, turning, inferred }) => ({
  rx: tenth(0.3 * paper.em), fill: stac ? tintOf(INKS[stac], 0.11) : INKS.paper, stroke: turning ? INKS.ink : tintOf(INKS[stac], 0.6),
  "stroke-width": ((turning ? 0.14 : 0.06) * paper.em).toFixed(2), "stroke-dasharray": inferred && `${tenth(0.5 * paper.em)} ${tenth(0.3 * paper.em)}`,
});

function figureCard(paper, event, left, top, tagWidth) {
  const [textLeft, pad] = [left + 1.6 * paper.em, 0.2 * paper.em];
  const width = paper.right - textLeft - tagWidth - 0.4 * paper.em;
  const blocks = [paper.block(event.text, width), ...notesOn(event).map((text) => paper.block(text, width, { ink: INKS.muted }))];
  const height = Math.max(sum(blocks.map((words) => words.height)), paper.leading) + 2 * pad;
  const parts = svg("g", { "data-event": event.id }, box(left, top, paper.right - left, height, cardLook(paper, event)),
    stacMark(paper, event.stac, left + 0.85 * paper.em, top + pad + paper.leading / 2),
    blocks.map((words, n) => words.at(textLeft, top + pad + sum(blocks.slice(0, n).map((above) => above.height)))),
    paper.block(chapterTag(event), Infinity, { ink: INKS.muted, anchor: "end" }).at(paper.right - 0.4 * paper.em, top + pad));
  return { parts, top, height };
}

function chapterTag(event) {
  const title = hasChapters && event.start != null && shortTitle(lastAt(event.start, book.chapters)?.title ?? "");
  return title && isNumeral(title) ? title : "";
}

function causalAt(paper, { shown, total, possible }, top, gap) {
  const rows = events.filter((event) => shown.has(event));
  const indirect = nodes([rows.map((event) => indirectCause(event, shown))]);
  const links = [...book.links.filter((link) => shown.has(link.cause) && shown.has(link.effect) && (possible || !isPossible(link))), ...indirect];
  const runs = runsBy(rows, (event) => event.episode);
  const isHeaded = episodes.length > 1 && rows.length >= EVENTS_AN_EPISODE * runs.length;
  const reachOf = ({ cause, effect }) => rows.indexOf(effect) - rows.indexOf(cause);
  // A step from one card to the next is too short to show dashes, so a dashed arrow always takes an arc.
  const isStep = (link) => reachOf(link) === 1 && (isCausal(link) || link.kind === "sequence") && !(isHeaded && link.cause.episode !== link.effect.episode);
  const reaches = [...new Set(links.filter((link) => !isStep(link)).map((link) => Math.abs(reachOf(link))))].sort((a, b) => a - b);
  const swing = reaches.length ? Math.min((1.6 + 0.8 * reaches.length) * paper.em, 0.2 * paper.inner) : 0;
  const left = paper.left + swing;
  const tagWidth = highest(rows.map((event) => chapterTag(event) && paper.widthOf(chapterTag(event)) + 0.5 * paper.em), 0);
  const [cards, parts] = [new Map(), []];
  let y = top;
  for (const run of runs) {
    const { episode } = run[0];
    if (isHeaded && episode) {
      const isRepeated = rows.some((event) => event.text.replace(/\.$/, "") === episode.title.replace(/\.$/, ""));
      const heading = paper.block(isRepeated ? `Episode ${episode.number}` : `${episode.number}. ${episode.title}`, paper.right - left, { bold: true });
      parts.push(heading.at(left, y));
      y += heading.height + 0.2 * paper.em;
    }
    for (const event of run) {
      cards.set(event, figureCard(paper, event, left, y, tagWidth));
      y += cards.get(event).height + gap * paper.em;
    }
  }
  const arrows = links.map((link) => {
    const [from, to] = [cards.get(link.cause), cards.get(link.effect)];
    const x = tenth(left + 0.85 * paper.em);
    if (isStep(link)) return linkArrow(paper, link.kind, `M${x} ${tenth(from.top + from.height)}V${tenth(to.top - 0.2 * paper.em)}`, [x, to.top, 0, 1]);
    // A link leaves a card below its middle and arrives above it. The further it reaches, the wider it swings, so that arcs nest.
    const [start, end] = [from.top + from.height / 2 + 0.3 * paper.em, to.top + to.height / 2 - 0.3 * paper.em].map(tenth);
    const out = 1.5 * paper.em + ((swing - 1.6 * paper.em) * (reaches.indexOf(Math.abs(reachOf(link))) + 1)) / reaches.length;
    const control = tenth(left - (out - 0.1 * paper.em) / 0.75); // A cubic curve gets three quarters of the way to its control points.
    return linkArrow(paper, link.kind, `M${tenth(left)} ${start}C${control} ${start} ${control} ${end} ${tenth(left - 0.4 * paper.em)} ${end}`, [left, end, 1, 0]);
  });
  const entries = [
    Object.keys(MARKS).filter((stac) => rows.some((event) => event.stac === stac)).map((stac) => ({ text: stac, draw: (x, level) => stacMark(paper, stac, x + paper.em, level) })),
    rows.some((event) => event.turning) && { text: "turning point", draw: (x, level) => box(x + 0.2 * paper.em, level - 0.4 * paper.em, 1.4 * paper.em, 0.8 * paper.em, cardLook(paper, { turning: true })) },
    Object.keys(LINK_LOOKS).filter((kind) => links.some((link) => link.kind === kind)).map((kind) => ({
      text: LINK_LOOKS[kind].text, draw: (x, level) => linkArrow(paper, kind, `M${tenth(x)} ${tenth(level)}h${tenth(1.4 * paper.em)}`, [x + 1.7 * paper.em, level, 1, 0]),
    })),
  ];
  const notes = [`${rows.length < total ? `${rows.length} of ${total} events` : "The events"}, in the order told${tagWidth ? ", with their chapters on the right" : ""}.`,
    !links.some((link) => isCausal(link) || link.kind === "indirect") && "emplot claims no cause among them.",
    rows.some((event) => event.quoted) && glossary.graph.quoted, rows.some((event) => event.inferred) && glossary.graph.inferred];
  return { parts: [parts, [...cards.values()].map((card) => card.parts), arrows], bottom: y - gap * paper.em, entries, notes };
}

function causalFigure(paper, plan, top, room) {
  if (!plan.shown.size) return null;
  const [least, usual, most] = [0.8, 1, 2.5]; // Ems between two cards. An arrow needs the least.
  if (room == null) return causalAt(paper, plan, top, usual);
  const tight = causalAt(paper, plan, top, least);
  const spare = (room - (tight.bottom - top)) / paper.em / Math.max(plan.shown.size - 1, 1);
  return spare > 0 ? causalAt(paper, plan, top, Math.min(least + spare, most)) : tight;
}
