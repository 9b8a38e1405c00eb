"""Removes footnotes and endnotes that are written into the text, with their marks."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from emplot.reading.cleanup.typography import is_divider
from emplot.reading.draft import (
    DIVIDER,
    LINE_BREAK,
    PAGE_MARK,
    PAGE_OPENS,
    SUPERSCRIPTS,
    Block,
    ends_sentence,
    is_title,
)
from emplot.reading.structure.headings import is_term, is_unnumbered_heading, parse_numbered_heading
from emplot.reading.structure.paratext import ParatextEvidence
from emplot.reading.words import SMALL_LETTERS

STAR_REACH = 12  # Blocks between an asterisk and its note.
LONGEST_NOTE = 4  # Blocks. More that follow a note are the story, going on.

_BRACKETED_MARK = re.compile(rf" ?(?<!{PAGE_OPENS})(\[(?:\d{{1,3}}|[A-Za-z]|\*{{1,3}}|†)\]|\{{\d{{1,3}}[a-z]?\}})")
_STAR_MARK = re.compile(r" ?\[\*{1,3}\]|(?<=[^\s*]) ?\n?\*{1,2}(?:\(\d\))?\)?(?![\w*]| \*)")
_CLOSING = '[.,;:!?"”“«’]'
_SMALL = f"[{SMALL_LETTERS}]"
_ATTACHED_NUMBER = re.compile(
    rf"[0-9](?:(?<={_SMALL}{{3}}{_CLOSING}.)|(?<={_SMALL}{{2}}{_CLOSING}{{2}}.))[0-9]{{0,2}}(?!\S)"
)
_SUPER = f"[{SUPERSCRIPTS}]"
# After a word, or before one, where a raised number counts the verses.
_SUPERSCRIPT_MARK = re.compile(
    rf"{_SUPER}(?:(?<={_CLOSING}.)|(?<=[^\W\d]{{3}}.)|(?<!\S.)(?!{_SUPER}*+(?:[/⁄]|[B-HJ-Z]\b))){_SUPER}*+⁾?"
)
_STAR_NOTE = re.compile(r"\*{1,2}(?:\(\d\))?\)? ?(?=[^\s*])[^*]*(?:\*[^*]*)?")
_NOTE_NUMBER = re.compile(rf"[\[(]?(\d{{1,3}}(?=[\]).:\s])|{_SUPER}{{1,3}}|[*†‡]+)[\]).:]*\s*(?=\S)")
_ANY_MARK = re.compile(
    rf"(?<=[^\s\d]) ?[\[(](\d{{1,3}})[\])]|(?<=[^\W\d]{_CLOSING})(\d{{1,3}})(?!\S)|(?<=\S)({_SUPER}+)"
)
_TO_DIGITS = str.maketrans(SUPERSCRIPTS, "0123456789")


def remove_footnotes(blocks: Sequence[Block], lettered: set[str]) -> list[Block]:
    """Removes the notes and their marks. `lettered` has the marks, such as "[A]", whose notes are removed already."""
    return _remove_number_marks(_remove_marked_notes(_remove_note_lists(_remove_continuations(blocks)), lettered))


def _remove_continuations(blocks: Sequence[Block]) -> list[Block]:
    """Removes the later paragraphs of each note that begins with a mark in brackets."""
    evidence, marks = ParatextEvidence(blocks), set[str]()
    kept: list[Block] = []
    index, headed = 0, False
    while index < len(blocks):
        text = blocks[index].text
        kept.append(blocks[index])
        if _begins_with_mark(text, marks):
            index += _count_continuations(blocks, index, marks, evidence, headed=headed)
        else:
            marks.update(_marks_within(text))
            headed = is_term("notes", text)
        index += 1
    return kept


def _count_continuations(
    blocks: Sequence[Block], note: int, marks: set[str], evidence: ParatextEvidence, *, headed: bool
) -> int:
    """How many of the blocks after a note continue it.

    They do if they are indented as the note is. Otherwise they must read like a note, and stand before the next note or
    the chapter's end. `headed` says that the note follows a heading such as "Notes".
    """
    ahead = blocks[note + 1 : note + 2 + LONGEST_NOTE]
    candidates = list(takewhile(lambda block: not (_ends_notes(block) or _begins_with_mark(block.text, marks)), ahead))
    if blocks[note].indent > evidence.margin:
        candidates = list(takewhile(lambda block: block.indent >= blocks[note].indent, candidates))
        return len(candidates) if len(candidates) <= LONGEST_NOTE else 0
    if (
        not candidates
        or len(candidates) > LONGEST_NOTE
        or any(block.text[0].islower() or _ANY_MARK.search(block.text) for block in candidates)
    ):
        return 0
    among_notes = headed or (len(candidates) < len(ahead) and _begins_with_mark(ahead[len(candidates)].text, marks))
    return len(candidates) if evidence.continues_note(candidates, among_notes=among_notes) else 0


def _marks_within(text: str) -> list[str]:
    """The bracketed marks after the text's first character."""
    return _BRACKETED_MARK.findall(text, 1) if "[" in text or "{" in text else []


def _begins_with_mark(text: str, marks: set[str]) -> bool:
    return bool((mark := _BRACKETED_MARK.match(text)) and mark[1] in marks)


def _remove_note_lists(blocks: Sequence[Block]) -> list[Block]:
    """Removes the lists of notes that end a chapter or a page, and their marks in the text."""
    kept: list[Block] = []
    marks: dict[str, int] = {}  # The block in which each number was last used as a mark.
    index = 0
    while index < len(blocks):
        if (end := _end_of_list(blocks, index, marks)) > index:
            lines = (line for block in blocks[index:end] for line in re.split(f"[\n{LINE_BREAK}]", block.text))
            for number in {_note_number(line) for line in lines} & marks.keys():
                marked = marks.pop(number)
                kept[marked] = replace(kept[marked], text=_remove_mark(kept[marked].text, number))
            if kept and is_divider(kept[-1].text.strip()):
                kept.pop()
            index = end
            continue
        if re.search(rf"[\d{SUPERSCRIPTS}]", text := blocks[index].text):
            marks |= {_mark_number(match): len(kept) for match in _ANY_MARK.finditer(text)}
        kept.append(blocks[index])
        index += 1
    return kept


def _end_of_list(blocks: Sequence[Block], start: int, marks: dict[str, int]) -> int:
    """The index after the list of notes that begins at `start`, or `start` if none does.

    A list in the story has numbers too, so a list of notes needs a heading or an earlier mark, and mostly both.
    """
    heading = PAGE_MARK.sub("", blocks[start].text[:300]).replace(LINE_BREAK, "\n").partition("\n")
    is_named = is_term("notes", heading[0])
    headed = is_named or is_term("note", heading[0])
    first = start + (headed and not heading[2])
    opening = heading[2] if headed and heading[2] else blocks[first].text if first < len(blocks) else ""
    number = _note_number(opening)
    if not start or not number or not (number in marks or is_named) or (not headed and _ends_notes(blocks[start])):
        return start
    notes, stop = [first], first + 1
    while stop < len(blocks) and not _ends_notes(blocks[stop]) and stop - notes[-1] <= LONGEST_NOTE:
        if (later_number := _note_number(blocks[stop].text)) and (headed or later_number in marks):
            notes.append(stop)
        stop += 1
    closed = stop == len(blocks) or _ends_notes(blocks[stop])
    # What follows the last note is more of it if the markup says so, or if other notes have several paragraphs too.
    runs_on = (headed and blocks[start].level) or len(notes) <= notes[-1] - first
    end = stop if closed and runs_on else notes[-1] + 1
    # Numbers in round brackets count the items of many a list.
    if headed or (closed and end == stop and opening[0] != "(" and (stop == len(blocks) or not runs_on)):
        return end
    return first + 1 if opening[0] in SUPERSCRIPTS else start


def _ends_notes(block: Block) -> bool:
    """Whether the block is a heading or a divider, and not a numbered note."""
    text = PAGE_MARK.sub("", block.text).strip() or DIVIDER
    if block.level or is_divider(text) or is_unnumbered_heading(text):
        return True
    entry = parse_numbered_heading(text)
    return (
        (entry.kind != "bare" or not entry.title or is_title(text))
        if entry
        else is_title(text) and not _NOTE_NUMBER.match(text)
    )


def _note_number(text: str) -> str:
    found = _NOTE_NUMBER.match(PAGE_MARK.sub("", text[:100]).lstrip())
    return found[1].translate(_TO_DIGITS) if found else ""


def _mark_number(mark: re.Match[str]) -> str:
    return (mark[1] or mark[2] or mark[3]).translate(_TO_DIGITS)


def _remove_mark(text: str, number: str) -> str:
    return _ANY_MARK.sub(lambda mark: mark[0] * (_mark_number(mark) != number), text)


def _remove_number_marks(blocks: list[Block]) -> list[Block]:
    """Removes superscript marks, and plain numbers attached to words if they count upwards through the book.

    Text that was saved from a word processor has its marks as such plain numbers.
    """
    numbers = [int(mark) for block in blocks for mark in _ATTACHED_NUMBER.findall(block.text)]
    counts_up = len(numbers) > 2 and sum(b > a or b == 1 for a, b in pairwise(numbers)) >= 0.8 * (len(numbers) - 1)
    texts = (
        _SUPERSCRIPT_MARK.sub("", _ATTACHED_NUMBER.sub("", block.text) if counts_up else block.text) for block in blocks
    )
    return [
        block if text == block.text else replace(block, text=text) for block, text in zip(blocks, texts, strict=True)
    ]


def _remove_marked_notes(blocks: Sequence[Block], lettered: set[str]) -> list[Block]:
    """Removes each paragraph that begins with a bracketed mark or an asterisk that the text before it has too.

    A paragraph that such a note interrupts is joined again.
    """
    kept: list[Block] = []
    marks: set[str] = set()
    with_note = set(lettered)
    starred: list[int] = []
    interrupted = False
    for block in blocks:
        text = block.text
        mark = _BRACKETED_MARK.match(text)
        if mark and mark[1] in marks:
            with_note.add(mark[1])
        elif starred and len(kept) - starred[-1] <= STAR_REACH and _STAR_NOTE.fullmatch(text) and text[-1] != "*":
            kept[starred[-1]] = replace(kept[starred[-1]], text=_STAR_MARK.sub("", kept[starred[-1]].text))
            if len(starred) > 1 and len(kept) - starred[-2] <= STAR_REACH:
                starred.pop()
        elif text:
            marks.update(_marks_within(text))
            if interrupted and kept and text[0].islower() and not ends_sentence(kept[-1].text):
                kept[-1] = replace(kept[-1], text=f"{kept[-1].text}\n{text}", end=block.end)
            else:
                kept.append(block)
            if "*" in text and text[0] != "*" and _STAR_MARK.search(text):
                starred.append(len(kept) - 1)
            interrupted = False
            continue
        if kept and (is_term("notes", kept[-1].text) or is_term("note", kept[-1].text)):
            kept.pop()
            starred.clear()
        interrupted = True
    return [_remove_bracketed_marks(block, with_note) for block in kept] if marks else kept


def _remove_bracketed_marks(block: Block, with_note: set[str]) -> Block:
    """Removes bracketed numbers, and the bracketed letters that have a note. Other letters may be the author's own."""

    def unless_mark(match: re.Match[str]) -> str:
        return "" if match.start() and (match[1] in with_note or not match[1][1].isalpha()) else match[0]

    return replace(block, text=_BRACKETED_MARK.sub(unless_mark, block.text))
