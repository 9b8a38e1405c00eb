"""Removes the notes in HTML that only a link from their mark identifies, also across the files of an EPUB."""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import islice

from emplot.reading.formats.markup import Element, anchor_of, attribute, find, find_all, name_of, text_of

LONGEST_MARK = 16  # Characters, as in "[Footnote 123]".
MOST_PARAGRAPHS = 12  # Of one note. What a link leads to and has more is a section of the book.

_MARK = re.compile(r"[\[({]?(?:\d{1,4}|[*†‡§]{1,3})[\])}]?\.?")
_LETTERED_MARK = re.compile(r"[\[({]?(?:[A-Za-z]|[ivxlc]{1,7}|[^\W\d]{1,8}\.? ?\d{1,4})[\])}]?")
_CONTAINERS = frozenset({"p", "li", "div", "aside", "dt", "dd", "tr", "blockquote", "section"})
_HEADINGS = tuple(f"{{*}}h{level}" for level in range(1, 7))


def remove_linked_notes(documents: Mapping[str, Element], resolve: Callable[[str, str], tuple[str, str]]) -> None:
    """Empties each mark and its note. `resolve` gives the file and the id that a link in a file leads to."""
    anchors = {
        (file, anchor): element
        for file, root in documents.items()
        for element in root.iter()
        if (anchor := anchor_of(element))
    }
    marks: list[Element] = []
    notes: dict[Element, None] = {}
    for file, root in documents.items():
        for link in find_all(root, "a"):
            # A link inside a note is the way back to the text.
            if "#" not in (address := attribute(link, "href")) or notes.keys() & set(link.iterancestors()):
                continue
            if _is_mark(link):
                marks.append(_outer_mark(link))
                note = _note_at(anchors.get(resolve(file, address)))
                if note is not None and note not in link.iterancestors() and _is_note_of(note, link):
                    notes[note] = None
    for element in [*marks, *notes, *_continuations(notes)]:
        element.clear(keep_tail=True)


def _is_note_of(note: Element, mark: Element) -> bool:
    """Whether the link's target is its note.

    A page number links to a paragraph too, but that does not repeat or link to it.
    """
    shown = text_of(mark).strip("[](){}. ")
    repeats = re.match(rf"\W{{0,2}}{re.escape(shown)}(?!\w)", text_of(note)) is not None
    links_back = bool(anchor_of(mark)) and any(
        attribute(link, "href").endswith(f"#{anchor_of(mark)}") for link in find_all(note, "a")
    )
    is_raised = find(_outer_mark(mark), "sup") is not None
    return repeats or links_back or is_raised or not shown.isalnum() or name_of(note) in ("li", "aside", "dt", "dd")


def _is_mark(link: Element) -> bool:
    """Whether the link is a note's mark: a number after some text, and raised, bracketed or attached to a word."""
    shown = text_of(link)
    if len(shown) > LONGEST_MARK:
        return False
    outer = _outer_mark(link)
    parent, previous = outer.getparent(), outer.getprevious()
    if parent is None:
        return False
    before = (parent.text or "") if previous is None else "".join(previous.itertext()) + (previous.tail or "")
    if not before.strip() and previous is None and name_of(parent) in _CONTAINERS:
        return False
    is_raised = find(outer, "sup") is not None or "super" in f"{link.get('style')} {outer.get('style')}"
    bracketed = shown.startswith(tuple("[({"))
    if _MARK.fullmatch(shown):
        is_attached = bool(before) and not before[-1].isspace() and before[-1] != "|"
        return is_raised or is_attached or not shown[0].isdigit()
    return (is_raised or bracketed) and bool(_LETTERED_MARK.fullmatch(shown))


def _outer_mark(link: Element) -> Element:
    """The outermost element that holds no more than the link and its brackets."""
    outer, shown = link, text_of(link).strip("[]() ")
    while name_of(outer.getparent()) in ("sup", "span", "small") and text_of(outer.getparent()).strip("[]() ") == shown:
        outer = outer.getparent()
    return outer


def _note_at(target: Element) -> Element:
    """The paragraph or item that begins with the target, or follows it if that is an empty anchor."""
    if (note := target) is None:
        return None
    while name_of(note) not in _CONTAINERS:
        parent, following = note.getparent(), note.getnext()
        stands_alone = not text_of(note) and not (note.tail or "").strip()
        if stands_alone and following is not None and name_of(following) in _CONTAINERS:
            note = following
        elif parent is None or not _is_at_start(parent, note):
            return None
        else:
            note = parent
    has_heading = next(note.iter(*_HEADINGS), None) is not None
    return None if has_heading or len(find_all(note, "p")) > MOST_PARAGRAPHS else note


def _is_at_start(parent: Element, child: Element) -> bool:
    """Whether no word comes before the child."""
    before = (f"{text_of(each)}{each.tail or ''}" for each in islice(child.itersiblings(preceding=True), 10))
    return not re.search(r"\w", parent.text or "") and not any(re.search(r"\w", text) for text in before)


def _continuations(notes: Mapping[Element, None]) -> Iterator[Element]:
    """A note's further paragraphs: the definition after a term, and all in a file or section that opens with a note."""
    for note in notes:
        if name_of(note) == "dt" and note.getnext() is not None:
            yield note.getnext()
    for parent in {note.getparent() for note in notes} - {None}:
        children = [child for child in parent if text_of(child)]
        below = children[1:] if children and next(children[0].iter(*_HEADINGS), None) is not None else children
        unbroken = all(next(child.iter(*_HEADINGS), None) is None for child in below)
        if below and below[0] in notes and unbroken and len(below) <= MOST_PARAGRAPHS * len(notes.keys() & below) / 2:
            yield from children
