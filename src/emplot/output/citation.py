"""Where a place in the text would be found in the printed book."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from operator import attrgetter

from emplot.model.plot import Plot
from emplot.model.text import Span, place_of

_BARE_NUMBER = re.compile(r"(\d+|[IVXLC]+|#\d+)\.?")
_QUOTATION_MARKS = '"“”„«»'


def chapter_at(plot: Plot, offset: int | None) -> str | None:
    """The chapter's title, or its number where it has none."""
    place = None if offset is None else place_of(offset, plot.chapters)
    return None if place is None else plot.chapters[place].title or str(place + 1)


def chapter_name(plot: Plot, place: int) -> str:
    """The title of the chapter with this index, or "Chapter 3" where it has only a number."""
    title = plot.chapters[place].title or str(place + 1)
    return f"Chapter {title.removesuffix('.')}" if _BARE_NUMBER.fullmatch(title) else title


def cite_offset(plot: Plot, offset: int | None) -> str:
    """Chapter, page and scene, as far as they are known."""
    if offset is None:
        return ""
    chapter, page, scene = place_of(offset, plot.chapters), page_at(plot, offset), place_of(offset, plot.scenes)
    parts = [
        chapter is not None and chapter_name(plot, chapter),
        page and f"page {page}",
        scene is not None and f"scene {scene + 1}",
    ]
    return ", ".join(part for part in parts if part)


def page_at(plot: Plot, offset: int | None) -> str | None:
    place = 0 if offset is None else bisect_right(plot.pages, offset, key=attrgetter("start"))
    return plot.pages[place - 1].label if place else None


def format_spans(spans: Iterable[Span]) -> str:
    """Several spans for one cell: "14:36; 50:79"."""
    return "; ".join(f"{span.start}:{span.end}" for span in spans)


def passage(plot: Plot, start: int | None, end: int | None) -> str | None:
    """The wording of a span, on one line."""
    return None if start is None else " ".join(plot.text[start:end].split())


def quotation(plot: Plot, start: int, end: int | None) -> str:
    """The passage in quotation marks, unless it has some of its own at either end."""
    wording = passage(plot, start, end) or ""
    return f'"{wording}"' if wording == wording.strip(_QUOTATION_MARKS) else wording
