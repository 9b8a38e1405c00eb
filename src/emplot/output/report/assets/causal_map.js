// The main causes and effects as one figure. Its layout comes from causal_map.py.

const MAP_SHRINKS_TO = 0.85; // Smaller type is hard to read, so a narrower screen scrolls the figure at its full size.
const MAP_LEADING = 15;

/** The card's height was guessed from the number of letters, so wide ones may need smaller type. */
function mapText({ text, quoted }, width, height) {
  const closing = quoted ? text.at(-1) : "";
  const sizes = [12, 11].map((size) => ({ size, lines: wrapText(text, width, size), room: Math.floor((height - 6) / (size + 2)) }));
  const { size, lines, room } = sizes.find((each) => each.lines.length <= each.room) ?? sizes[1];
  const kept = lines.length <= room ? lines : [...lines.slice(0, room - 1), truncate(lines.slice(room - 1).join(" "), width - 6, size) + closing];
  return { size, lines: kept, leading: Math.min(MAP_LEADING, (height - 6) / kept.length) };
}

function mapCard([index, x, y, width, height], roles) {
  const [event, left] = [events[index], x - width / 2];
  const { size, lines, leading } = mapText(event, width - 31, height);
  const numbered = episodes.length > 1 && event.episode;
  return eventLink(event, roles, svg("title", null, event.text),
    box(left, y - height / 2, width, height, { class: "card", rx: 6 }),
    mark(event.stac, left + 13, numbered ? y - 5.5 : y, 0.85), event.decision && fork(left + width, y),
    numbered && label(left + 13, y + 11, String(event.episode.number), "small", "muted", "middle"),
    svg("g", { style: `font-size: ${size}px`, class: event.quoted && "quoted" }, paragraph(left + 26, y + 4 - (leading * (lines.length - 1)) / 2, lines, leading)));
}

function mapLine([from, to, indirect, [tip, start, ...curve]], roles) {
  const [cause, effect, last] = [events[from], events[to], curve.at(-1)];
  const angle = tenth((Math.atan2(tip[1] - last[1], tip[0] - last[0]) * 180) / Math.PI);
  const link = cause.outgoing.find((each) => each.effect === effect && isCausal(each)) ?? { cause, effect, kind: "indirect" };
  return lineOf({ d: `M${start}C${curve.join(" ")}`, tip, angle }, indirect ? "indirect" : "causal", stateOf([link], roles), 1, [link]);
}

function drawMap(room) {
  if (!book.map) return "";
  const { cards, lines } = book.map;
  const around = rolesAround(selectedOf("event"));
  const roles = cards.some(([index]) => around.has(events[index])) ? around : new Map();
  const width = Math.max(room, Math.ceil(book.map.width) + 16);
  const key = legend(nodes([
    stacEntries().map((entry) => ({ entry })),
    linkEntries(new Set(lines.map((line) => line[2] && "indirect"))),
    cards.some(([index]) => events[index].decision) && { entry: [(x, y) => fork(x + 7, y), 14, "a decision"] },
    cards.some(([index]) => events[index].turning) && { entry: [(x, y) => box(x, y - 5, 16, 10, { class: "ring", rx: 3 }), 16, "a turning point"] },
    episodes.length > 1 && { entry: [(x, y) => label(x, y + 4, "1", "small", "muted"), 5, "the episode’s number"] },
  ]).map(({ entry }) => entry), width, book.map.height + 14);
  const drawn = sheet(width, key.bottom, "the main causes and effects",
    svg("g", { transform: `translate(${tenth((width - book.map.width) / 2)} 4)` },
      lines.map((line) => mapLine(line, roles)), cards.map((card) => mapCard(card, roles))), key.parts);
  return fill(drawn, { style: `min-width: ${width * MAP_SHRINKS_TO > room ? width : 0}px` }, []);
}

byId("main-events").hidden = !book.map;
const redrawMap = chart("map", drawMap);
onSelection(redrawMap);
