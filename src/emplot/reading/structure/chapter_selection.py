"""Keeping only some of a book's chapters."""

import re
from bisect import bisect_right
from dataclasses import replace

from emplot.model.errors import InputError
from emplot.model.text import Chapter, Page, Text

_RANGE = re.compile(r"(\d{1,6})?(?:(-|–|\.\.)(\d{1,6})?)?")


def select_chapters(text: Text, wanted: str, source: str) -> Text:
    """The text with only the `wanted` chapters, counted by position from 1: "3", "3-5", "3-", "-2" or "1,4-6"."""
    numbers = _parse_ranges(wanted, len(text.chapters), source)
    pieces: list[str] = []
    pages: list[Page] = []
    chapters, length = [], 0
    page_starts = [page.start for page in text.pages]
    for number in numbers:
        chapter = text.chapters[number - 1]
        piece = text.content[chapter.start : chapter.end]
        piece = piece.rstrip() if number == numbers[-1] else piece
        chapters.append(Chapter(length, length + len(piece), chapter.title))
        first = max(bisect_right(page_starts, chapter.start) - 1, 0)
        for page in text.pages[first : bisect_right(page_starts, chapter.start + len(piece) - 1)]:
            if not pages or pages[-1].label != page.label:
                pages.append(Page(length + max(page.start - chapter.start, 0), page.label))
        pieces.append(piece)
        length += len(piece)
    return replace(text, content="".join(pieces), chapters=tuple(chapters), pages=tuple(pages))


def _parse_ranges(wanted: str, count: int, source: str) -> list[int]:
    numbers: set[int] = set()
    for part in "".join(wanted.split()).split(","):
        match = _RANGE.fullmatch(part)
        if not match or not (match[1] or match[3]) or (match[1] and match[3] and int(match[1]) > int(match[3])):
            raise InputError(f"{source}: {wanted!r} is no choice of chapters. Write it like 3, 3-5, 3- or 1,4-6.")
        if not count:
            raise InputError(f"{source}: no chapter headings were found. Leave out --chapters.")
        first = int(match[1] or 1)
        last = int(match[3] or count) if match[2] else first
        for number in (first, last):
            if not 1 <= number <= count:
                raise InputError(f"{source}: there is no chapter {number}. Choose from 1 to {count}.")
        numbers.update(range(first, last + 1))
    return sorted(numbers)
