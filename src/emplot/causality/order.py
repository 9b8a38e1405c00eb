"""The order of events in story time."""

from collections.abc import Sequence
from dataclasses import replace

import networkx as nx

from emplot.model.causal import Event, Link
from emplot.model.text import Span
from emplot.narrative.story import Story
from emplot.world.chronology.timeline import estimate_story_times


def with_story_order(events: Sequence[Event], links: Sequence[Link], story: Story | None) -> tuple[Event, ...]:
    """The events, still in the order told, each with its rank in story time. No cause comes after its effect.

    Ranks that the events already have are kept, as far as the links allow. The `causal` links must have no cycle.
    """
    times = [event.order for event in events]
    if story and all(time is None for time in times):
        spans = {x.id: Span(x.start, x.end) for x in events if x.start is not None and x.end is not None}
        ranks = dict(zip(spans, estimate_story_ranks(list(spans.values()), story), strict=True))
        times = [ranks.get(event.id) for event in events]
    index = {event.id: number for number, event in enumerate(events)}
    causes = [(index[link.cause], index[link.effect]) for link in links if link.kind == "causal"]
    rank = {number: rank for rank, number in enumerate(_sort_by_time(_fill_missing_times(times), causes))}
    return tuple(replace(event, order=rank[number]) for number, event in enumerate(events))


def estimate_story_ranks(spans: Sequence[Span], story: Story) -> list[int]:
    """For passages in the order told, their ranks in story time without regard to links. Equal times share a rank."""
    times = estimate_story_times(story, spans)
    ranks = {time: rank for rank, time in enumerate(sorted(set(times)))}
    return [ranks[time] for time in times]


def _fill_missing_times(times: Sequence[float | None]) -> list[float]:
    """An event without a time follows the one told before it. At the start, it precedes the first that has one."""
    last = next((time for time in times if time is not None), 0.0)
    return [last := last if time is None else time for time in times]


def _sort_by_time(times: Sequence[float], causes: Sequence[tuple[int, int]]) -> list[int]:
    """The events' indices by time, then as told. Where a link disagrees, the event that is told later moves.

    That is the one which looks back, if either does, and so the one whose time is less sure.
    """
    times = list(times)
    for cause, effect in sorted(causes):
        if cause < effect:
            times[effect] = max(times[effect], times[cause])
    graph: nx.DiGraph[int] = nx.DiGraph()
    graph.add_nodes_from(range(len(times)))
    graph.add_edges_from((effect, cause) for cause, effect in causes)
    # Sorting from the end puts a cause that is told late directly before its first effect.
    latest_first = nx.lexicographical_topological_sort(graph, key=lambda number: (-times[number], -number))
    return list(latest_first)[::-1]
