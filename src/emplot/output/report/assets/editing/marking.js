// Choosing a passage of the text for a correction: by dragging over its words, or by a click on its sentence.

const SENTENCE_REACH = 2000; // Letters on either side in which a sentence's ends are looked for.
const sentences = new Intl.Segmenter(document.querySelector("h1").lang, { granularity: "sentence" });
const toPassage = ({ start, end }) => address("passage", `${start}-${end}`);
let markedFrom = null; // Where a long passage begins, while its end is being chosen.

function sentenceAt(offset) {
  if (book.text == null) return { start: offset, end: offset + 1 };
  const from = Math.max(offset - SENTENCE_REACH, 0);
  // To the segmenter, a line break and the full stop of "Mr." would end a sentence.
  const around = book.text.slice(from, offset + SENTENCE_REACH).replace(/(?<=\S)\n(?=\S)|(?<=\b\p{Lu}\p{Ll}{0,2})\./gu, " ");
  const { index, segment } = sentences.segment(around).containing(offset - from);
  return { start: from + index, end: from + index + segment.trimEnd().length };
}

/** The offset of a point in the reader. One between two pieces counts as the start of the next. */
function offsetAt(node, offset) {
  const piece = node.nodeType === Node.TEXT_NODE && node.parentElement.closest("[data-start]");
  if (piece) return Number(piece.dataset.start) + offset;
  const point = new Range();
  point.setStart(node, offset);
  const next = [...reader.querySelectorAll("[data-start]")].find((each) => point.comparePoint(each, 0) >= 0);
  return next ? Number(next.dataset.start) : blocks[inPage.last].end;
}

function choosePassage(span) {
  const whole = markedFrom ? { start: Math.min(markedFrom.start, span.start), end: Math.max(markedFrom.end, span.end) } : span;
  const text = book.text.slice(whole.start, whole.end);
  stopExtending();
  if (!text.trim()) return;
  select(toPassage({ start: whole.end - text.trimStart().length, end: whole.start + text.trimEnd().length }), reader);
  // The pieces are cut anew, so that just these words are marked.
  const top = reader.scrollTop;
  replace(reader, blocks.slice(inPage.first, inPage.last + 1).map(blockOf));
  reader.scrollTop = top;
  markSelection();
}

function stopExtending() {
  markedFrom = null;
  setAlert("extending");
}

const sentenceTool = (span) => book.text != null && button("Tools for its sentence", () => choosePassage(sentenceAt(span.start)), { title: "Make it an event, begin a scene there, and more" });

const extendTool = (span) => book.text != null && button("Mark a longer passage", () => {
  markedFrom = span;
  setAlert("extending", "Click the sentence in the text where the passage ends. ", button("Cancel", stopExtending));
}, { title: "For a long tale or flashback" });

function chooseDragged() {
  const dragged = getSelection();
  const range = !dragged.isCollapsed && dragged.getRangeAt(0);
  if (!range || !reader.contains(range.commonAncestorContainer)) return false;
  choosePassage({ start: offsetAt(range.startContainer, range.startOffset), end: offsetAt(range.endContainer, range.endOffset) });
  const pieces = reader.querySelectorAll(".selected");
  if (pieces.length) dragged.setBaseAndExtent(pieces[0], 0, pieces[pieces.length - 1], 1); // They can still be copied.
  return true;
}

reader.addEventListener("click", (event) => {
  const piece = event.target.closest("[data-start]");
  const isPlain = piece && (markedFrom || !piece.matches("a"));
  if (!chooseDragged()) {
    if (!isPlain) return;
    const caret = document.caretPositionFromPoint?.(event.clientX, event.clientY);
    choosePassage(sentenceAt(Math.min(caret?.offsetNode.parentElement === piece ? offsetAt(caret.offsetNode, caret.offset) : Number(piece.dataset.start), book.length - 1)));
  }
  event.preventDefault();
  event.stopPropagation();
});
// A drag may end outside the text, and a finger or the keyboard marks words without a click.
reader.addEventListener("mousedown", () => addEventListener("mouseup", ({ target }) => reader.contains(target) || setTimeout(chooseDragged), { once: true }));
reader.addEventListener("touchend", () => setTimeout(chooseDragged));
reader.addEventListener("keyup", ({ key }) => key === "Shift" && chooseDragged());
