"""A book's text, spans in it, and the codes of the languages."""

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
    """A half-open range of code points in a book's text.

    Attributes:
        start: The offset of its first character.
        end: The offset after its last, so that `text[span.start : span.end]` gives its words.
    """

    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Chapter(Span):
    """A chapter, from the start of its heading to the start of the next.

    Attributes:
        title: Its heading.
    """

    title: str


@dataclass(frozen=True, slots=True)
class Page:
    """A page of the printed edition.

    Attributes:
        start: The offset at which it begins.
        label: Its number as printed, such as "12" or "xiv".
    """

    start: int
    label: str


@dataclass(frozen=True, slots=True)
class Text:
    """A book's text, ready to be analysed. Reading a file gives one; to analyse a string, build one yourself.

    Attributes:
        content: The text. Unless it was kept verbatim, each paragraph is one line, with a blank line after it.
        language: The code of its language, such as "en".
        title: Its title, if known.
        author: Its author, if known.
        chapters: Its chapters, in order.
        pages: The pages of the printed edition, if the file marks them.
    """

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


def index_at(offset: int, items: Sequence[Span]) -> int | None:
    """The index of the item that holds the offset. `items` is sorted by start and does not overlap."""
    index = bisect_right(items, offset, key=_START) - 1
    return index if index >= 0 and offset < items[index].end else None


def overlap(one: Span, other: Span) -> int:
    """How many code points the two share."""
    return max(min(one.end, other.end) - max(one.start, other.start), 0)


def jaccard(one: Span, other: Span) -> float:
    """The overlap of two spans, as a share of the stretch from the first start to the last end."""
    return overlap(one, other) / (max(one.end, other.end) - min(one.start, other.start))
