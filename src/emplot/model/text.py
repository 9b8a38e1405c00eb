"""A book's text, and places in it."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from operator import attrgetter
from typing import Literal, TypeVar

# The registry of languages. Each has a folder of that name in `emplot.language`, which `get_language` imports.
LanguageCode = Literal["en", "de"]
LANGUAGE_NAMES: dict[LanguageCode, str] = {"en": "English", "de": "German"}

_START = attrgetter("start")


@dataclass(frozen=True, slots=True)
class Span:
    """A half-open range of code points in a book's text."""

    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Chapter(Span):
    """A chapter, from the start of its heading to the start of the next."""

    title: str


@dataclass(frozen=True, slots=True)
class Page:
    """Where a page of the printed edition begins."""

    start: int
    label: str


@dataclass(frozen=True, slots=True)
class Text:
    """A book as a reader module gives it. Unless it was kept verbatim, paragraphs are lines parted by a blank line."""

    content: str
    language: LanguageCode
    title: str | None = None
    author: str | None = None
    chapters: tuple[Chapter, ...] = ()
    pages: tuple[Page, ...] = ()


S = TypeVar("S", bound=Span)


def within(span: Span, items: Sequence[S]) -> Sequence[S]:
    """The items that start inside the span. `items` is sorted by start."""
    return items[bisect_left(items, span.start, key=_START) : bisect_left(items, span.end, key=_START)]


def place_of(offset: int, items: Sequence[Span]) -> int | None:
    """The index of the item that holds the offset. `items` is sorted by start and does not overlap."""
    place = bisect_right(items, offset, key=_START) - 1
    return place if place >= 0 and offset < items[place].end else None


def overlap(one: Span, other: Span) -> int:
    """How many code points the two share."""
    return max(min(one.end, other.end) - max(one.start, other.start), 0)


def jaccard(one: Span, other: Span) -> float:
    """The overlap of two spans, as a share of the stretch from the first start to the last end."""
    return overlap(one, other) / (max(one.end, other.end) - min(one.start, other.start))
