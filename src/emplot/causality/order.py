"""The order of events in story time."""

from collections.abc import Sequence
from dataclasses import replace

import networkx as nx

from emplot.model.causal import Event, Link
from emplot.model.text import place_of
from emplot.narrative.story import Story


def with_story_order(events: Sequence[Event], links: Sequence[Link], story: Story | None) -> tuple[Event, ...]:
    """The events, still in the order told, each with its rank in story time. No cause comes after its effect.

    Ranks that the events already have are kept, as far as the links allow. The `causal` links must have no cycle.
    """
    if any(event.order is not None for event in events):
        times = _given_times(events)
    else:
        times = _estimated_times(events, story) if story else [0.0] * len(events)
    index = {event.id: number for number, event in enumerate(events)}
    causes = [(index[link.cause], index[link.effect]) for link in links if link.kind == "causal"]
    rank = {number: rank for rank, number in enumerate(_sorted_by(times, causes))}
    return tuple(replace(event, order=rank[number]) for number, event in enumerate(events))


def _given_times(events: Sequence[Event]) -> list[float]:
    """An event without a rank follows the one told before it. At the start, it precedes the first that has one."""
    time = next(event.order for event in events if event.order is not None)
    times = []
    for event in events:
        time = time if event.order is None else event.order
        times.append(float(time))
    return times


def _estimated_times(events: Sequence[Event], story: Story) -> list[float]:
    """What a flashback tells lies before the main story."""
    return [float(x.start is None or place_of(x.start, story.flashbacks) is None) for x in events]


def _sorted_by(times: Sequence[float], causes: Sequence[tuple[int, int]]) -> list[int]:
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
