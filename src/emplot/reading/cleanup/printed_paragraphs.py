"""From printed pages to paragraphs: footnotes go, and paragraphs run on."""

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


def pages_to_blocks(sheets: Sequence[PrintedPage]) -> list[Block]:
    if not any(sheet.lines for sheet in sheets):
        return []
    size, leading = size_and_leading(sheets)
    cleared, runs_on = [], False
    for sheet in remove_margins(sheets, size, leading):
        cleared.append(_remove_page_notes(sheet, size, runs_on))
        runs_on = len(cleared[-1].lines) < len(sheet.lines) and sheet.lines[-1].text.rstrip('"”“’«)')[-1:] not in ".!?"
    return _join_lines(cleared, size, leading)


def is_hyphenated(sheets: Sequence[PrintedPage]) -> bool:
    lines = [line for sheet in sheets for line in sheet.lines]
    return sum(line.text[-1] in "-¬\xad" for line in lines) > HYPHENATED * len(lines)


def _remove_page_notes(sheet: PrintedPage, size: float, runs_on: bool) -> PrintedPage:
    """Small type at the foot of a page that begins with a mark, or `runs_on` from the note of the page before.

    The mark goes from the text above as well.
    """
    lines = sheet.lines
    small = len(lines)
    while small > 1 and lines[small - 1].size < size * SMALLER:
        small -= 1
    marks = {place: note[1] for place in range(small, len(lines)) if (note := _NOTE.match(lines[place].text))}
    if not marks:
        return PrintedPage(lines[:small], sheet.label) if runs_on else sheet
    mark = re.compile(rf"(?<=[^\d\s])(?<!\d[.,:])(?:{'|'.join(map(re.escape, marks.values()))})(?!\w)")
    kept = [
        PrintedLine(mark.sub("", x.text), x.left, x.right, x.y, x.size)
        for x in lines[: small if runs_on else min(marks)]
    ]
    return PrintedPage(tuple(line for line in kept if line.text not in marks.values()), sheet.label)


def _join_lines(sheets: Sequence[PrintedPage], size: float, leading: float) -> list[Block]:
    widths = sorted(line.right - line.left for sheet in sheets for line in sheet.lines)
    width = widths[len(widths) * 9 // 10] if widths else 0
    larger = sorted({round(x.size) for sheet in sheets for x in sheet.lines if x.size > size * LARGER}, reverse=True)
    groups: list[tuple[int, list[str]]] = []
    before: PrintedLine | None = None
    room = indent = 0.0
    for sheet in sheets:
        margin = _left_margin(sheet.lines, width)
        for place, line in enumerate(sheet.lines):
            # A page in two columns has two margins.
            if place and line.y > sheet.lines[place - 1].y + leading * 3:
                margin = _left_margin(sheet.lines[place : place + 8], width)
            in_heading = bool(before and place and groups[-1][0] and before.y - line.y < line.size * 3)
            level = larger.index(round(line.size)) + 1 if _is_set_as_heading(line, size, width, in_heading) else 0
            gap = bool(place and before and before.y - line.y > max(leading, line.size) * WIDE_GAP)
            joint = None
            if before and level:
                joint = LINE_BREAK if in_heading and level == groups[-1][0] else None
            elif before and len(before.text) == 1 and before.text.isupper() and before.size > size * 2:
                joint, groups[-1] = "", (0, groups[-1][1])  # An initial.
            elif before and not groups[-1][0] and gap:
                joint = "\n" if line.text[0].islower() and not ends_sentence(before.text) else None
            elif before and not groups[-1][0]:
                joint = _line_separator(
                    before, line, room, line.left - margin - indent, line.left - margin, size, width
                )
            text = line.text if place else page_mark(sheet.label or "") + line.text
            if joint is None:
                groups.append((level, [text]))
            else:
                groups[-1][1].append(joint + text)
            before, room, indent = line, margin + width - line.right, line.left - margin
    # The text layer shows nothing of a picture, but a chapter's first word may lack its initial.
    opens = [True, *(bool(level) for level, _ in groups)]
    return [
        Block("".join(pieces), level, initial=UNKNOWN_INITIAL * first)
        for (level, pieces), first in zip(groups, opens, strict=False)
    ]


def _left_margin(lines: Sequence[PrintedLine], width: float) -> float:
    """Where full lines begin. A single one further left is a stray, unless the page has few."""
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
    """How a line goes on from the one before: as a wrap, as the next line of verse, or not at all."""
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
