// Where the causal graph's parts go: one row an event, in the order told or in story order, inside its episode's box.
// Folding an episode or hiding events moves rows up and never reorders them.

const CARD_GAP = 18;
const CARD_LEADING = 17;
const NOTE_LEADING = 14;
const EPISODE_GAP = 18;

/** The episodes, and a last group for any events outside them. */
function eventGroups() {
  const loose = events.filter((event) => !event.episode);
  return loose.length ? [...episodes, { title: episodes.length ? "Other events" : "Events", events: loose }] : episodes;
}

/** Story order breaks episodes up, so it gets stretches of its own, about as long as they are and named after their main event. */
function storyOrderGroups() {
  const [stretches, usual] = [[], events.length / toldGroups.length];
  for (const run of runsBy(inStoryOrder, (event) => event.episode)) {
    if (stretches.length && stretches.at(-1).length + run.length / 2 <= usual) stretches.at(-1).push(...run);
    else stretches.push(run);
  }
  return stretches.map((members, n) => {
    const main = eventsByImportance.find((event) => members.includes(event));
    const ranks = [...new Set([members[0], members.at(-1)].map((event) => event.storyRank + 1))].join("–");
    return { id: `story ${n + 1}`, events: members, title: `No. ${ranks}: ${main.text}` };
  });
}

function causalColumns(width) {
  const narrow = width < NARROW;
  const inner = narrow ? 40 : 84;
  const outer = narrow ? 44 : clamp(width - 680, 110, 280);
  const card = Math.min(width - inner - outer - 14, 560);
  return { narrow, inner, outer, cardLeft: inner, cardRight: inner + card, boxRight: inner + card + 12 };
}

/**
 * Boxes for the groups and rows for the events. `rowOf` gives every shown event a row: its own, or the heading of its
 * folded episode. A `pinned` event keeps its own row even there.
 */
function causalRows(groups, { shown, folded, pinned }, columns, top) {
  const [boxes, rows, rowOf] = [[], [], new Map()];
  let y = top;
  for (const group of groups) {
    const members = group.events.filter((event) => shown.has(event));
    if (!members.length) continue;
    const closed = folded.has(group);
    const open = closed ? members.filter((event) => pinned.has(event)) : members;
    const title = `${group.number ? `${group.number}.\u2002` : ""}${group.title}`;
    const lines = wrapText(title, columns.boxRight - (columns.narrow ? 44 : 170), 15, "serif");
    const heading = { top: y, height: 17 + 18 * lines.length, right: columns.boxRight, group, lines, members, closed };
    y += heading.height;
    if (closed) heading.order = rows.push(heading);
    for (const event of members) rowOf.set(event, heading);
    for (const event of open) {
      const room = columns.cardRight - columns.cardLeft - (columns.narrow ? 38 : 116);
      const source = event.flashback && storyGroups.includes(group) && nodes(["Told in a flashback", citation(event)]).join(" · ");
      const [text, notes] = [wrapText(event.text, room, 13), nodes([notesOn(event), source]).flatMap((each) => wrapText(each, room, 11))];
      const row = { top: y, height: 13 + CARD_LEADING * text.length + NOTE_LEADING * notes.length, right: columns.cardRight, group, lines: text, notes, event };
      row.order = rows.push(row);
      rowOf.set(event, row);
      y += row.height + CARD_GAP;
    }
    if (open.length) y -= CARD_GAP - 12;
    boxes.push({ heading, height: y - heading.top });
    y += EPISODE_GAP;
  }
  return { boxes, rows, rowOf, bottom: y - EPISODE_GAP };
}

/** For a shown event whose causes are all hidden, the nearest shown one that leads to it through them. */
function indirectCause(event, shown) {
  const queue = [event];
  const seen = new Set(queue);
  for (const effect of queue) {
    for (const { cause } of rankBy(effect.incoming.filter(isCausal), (link) => link.score ?? 1)) {
      if (shown.has(cause)) return effect === event ? null : { cause, effect: event, kind: "indirect" };
      if (!seen.has(cause)) queue.push(cause);
      seen.add(cause);
    }
  }
  return null;
}

/** The lines to draw between rows. Links that join the same two rows make one line, of the strongest kind among them. */
function causalLines(rowOf, shown, { possible, pruned }) {
  const indirect = nodes([[...shown].map((event) => indirectCause(event, shown))]);
  const ofKind = (kind) => book.links.filter((link) => link.kind === kind);
  const links = [...ofKind("causal"), ...indirect, ...(possible ? ofKind("possible") : []), ...ofKind("sequence"), ...(pruned ? book.pruned : [])];
  const drawable = links.filter(({ cause, effect }) => rowOf.has(cause) && rowOf.has(effect) && rowOf.get(cause) !== rowOf.get(effect));
  return [...groupBy(drawable, ({ cause, effect }) => `${rowOf.get(cause).order} ${rowOf.get(effect).order}`).values()].map((bundle) => {
    const [from, to, kind] = [rowOf.get(bundle[0].cause), rowOf.get(bundle[0].effect), bundle[0].kind ?? "pruned"];
    return { from, to, kind, links: bundle.filter((link) => link.kind === bundle[0].kind), branch: kind === "causal" && from.event?.decision };
  });
}

/** A line's path, and the tip and angle of its arrow. The further it reaches, the wider it swings, so that arcs nest. */
function routeOf({ from, to, branch }, columns, graphHeight) {
  const together = from.group === to.group && from.event && to.event;
  const neighbours = to.order === from.order + 1 && (together || (!from.event && !to.event));
  if (neighbours && !branch) {
    const [x, start] = [together ? columns.cardLeft + 16 : columns.boxRight / 2, from.top + from.height];
    return { d: `M${x} ${start + 1}V${to.top - 3}`, tip: [x, to.top], angle: 90, middle: [x, (start + to.top) / 2] };
  }
  const downwards = Math.sign(to.top - from.top);
  const [y1, y2] = [from.top + from.height / 2 + (branch && together ? 0 : 5 * downwards), to.top + to.height / 2 - 5 * downwards];
  const distance = Math.abs(y2 - y1);
  const [x1, x2, side] = together ? [columns.cardLeft, columns.cardLeft, -1] : [from.right, to.right, 1];
  const swing = together
    ? columns.cardLeft - 8 - (columns.inner - 14) * (1 - Math.exp(-distance / 260))
    : columns.boxRight + 8 + (columns.outer - 12) * Math.sqrt(distance / graphHeight);
  // A cubic curve gets three quarters of the way to its control points.
  const control = tenth((swing - (x1 + x2) / 8) / 0.75);
  return { d: `M${x1} ${y1}C${control} ${y1} ${control} ${y2} ${x2 + 5 * side} ${y2}`, tip: [x2, y2], angle: side > 0 ? 180 : 0, middle: [swing, (y1 + y2) / 2], far: !together };
}
