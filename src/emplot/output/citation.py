"""Citing a passage: its chapter, page and scene, and its wording."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from operator import attrgetter

from emplot.model.plot import Plot
from emplot.model.text import Span, index_at

_BARE_NUMBER = re.compile(r"(\d+|[IVXLC]+|#\d+)\.?")
_QUOTATION_MARKS = '"“”„«»'


def chapter_at(plot: Plot, offset: int | None) -> str | None:
    """The chapter's title, or its number where it has none."""
    index = None if offset is None else index_at(offset, plot.chapters)
    return None if index is None else plot.chapters[index].title or str(index + 1)


def chapter_name(plot: Plot, index: int) -> str:
    """The title of the chapter with this index, or "Chapter 3" where it has only a number."""
    title = plot.chapters[index].title or str(index + 1)
    return f"Chapter {title.removesuffix('.')}" if _BARE_NUMBER.fullmatch(title) else title


def cite_offset(plot: Plot, offset: int | None) -> str:
    """The chapter, page and scene of an offset, as far as they are known: "Chapter 3, page 41, scene 7"."""
    if offset is None:
        return ""
    chapter, page, scene = index_at(offset, plot.chapters), page_at(plot, offset), index_at(offset, plot.scenes)
    parts = [
        chapter is not None and chapter_name(plot, chapter),
        page and f"page {page}",
        scene is not None and f"scene {scene + 1}",
    ]
    return ", ".join(part for part in parts if part)


def page_at(plot: Plot, offset: int | None) -> str | None:
    """The label of the printed page on which the offset lies, if the source has pages."""
    index = 0 if offset is None else bisect_right(plot.pages, offset, key=attrgetter("start"))
    return plot.pages[index - 1].label if index else None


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
