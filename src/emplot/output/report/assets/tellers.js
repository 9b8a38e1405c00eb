// Who tells each stretch of the book: the band on the storyline, and the words for it.

const TELLER_ROW = 18;
const THINNEST_TELLING = 2; // Pixels, so that a short letter in a long book still shows.
const SHORTEST_NAME = 44; // Pixels. A name that would be cut shorter is left out.
const tellingLevels = [...new Set(tellings.map((telling) => telling.level))].sort((a, b) => a - b);

const kindOfTelling = (telling) => (telling.level === 1 ? "The book’s own narration" : "A tale, letter or diary");
const toldBy = (telling) => `Told by ${telling.name}`;
const liesInside = (inner, outer) => inner.level === outer.level + 1 && outer.start <= inner.start && inner.start < outer.end;

function shareOfBook(spans) {
  const percent = (100 * sum(spans.map((span) => span.end - span.start))) / book.length;
  return percent >= 100 ? "the whole book" : percent < 1 ? "under 1% of the book" : `${Math.min(Math.round(percent), 99)}% of the book`;
}

/** "Narrates 40% of the book. Tells 2 tales, letters or diaries (5% of the book)." */
function whatTheyTell(who) {
  const [own, inner] = [who.tellings.filter((telling) => telling.level === 1), who.tellings.filter((telling) => telling.level > 1)];
  return nodes([
    own.length > 0 && `Narrates ${shareOfBook(own)}.`,
    inner.length > 0 && `Tells ${formatCount(inner.length, "tale, letter or diary", "tales, letters or diaries")} (${shareOfBook(inner)}).`,
  ]).join(" ");
}

/** The arrow keys go from telling to telling, so that a novel in letters is one stop for the Tab key. */
function stepThroughTellings(event, telling) {
  const next = itemForKey(event, telling.index, tellings);
  if (!next) return;
  select(toTelling(next), event.currentTarget, { replaceHistory: true });
  byKey(byId("storyline-chart"), `telling ${next.index + 1}`)?.focus({ preventScroll: true });
}

function tellingBar(telling, x, y, isTabStop) {
  const width = Math.max(x(telling.end) - x(telling.start) - 1.5, THINNEST_TELLING);
  const [left, room, name] = [Math.min(x(telling.start), x.right - width), width - 6, capitalise(telling.name)];
  const chosen = telling === selectedOf("telling");
  const attributes = {
    href: toTelling(telling), "data-key": `telling ${telling.index + 1}`, tabindex: isTabStop ? 0 : -1,
    class: ["telling", !telling.teller && "nobody", chosen && "selected"], style: telling.teller && colourStyle(telling.teller),
    onkeydown: (event) => stepThroughTellings(event, telling),
  };
  return svg("a", attributes, svg("title", null, nodes([toldBy(telling), kindOfTelling(telling), citation(telling)]).join("\n")),
    box(left, y, width, TELLER_ROW - 3, { rx: 2 }),
    room >= Math.min(widthOf(name, 11), SHORTEST_NAME) && label(left + width / 2, y + 11.5, truncate(name, room, 11), "small", "middle"));
}

/** A row for each level, so that an inner telling hangs under the one that holds it. */
function tellerBand(x, top) {
  const visible = inView(tellings, x.view);
  const tabStop = visible.find((telling) => telling === selectedOf("telling")) ?? visible[0];
  const rowOf = (level) => top + TELLER_ROW * tellingLevels.indexOf(level);
  const parts = tellings.length > 0 && svg("g", { role: "group", "aria-label": "Tellers" },
    tellingLevels.map((level) => label(x.left - 10, rowOf(level) + 11.5, level === 1 ? "Teller" : `Level ${level}`, "muted", "small", "end")),
    visible.map((telling) => tellingBar(telling, x, rowOf(telling.level), telling === tabStop)));
  return { parts, bottom: top + TELLER_ROW * tellingLevels.length };
}
