// The text beside the charts. Only the scenes near the selection are in the page; more are added on scrolling.

const reader = byId("reader");
const blocks = scenes.length ? scenes : [{ ...wholeBook, index: 0 }];
const NEAR_EDGE = 600; // Pixels from either end at which another scene is added.
const HARD_WRAP = 100; // No line of a hard-wrapped text is longer.
const HEADING_LENGTH = 120;
const chapterStarts = new Set(book.chapters.map((chapter) => chapter.start));
let inPage = null; // The first and last block.

/** The annotated spans in a block, innermost last, so that a click on a name inside an event selects the name. */
function layersOf(block) {
  const shortestLast = (spans) => rankBy(within(block, spans), (span) => span.end - span.start);
  return { speech: within(block, speeches), action: shortestLast(actions), event: shortestLast(toldEvents), mention: shortestLast(mentions) };
}

function piece(start, end, { speech, action, event, mention }) {
  const href = mention ? toMention(mention) : event ? toEvent(event) : action && toAction(action);
  const title = nodes([mention?.who.name, event && (event.quoted ? "A quoted event" : event.text), !event && action && tripleOf(action), speech && `Spoken by ${speech.who.name}`]).join("\n");
  return html(href ? "a" : "span", {
    href, title: title || null, "data-start": start, draggable: href && "false",
    tabindex: href && -1, // A tab stop at every pronoun would trap the keyboard; a scene's details list the same links.
    class: [event && ["event", event.stac, event.inferred && "inferred"], mention && !mention.pronoun && "named"], style: mention && `--who: ${mention.who.colour}`,
  }, book.text.slice(start, end));
}

function paragraphOf(span, layers) {
  const over = Object.entries(layers).map(([name, spans]) => [name, inView(spans, span)]);
  const pages = new Map(within(span, book.pages).map((page) => [page.start, page]));
  const edges = [span, selected.span ?? span, ...over.flatMap(([, spans]) => spans)].flatMap(({ start, end }) => [start, end]);
  const cuts = [...new Set([...edges, ...pages.keys()].map((cut) => clamp(cut, span.start, span.end)))].sort((a, b) => a - b);
  const pieces = cuts.slice(0, -1).map((start, n) => [
    pages.has(start) && html("span", { class: "page", "data-label": pages.get(start).label }),
    piece(start, cuts[n + 1], Object.fromEntries(over.map(([name, spans]) => [name, spans.findLast((each) => each.start <= start && start < each.end)]))),
  ]);
  const lines = book.text.slice(span.start, span.end).split("\n");
  const heading = chapterStarts.has(span.start) && span.end - span.start < HEADING_LENGTH;
  return html("p", { class: [heading && "heading", lines.some((line) => line.length > HARD_WRAP) && "lines"] }, pieces);
}

function blockOf(block) {
  const [layers, paragraphs] = [layersOf(block), []];
  let start = block.start;
  // The captured paragraph breaks have the odd indices.
  book.text.slice(block.start, block.end).split(/(\n\s*\n)/).forEach((part, n) => {
    if (n % 2 === 0 && part.trim()) paragraphs.push({ start: start + part.length - part.trimStart().length, end: start + part.trimEnd().length });
    start += part.length;
  });
  const heading = nodes([`Scene ${block.index + 1}`, citation(block), block.setting?.name, block.flashback && "flashback"]).join(" · ");
  return html("section", null, scenes.length > 0 && html("header", { lang: "en" }, html("a", { href: toScene(block) }, heading)),
    paragraphs.map((span) => paragraphOf(span, layers)));
}

function extendReader() {
  if (!inPage || !reader.clientHeight) return;
  while (inPage.first > 0 && reader.scrollTop < NEAR_EDGE) {
    const [height, top] = [reader.scrollHeight, reader.scrollTop];
    reader.prepend(blockOf(blocks[--inPage.first]));
    reader.scrollTop = top + reader.scrollHeight - height;
  }
  while (inPage.last < blocks.length - 1 && reader.scrollHeight - reader.scrollTop - reader.clientHeight < NEAR_EDGE) {
    reader.append(blockOf(blocks[++inPage.last]));
  }
}

/** Mark the selected words, and give the first of them. A scene or an episode is too long to mark, and of a telling or a flashback only the first paragraph is marked. */
function markSelection() {
  const { span } = selected;
  const pieces = [...reader.querySelectorAll("[data-start]")];
  const inside = new Set(span && pieces.filter((each) => each.dataset.start >= span.start && each.dataset.start < span.end));
  const long = ["scene", "episode", "together", "place"].includes(selected.kind);
  const [first] = inside;
  const marks = (each) => !long && inside.has(each) && (!["telling", "flashback"].includes(selected.kind) || each.parentElement === first.parentElement);
  for (const each of pieces) each.classList.toggle("selected", marks(each));
  return first;
}

function showPassage(from = {}) {
  if (book.text == null) return;
  if (inPage && (from.reader || !selected.span)) {
    // The details above have changed their height, and may now cover the words that were clicked.
    const first = markSelection();
    if (selected.kind !== "scene") first?.scrollIntoView({ block: "nearest" });
    return;
  }
  const index = selected.scene?.index ?? 0;
  inPage = { first: index, last: index };
  replace(reader, blockOf(blocks[index]));
  const first = markSelection();
  const scroll = () => {
    const atTop = !first || selected.span === selected.scene;
    reader.scrollTop = atTop ? reader.children[index - inPage.first].offsetTop : first.offsetTop - Math.min(reader.clientHeight / 3, 110);
  };
  for (const step of [scroll, extendReader, scroll, extendReader]) step();
}

document.body.classList.toggle("redacted", book.text == null);
reader.addEventListener("scroll", extendReader, { passive: true });
// Most words here are links, and marking cannot begin on a link or on what takes the focus.
reader.addEventListener("mousedown", ({ target, button }) => {
  const href = button === 0 && target.matches("p a") && target.getAttribute("href");
  if (!href) return;
  for (const name of ["href", "tabindex"]) target.removeAttribute(name);
  addEventListener("mouseup", () => fill(target, { href, tabindex: -1 }, []), { once: true });
});
