"""Printed pages, and what stands in their margins: running heads, page numbers and line numbers."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from emplot.reading.draft import ends_sentence, is_title
from emplot.reading.structure.headings import parse_numbered_heading

LARGER, SMALLER = 1.15, 0.92  # Of the text's type size: 12 points to 14, and to 11.
WIDE_GAP = 1.3  # Of the usual distance between lines.
SAME_HEIGHT = 2  # Points.

_PAGE_NUMBER = re.compile(r"\W{0,3}(?:[^\W\d]{1,5}\.? )?(\d{1,4})(?: ?(?:/|[^\W\d]{2,3}) ?\d{1,4})?\W{0,3}")
_ROMAN_PAGE_NUMBER = re.compile(r"[ivxl]{1,6}")
_AT_EDGE = re.compile(r"^(\d{1,4})\b|\b(\d{1,4})(?: ?/ ?\d{1,4}| [^\W\d]{2,3} \d{1,4})?$")
_ROMAN_AT_EDGE = re.compile(r"^[ivxl]{1,6} (?=[A-Z]{2})|(?<=[A-Z]{2}) [ivxl]{1,6}$")


@dataclass(frozen=True, slots=True)
class PrintedLine:
    """In points. `y` grows upwards."""

    text: str
    left: float
    right: float
    y: float
    size: float


@dataclass(frozen=True, slots=True)
class PrintedPage:
    lines: tuple[PrintedLine, ...]
    label: str | None = None


def size_and_leading(sheets: Sequence[PrintedPage]) -> tuple[float, float]:
    """The size of the text's type, and the distance between its lines."""
    sizes: Counter[float] = Counter()
    for line in (line for sheet in sheets for line in sheet.lines):
        sizes[round(line.size, 1)] += len(line.text)
    size = max(sizes, key=sizes.__getitem__, default=0)
    steps = Counter(round(a.y - b.y) for sheet in sheets for a, b in pairwise(sheet.lines) if a.y - b.y > size / 2)
    return size, min((step for step, count in steps.items() if count * 5 >= steps.total()), default=size * 1.2)


def remove_margins(sheets: Sequence[PrintedPage], size: float, leading: float) -> list[PrintedPage]:
    """What stands at the top or bottom goes if it counts the pages, or comes again at that height on other pages."""
    edges = [edge_lines(sheet, leading) for sheet in sheets]
    shifts = Counter(
        number - place for place, own in enumerate(edges) for number in {n for x in own for n in page_numbers(x)}
    )
    repeats = Counter(key for own in edges for key in {_running_head_key(line) for line in own})
    heights = Counter(
        y for own in edges for y in {round(line.y) for line in own if repeats[_running_head_key(line)] > 1}
    )
    enough = 2 if len(sheets) < 6 else 3
    cleared, cleared_heights = [], Counter[int]()
    for place, (sheet, own) in enumerate(zip(sheets, edges, strict=True)):
        gone, label = set(), sheet.label
        for line in own:
            counts = [n for n in page_numbers(line) if shifts[n - place] >= min(enough, len(sheets))]
            repeated = repeats[_running_head_key(line)] >= enough or (
                heights[round(line.y)] * 2 > len(sheets) > 5 and is_title(line.text)
            )
            is_heading = _is_heading(line, counts, size)
            if (
                (counts and not is_heading)
                or (repeated and line.size <= size * LARGER)
                or _ROMAN_PAGE_NUMBER.fullmatch(line.text)
                or _ROMAN_AT_EDGE.search(line.text)
            ):
                gone.add(line)
                cleared_heights[round(line.y)] += 1
                label = str(counts[0]) if counts and not is_heading else label
        if label is None and shifts and shifts.most_common(1)[0][1] >= enough:
            label = str(number) if (number := place + shifts.most_common(1)[0][0]) > 0 else None
        cleared.append(PrintedPage(tuple(line for line in sheet.lines if line not in gone), label or str(place + 1)))
    return _remove_chapter_heads(list(map(_remove_line_numbers, cleared)), size, leading, cleared_heights)


def edge_lines(sheet: PrintedPage, leading: float) -> list[PrintedLine]:
    """Up to two lines at the top and at the bottom that stand off from the rest, or are a bare number."""
    ordered = sorted(sheet.lines, key=lambda line: -line.y)
    found: list[PrintedLine] = []
    for lines in (ordered, ordered[::-1]):
        for place, line in enumerate(lines[:2]):
            inner = next((other for other in lines[place + 1 : place + 4] if abs(other.y - line.y) > SAME_HEIGHT), None)
            if inner is None or abs(line.y - inner.y) > leading * WIDE_GAP or line.text.isdigit():
                found += [line] if line not in found else []
            elif place or not lines[1].text.isdigit():
                break
    return found


def page_numbers(line: PrintedLine) -> list[int]:
    if folio := _PAGE_NUMBER.fullmatch(line.text):
        return [int(folio[1])]
    return (
        []
        if ends_sentence(line.text) and not line.text.isupper() and not _division(line.text.lstrip("0123456789 "))
        else [int(a or b) for a, b in _AT_EDGE.findall(line.text)]
    )


def _running_head_key(line: PrintedLine) -> tuple[str, int]:
    """A running head is the same but for the page number. A chapter's number, and a line of speech, are not ignored."""
    if line.text[0] in "\"'“‘„»«*" or line.text.isdigit():
        return line.text, id(line)
    entry = parse_numbered_heading(line.text)
    return line.text if entry and entry.kind != "bare" else _AT_EDGE.sub("", line.text).strip(), round(line.y / 3)


def _is_heading(line: PrintedLine, counts: Sequence[int], size: float) -> bool:
    """ "Chapter 2" is one even on page 2, and "2 CHAPTER 1. THE BRIDGE" is a running head."""
    if line.size > size * LARGER:
        return True
    return bool(_division(line.text)) and not any(_division(_without_number(line.text, number)) for number in counts)


def _without_number(text: str, number: int) -> str:
    return re.sub(rf"^{number}\s+|\s+{number}$", "", text, count=1)


def _division(text: str) -> tuple[str, int] | None:
    """The kind and number of the chapter or part that the text names."""
    entry = parse_numbered_heading(text)
    return (entry.kind, entry.number) if entry and entry.kind != "bare" else None


def _remove_chapter_heads(
    sheets: Sequence[PrintedPage], size: float, leading: float, heights: Counter[int]
) -> list[PrintedPage]:
    """A head that names its chapter may be printed only once. It repeats the heading, or stands where other heads did
    and no text ever does."""
    edges = [edge_lines(sheet, leading) for sheet in sheets]
    inner = [line.y for sheet, own in zip(sheets, edges, strict=True) for line in sheet.lines if line not in own]
    top = max(inner, default=0) + SAME_HEIGHT
    latest: tuple[str, int] | None = None
    titles: set[str] = set()
    cleared = []
    for sheet, own in zip(sheets, edges, strict=True):
        kept = []
        highest = max((line.y for line in sheet.lines), default=0)
        for line in sheet.lines:
            is_large, is_first = line.size > size * LARGER, line.y >= highest - SAME_HEIGHT
            if not (is_large or is_first):
                kept.append(line)
                continue
            division, words = _division(line.text), "".join(filter(str.isalpha, line.text.lower()))
            echoes = (division is not None and division == latest) or (words in titles and is_title(line.text))
            in_margin = line.y > top and heights[round(line.y)] > 1 and is_title(line.text.rstrip("."))
            if is_large or line not in own or not (echoes or in_margin):
                kept.append(line)
                latest = division or latest
                titles |= {words} if is_large and not division and words else set()
        cleared.append(replace(sheet, lines=tuple(kept)))
    return cleared


def _remove_line_numbers(sheet: PrintedPage) -> PrintedPage:
    """Numbers that stand on their own beside lines of the text, and not above or below them all."""
    texts = [line for line in sheet.lines if not line.text.isdigit()]
    numbers = [line for line in sheet.lines if line.text.isdigit()]
    beside = [x for x in numbers if any(abs(x.y - line.y) <= SAME_HEIGHT and len(line.text) > 20 for line in texts)]
    if not beside:
        return sheet
    heights = [line.y for line in texts]
    return replace(
        sheet, lines=tuple(x for x in sheet.lines if x not in numbers or not min(heights) <= x.y <= max(heights))
    )
