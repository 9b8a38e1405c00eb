"""The plot in short: its turning points, and its most important events chapter by chapter."""

from bisect import bisect_right
from collections.abc import Container, Sequence
from dataclasses import dataclass
from itertools import groupby
from operator import attrgetter

from emplot.model.causal import Event
from emplot.model.plot import Plot
from emplot.output.chronology import in_story_order
from emplot.output.citation import chapter_name

MAIN_EVENTS = 10  # As many as a book has turning points at most.
EVENTS_IN_ALL, FEWEST_A_PART = 45, 2  # Three pages of print, unless that leaves a chapter with a single sentence.


@dataclass(frozen=True, slots=True)
class SummaryPart:
    """A chapter, or an episode of a book without chapters, and all its events in the order told.

    `summary` is a language model's.
    """

    title: str
    events: tuple[Event, ...]
    summary: str = ""


def by_importance(events: Sequence[Event]) -> list[Event]:
    """Turning points first, and then the more important before the less."""
    return sorted(events, key=lambda event: (not event.turning, -event.importance))


def main_events(plot: Plot) -> list[Event]:
    """The turning points in the order told. Where none is marked, the most important events."""
    main = {event.id for event in plot.events if event.turning}
    main = main or {event.id for event in by_importance(plot.events)[:MAIN_EVENTS]}
    return [event for event in plot.events if event.id in main]


def main_events_heading(plot: Plot) -> str:
    return "Turning points" if any(event.turning for event in plot.events) else "Main events"


def summary_parts(plot: Plot) -> list[SummaryPart]:
    """The parts of the summary: the chapters, or else the episodes.

    A story of one episode is one part without a title. So is a language model's summary of a book without chapters.
    """
    if not plot.events:
        return []
    if len(plot.chapters) > 1:
        return _chapters(plot)
    summary = " ".join(each.text for each in plot.summaries)
    if len(plot.episodes) < 2:
        return [SummaryPart("", plot.events, summary)]
    numbers = {event: number for number, episode in enumerate(plot.episodes) for event in episode.events}
    groups = _grouped(plot.events, [numbers.get(event.id) for event in plot.events], len(plot.episodes))
    parts = [SummaryPart(_episode_heading(number, events), events) for number, events in enumerate(groups, 1) if events]
    return [SummaryPart("", (), summary), *parts] if summary else parts


def parts_in_story_order(plot: Plot, event_ids: Container[str]) -> list[SummaryPart]:
    """The events with these ids, the earliest first. Those that follow each other and share a chapter are one part."""
    titles = {event.id: part.title for part in summary_parts(plot) for event in part.events}
    runs = groupby((event for event in in_story_order(plot) if event.id in event_ids), lambda event: titles[event.id])
    return [SummaryPart(title and f"Told in: {title}", tuple(events)) for title, events in runs]


def summary_event_ids(plot: Plot, parts: Sequence[SummaryPart], per_part: int | None = None) -> set[str]:
    """The ids of the events that a summary shows: the main events, and the `per_part` most important of each part.

    By default, the fewer parts a book has, the more events each gets.
    """
    if per_part is None:
        per_part = max(EVENTS_IN_ALL // max(len(parts), 1), FEWEST_A_PART)
    leading = (event for part in parts for event in by_importance(part.events)[:per_part])
    return {event.id for event in (*main_events(plot), *leading)}


def _chapters(plot: Plot) -> list[SummaryPart]:
    """A part for each chapter, and one for anything before the first heading, which has the number 0."""
    start = attrgetter("start")
    numbers = [None if x.start is None else bisect_right(plot.chapters, x.start, key=start) for x in plot.events]
    opening, *groups = _grouped(plot.events, numbers, len(plot.chapters) + 1)
    summaries = [""] * (len(plot.chapters) + 1)
    for summary in plot.summaries:
        number = bisect_right(plot.chapters, (summary.start + summary.end) // 2, key=start)
        summaries[number] = f"{summaries[number]} {summary.text}".strip()
    parts = [
        SummaryPart(chapter_name(plot, index), events, summaries[index + 1]) for index, events in enumerate(groups)
    ]
    return (
        [SummaryPart("Before the first chapter", opening, summaries[0]), *parts] if opening or summaries[0] else parts
    )


def _grouped(events: Sequence[Event], numbers: Sequence[int | None], count: int) -> list[tuple[Event, ...]]:
    """Group the events by number. One without a number, such as a user's own, stays with the one before it."""
    groups: list[list[Event]] = [[] for _ in range(count)]
    current = next((number for number in numbers if number is not None), 0)
    for event, number in zip(events, numbers, strict=True):
        current = current if number is None else number
        groups[current].append(event)
    return list(map(tuple, groups))


def _episode_heading(number: int, events: Sequence[Event]) -> str:
    """The episode's number and scenes. Its title would mostly repeat one of the events below it."""
    scenes = sorted({event.scene + 1 for event in events if event.scene is not None})
    if not scenes:
        return f"Episode {number}"
    return f"Episode {number}, " + (f"scenes {scenes[0]}–{scenes[-1]}" if scenes[1:] else f"scene {scenes[0]}")
