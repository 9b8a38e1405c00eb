"""What is told out of order, for the summary, the tables and the charts."""

from bisect import bisect_left, bisect_right
from operator import attrgetter

from emplot.model.causal import Event
from emplot.model.plot import Plot
from emplot.model.text import Span, index_at, overlap

DIGITS = 4


def in_story_order(plot: Plot) -> list[Event]:
    """The events that have a rank in story time, the earliest first."""
    return sorted((event for event in plot.events if event.order is not None), key=lambda event: event.order or 0)


def is_in_flashback(plot: Plot, event: Event) -> bool | None:
    """Whether the middle of the event's passage lies in a flashback. None for an event without a passage."""
    if event.start is None or event.end is None:
        return None
    return index_at((event.start + event.end) // 2, plot.flashbacks) is not None


def flashback_share(plot: Plot, span: Span) -> float:
    """How much of the span is flashback, from 0 to 1."""
    first = bisect_right(plot.flashbacks, span.start, key=attrgetter("end"))
    last = bisect_left(plot.flashbacks, span.end, key=attrgetter("start"))
    shared = sum(overlap(span, other) for other in plot.flashbacks[first:last])
    return round(shared / max(span.end - span.start, 1), DIGITS)
