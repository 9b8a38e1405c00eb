"""Where a place in the text would be found in the printed book."""

from bisect import bisect_right
from operator import attrgetter

from emplot.model.plot import Plot
from emplot.model.text import place_of


def chapter_at(plot: Plot, offset: int | None) -> str | None:
    """The chapter's title, or its number where it has none."""
    place = None if offset is None else place_of(offset, plot.chapters)
    return None if place is None else plot.chapters[place].title or str(place + 1)


def page_at(plot: Plot, offset: int | None) -> str | None:
    place = 0 if offset is None else bisect_right(plot.pages, offset, key=attrgetter("start"))
    return plot.pages[place - 1].label if place else None


def passage(plot: Plot, start: int | None, end: int | None) -> str | None:
    """The wording of a span, on one line."""
    return None if start is None else " ".join(plot.text[start:end].split())
