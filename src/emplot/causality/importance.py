"""How much an event, and with it a scene, matters to the plot."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from math import ceil
from statistics import median_low

import networkx as nx

from emplot.model.causal import Event, Link
from emplot.model.story import Scene

TURNING_POINTS = 10  # At most, and no more than one event in three.
DECAY = 0.5  # Each further link in a chain counts half as much.


def with_predicted_importance(events: Sequence[Event], predicted: Sequence[float | None]) -> tuple[Event, ...]:
    """The events with the importance that their engine predicts, and the most important as turning points.

    A user's own event gets the median. Nothing changes unless the engine has predicted all of its own.
    """
    known = [value for value in predicted if value is not None]
    if not known or any(value is None and x.origin != "user" for x, value in zip(events, predicted, strict=True)):
        return tuple(events)
    values = [median_low(known) if value is None else value for value in predicted]
    ranking = sorted(range(len(events)), key=lambda index: -values[index])
    turning = ranking[: min(TURNING_POINTS, ceil(len(events) / 3))]
    return tuple(
        replace(event, importance=values[index], turning=index in turning) for index, event in enumerate(events)
    )


def with_link_importance(events: Sequence[Event], links: Sequence[Link]) -> tuple[Event, ...]:
    """The events with an importance from their links: the weight of the chains that end or begin in each, from 0 to 1.

    A chain weighs the product of its links' scores, halved for each link after the first. This is Katz centrality in
    both directions, which in a graph without cycles takes one sweep each way.
    """
    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_nodes_from(event.id for event in events)
    graph.add_weighted_edges_from((x.cause, x.effect, x.score or 1.0) for x in links if x.kind != "sequence")
    inward, outward = _chains_ending_in(graph), _chains_ending_in(graph.reverse())
    weight = {event: inward[event] + outward[event] for event in graph}
    largest = max(weight.values(), default=0) or 1
    return tuple(replace(event, importance=round(weight[event.id] / largest, 3)) for event in events)


def _chains_ending_in(graph: "nx.DiGraph[str]") -> dict[str, float]:
    weight: dict[str, float] = {}
    for event in nx.topological_sort(graph):
        weight[event] = sum(link["weight"] * (1 + DECAY * weight[cause]) for cause, link in graph.pred[event].items())
    return weight


def with_relevance(scenes: Sequence[Scene], events: Sequence[Event]) -> tuple[Scene, ...]:
    """The scenes with their relevance: the summed importance of a scene's events, as a share of the largest sum."""
    if not events:
        return tuple(scenes)
    total: defaultdict[int | None, float] = defaultdict(float)
    for event in events:
        total[event.scene] += event.importance
    largest = max((total[index] for index in range(len(scenes))), default=0) or 1
    return tuple(replace(scene, relevance=round(total[index] / largest, 3)) for index, scene in enumerate(scenes))
