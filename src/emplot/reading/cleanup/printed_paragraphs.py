"""Joins the lines of printed pages into paragraphs, without margins and footnotes."""

import re
from collections.abc import Sequence

from emplot.reading.cleanup.initials import UNKNOWN_INITIAL
from emplot.reading.cleanup.margins import (
    LARGER,
    SMALLER,
    WIDE_GAP,
    PrintedLine,
    PrintedPage,
    remove_margins,
    size_and_leading,
)
from emplot.reading.draft import LINE_BREAK, Block, ends_sentence, is_title, page_mark
from emplot.reading.structure.headings import parse_numbered_heading

MUCH_LARGER = 1.3  # Of the text's type size.
HYPHENATED = 0.03  # Of the lines. Where no word is divided, one in a hundred ends inside a compound.
INDENT = 0.6  # Of the type size. Indents are at least an em, and margins waver by a tenth of one.

_NOTE = re.compile(r"\[?(\d{1,3}|[*†‡]+)[\]).]? ?\D")


def pages_to_blocks(pages: Sequence[PrintedPage]) -> list[Block]:
    """The headings and paragraphs of the pages, with a page mark where each page begins."""
    if not any(page.lines for page in pages):
        return []
    size, leading = size_and_leading(pages)
    cleared, runs_on = [], False
    for page in remove_margins(pages, size, leading):
        cleared.append(_remove_page_notes(page, size, runs_on))
        runs_on = len(cleared[-1].lines) < len(page.lines) and page.lines[-1].text.rstrip('"”“’«)')[-1:] not in ".!?"
    return _join_lines(cleared, size, leading)


def is_hyphenated(pages: Sequence[PrintedPage]) -> bool:
    """Whether the printer divides words at the ends of lines."""
    lines = [line for page in pages for line in page.lines]
    return sum(line.text[-1] in "-¬\xad" for line in lines) > HYPHENATED * len(lines)


def _remove_page_notes(page: PrintedPage, size: float, runs_on: bool) -> PrintedPage:
    """Removes the footnotes of a page, and their marks in the text above.

    A footnote is small type at the bottom that begins with a mark, or that `runs_on` from the previous page's note.
    """
    lines = page.lines
    first_small = len(lines)
    while first_small > 1 and lines[first_small - 1].size < size * SMALLER:
        first_small -= 1
    marks = {index: note[1] for index in range(first_small, len(lines)) if (note := _NOTE.match(lines[index].text))}
    if not marks:
        return PrintedPage(lines[:first_small], page.label) if runs_on else page
    mark = re.compile(rf"(?<=[^\d\s])(?<!\d[.,:])(?:{'|'.join(map(re.escape, marks.values()))})(?!\w)")
    kept = [
        PrintedLine(mark.sub("", line.text), line.left, line.right, line.y, line.size)
        for line in lines[: first_small if runs_on else min(marks)]
    ]
    return PrintedPage(tuple(line for line in kept if line.text not in marks.values()), page.label)


def _join_lines(pages: Sequence[PrintedPage], size: float, leading: float) -> list[Block]:
    """Groups the lines into blocks. Larger type is a heading, and the largest has level 1."""
    widths = sorted(line.right - line.left for page in pages for line in page.lines)
    width = widths[len(widths) * 9 // 10] if widths else 0
    large_sizes = {round(line.size) for page in pages for line in page.lines if line.size > size * LARGER}
    levels = {large: level for level, large in enumerate(sorted(large_sizes, reverse=True), 1)}
    groups: list[tuple[int, list[str]]] = []  # Each block's level and the pieces of its text.
    before: PrintedLine | None = None
    room = indent = 0.0
    for page in pages:
        margin = _left_margin(page.lines, width)
        for index, line in enumerate(page.lines):
            # A page in two columns has two margins.
            if index and line.y > page.lines[index - 1].y + leading * 3:
                margin = _left_margin(page.lines[index : index + 8], width)
            in_heading = bool(before and index and groups[-1][0] and before.y - line.y < line.size * 3)
            level = levels[round(line.size)] if _is_set_as_heading(line, size, width, in_heading) else 0
            gap = bool(index and before and before.y - line.y > max(leading, line.size) * WIDE_GAP)
            separator = None
            if before and level:
                separator = LINE_BREAK if in_heading and level == groups[-1][0] else None
            elif before and len(before.text) == 1 and before.text.isupper() and before.size > size * 2:
                separator, groups[-1] = "", (0, groups[-1][1])  # An initial.
            elif before and not groups[-1][0] and gap:
                separator = "\n" if line.text[0].islower() and not ends_sentence(before.text) else None
            elif before and not groups[-1][0]:
                step = line.left - margin - indent
                separator = _line_separator(before, line, room, step, line.left - margin, size, width)
            text = line.text if index else page_mark(page.label or "") + line.text
            if separator is None:
                groups.append((level, [text]))
            else:
                groups[-1][1].append(separator + text)
            before, room, indent = line, margin + width - line.right, line.left - margin
    # The text layer shows nothing of a picture, but a chapter's first word may lack its initial.
    opens = [True, *(bool(level) for level, _ in groups)]
    return [
        Block("".join(pieces), level, initial=UNKNOWN_INITIAL * first)
        for (level, pieces), first in zip(groups, opens, strict=False)
    ]


def _left_margin(lines: Sequence[PrintedLine], width: float) -> float:
    """Where the full lines begin. A single line further left is ignored, unless the page has few lines."""
    lefts = sorted(line.left for line in lines if line.right - line.left > width * 0.6)
    stray = len(lefts) > 8 and lefts[1] - lefts[0] > width * 0.1
    return min(lefts[stray:] or [line.left for line in lines], default=0)


def _is_set_as_heading(line: PrintedLine, size: float, width: float, in_heading: bool) -> bool:
    """Whether the line is set as a heading. OCR guesses each line's size, and often a fifth too large."""
    if line.size <= size * LARGER:
        return False
    like_prose = line.text[0].islower() or line.right - line.left > width * 0.9 or not line.text[0].isalnum()
    return in_heading or line.size > size * MUCH_LARGER or not like_prose


def _line_separator(
    before: PrintedLine, line: PrintedLine, room: float, step: float, indent: float, size: float, width: float
) -> str | None:
    """What joins a line to the one before: a wrap, a `LINE_BREAK` in verse, or None for a new paragraph.

    `room` is the unused width of the line before, and `step` is how much further this line is indented than that one.
    """
    letter = (line.right - line.left) / len(line.text)
    stops_short = room > letter * (len(line.text.split(" ", 1)[0]) + 2) + width * 0.04
    closed = before.text.rstrip("\"'“”‘’«»)]")[-1:] in ".!?…:—–*"
    if line.text[0].islower() and not closed:
        return "\n"
    if (
        closed
        and line.right - line.left < width * 0.6
        and (entry := parse_numbered_heading(line.text))
        and entry.kind != "bare"
    ):
        return None
    if indent > size * INDENT:
        ends = closed and (stops_short or before.text[-1] != ".")
        if abs(step) > size * INDENT or ends or parse_numbered_heading(before.text) or before.text.isupper():
            return None
        if stops_short:
            return LINE_BREAK
        return None if closed else "\n"
    if stops_short and (closed or parse_numbered_heading(before.text)):
        return None
    if stops_short and room > width * 0.3:
        # The line after a title is a full one, and the line after a verse is not.
        return None if is_title(before.text) and line.right - line.left > width * 0.7 else LINE_BREAK
    return "\n"
