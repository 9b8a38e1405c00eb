"""Printed pages, and the removal of their running heads, page numbers and line numbers."""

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
    """A line of text with its position and type size, in points. `y` grows upwards."""

    text: str
    left: float
    right: float
    y: float
    size: float


@dataclass(frozen=True, slots=True)
class PrintedPage:
    """The lines of a page, and its page number if that is known."""

    lines: tuple[PrintedLine, ...]
    label: str | None = None


def size_and_leading(pages: Sequence[PrintedPage]) -> tuple[float, float]:
    """The usual type size of the text, and the usual distance between its lines."""
    sizes: Counter[float] = Counter()
    for line in (line for page in pages for line in page.lines):
        sizes[round(line.size, 1)] += len(line.text)
    size = max(sizes, key=sizes.__getitem__, default=0)
    steps = Counter(round(a.y - b.y) for page in pages for a, b in pairwise(page.lines) if a.y - b.y > size / 2)
    return size, min((step for step, count in steps.items() if count * 5 >= steps.total()), default=size * 1.2)


def remove_margins(pages: Sequence[PrintedPage], size: float, leading: float) -> list[PrintedPage]:
    """Removes running heads, page numbers and line numbers, and labels each page with its number.

    A line at the top or bottom is removed if it counts the pages, or recurs at the same height on other pages.
    """
    edges = [edge_lines(page, leading) for page in pages]
    # On how many pages each of these occurs. A shift is the difference between a printed number and the page's index.
    shifts, repeats, heights = Counter[int](), Counter[tuple[str, int]](), Counter[int]()
    for index, page_edges in enumerate(edges):
        numbers = {number for line in page_edges for number in page_numbers(line)}
        shifts.update(number - index for number in numbers)
        repeats.update({_running_head_key(line) for line in page_edges})
    for page_edges in edges:
        heights.update({round(line.y) for line in page_edges if repeats[_running_head_key(line)] > 1})
    fewest_pages = 2 if len(pages) < 6 else 3
    cleared, cleared_heights = [], Counter[int]()
    for index, (page, page_edges) in enumerate(zip(pages, edges, strict=True)):
        removed, label = set(), page.label
        for line in page_edges:
            folios = [n for n in page_numbers(line) if shifts[n - index] >= min(fewest_pages, len(pages))]
            is_folio = bool(folios) and not _is_heading(line, folios, size)
            is_roman_folio = _ROMAN_PAGE_NUMBER.fullmatch(line.text) or _ROMAN_AT_EDGE.search(line.text)
            at_usual_height = heights[round(line.y)] * 2 > len(pages) > 5
            recurs = repeats[_running_head_key(line)] >= fewest_pages or (at_usual_height and is_title(line.text))
            if is_folio or is_roman_folio or (recurs and line.size <= size * LARGER):
                removed.add(line)
                cleared_heights[round(line.y)] += 1
                label = str(folios[0]) if is_folio else label
        if label is None and shifts and shifts.most_common(1)[0][1] >= fewest_pages:
            label = str(number) if (number := index + shifts.most_common(1)[0][0]) > 0 else None
        cleared.append(PrintedPage(tuple(line for line in page.lines if line not in removed), label or str(index + 1)))
    return _remove_chapter_heads(list(map(_remove_line_numbers, cleared)), size, leading, cleared_heights)


def edge_lines(page: PrintedPage, leading: float) -> list[PrintedLine]:
    """Up to two lines at the top and at the bottom that are set off from the rest, or are only a number."""
    ordered = sorted(page.lines, key=lambda line: -line.y)
    found: list[PrintedLine] = []
    for lines in (ordered, ordered[::-1]):
        for index, line in enumerate(lines[:2]):
            inner = next((other for other in lines[index + 1 : index + 4] if abs(other.y - line.y) > SAME_HEIGHT), None)
            if inner is None or abs(line.y - inner.y) > leading * WIDE_GAP or line.text.isdigit():
                found += [line] if line not in found else []
            elif index or not lines[1].text.isdigit():
                break
    return found


def page_numbers(line: PrintedLine) -> list[int]:
    """The numbers at the ends of the line that could be the page's."""
    if folio := _PAGE_NUMBER.fullmatch(line.text):
        return [int(folio[1])]
    return (
        []
        if ends_sentence(line.text) and not line.text.isupper() and not _division(line.text.lstrip("0123456789 "))
        else [int(a or b) for a, b in _AT_EDGE.findall(line.text)]
    )


def _running_head_key(line: PrintedLine) -> tuple[str, int]:
    """A key that a running head shares with its repetitions, whatever their page numbers.

    A chapter's number stays in the key. A line of speech or a bare number gets a key that no other line has.
    """
    if line.text[0] in "\"'“‘„»«*" or line.text.isdigit():
        return line.text, id(line)
    entry = parse_numbered_heading(line.text)
    return line.text if entry and entry.kind != "bare" else _AT_EDGE.sub("", line.text).strip(), round(line.y / 3)


def _is_heading(line: PrintedLine, folios: Sequence[int], size: float) -> bool:
    """Whether the line is a heading. "Chapter 2" is one even on page 2, but "2 CHAPTER 1. THE BRIDGE" is a running
    head.
    """
    if line.size > size * LARGER:
        return True
    return bool(_division(line.text)) and not any(_division(_without_number(line.text, number)) for number in folios)


def _without_number(text: str, number: int) -> str:
    return re.sub(rf"^{number}\s+|\s+{number}$", "", text, count=1)


def _division(text: str) -> tuple[str, int] | None:
    """The kind and number of the chapter or part that the text names."""
    entry = parse_numbered_heading(text)
    return (entry.kind, entry.number) if entry and entry.kind != "bare" else None


def _remove_chapter_heads(
    pages: Sequence[PrintedPage], size: float, leading: float, heights: Counter[int]
) -> list[PrintedPage]:
    """Removes running heads that name their chapter, which may be printed only once.

    Such a head repeats the chapter's heading, or stands at a height where other heads did and no text does.
    """
    edges = [edge_lines(page, leading) for page in pages]
    inner = [
        line.y for page, page_edges in zip(pages, edges, strict=True) for line in page.lines if line not in page_edges
    ]
    top = max(inner, default=0) + SAME_HEIGHT
    latest: tuple[str, int] | None = None
    titles: set[str] = set()
    cleared = []
    for page, page_edges in zip(pages, edges, strict=True):
        kept = []
        highest = max((line.y for line in page.lines), default=0)
        for line in page.lines:
            is_large, is_first = line.size > size * LARGER, line.y >= highest - SAME_HEIGHT
            if not (is_large or is_first):
                kept.append(line)
                continue
            division, words = _division(line.text), "".join(filter(str.isalpha, line.text.lower()))
            echoes = (division is not None and division == latest) or (words in titles and is_title(line.text))
            in_margin = line.y > top and heights[round(line.y)] > 1 and is_title(line.text.rstrip("."))
            if is_large or line not in page_edges or not (echoes or in_margin):
                kept.append(line)
                latest = division or latest
                titles |= {words} if is_large and not division and words else set()
        cleared.append(replace(page, lines=tuple(kept)))
    return cleared


def _remove_line_numbers(page: PrintedPage) -> PrintedPage:
    """Removes numbers that stand alone beside lines of the text, but not those above or below all the text."""
    texts = [line for line in page.lines if not line.text.isdigit()]
    numbers = [line for line in page.lines if line.text.isdigit()]
    full_lines = [line for line in texts if len(line.text) > 20]
    if not any(abs(number.y - line.y) <= SAME_HEIGHT for number in numbers for line in full_lines):
        return page
    bottom, top = min(line.y for line in texts), max(line.y for line in texts)
    return replace(page, lines=tuple(line for line in page.lines if line not in numbers or not bottom <= line.y <= top))
