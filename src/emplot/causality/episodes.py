"""Grouping a chain of events into episodes."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from math import sqrt
from typing import TypeVar

from emplot.model.causal import Event, Link
from emplot.model.text import Chapter, index_at

T = TypeVar("T", str, int)

SMALLEST_TARGET, LARGEST_TARGET = 4, 12  # Bounds of the target size, which is the root of the number of events.
SCENE_GAIN, CHAPTER_GAIN = 0.4, 0.6  # What a cut gains at such a break; cutting a sure link of neighbours costs 1.
SIZE_COST = 3.0  # What an episode of twice the target size costs.


def group_into_episodes(events: Sequence[Event], links: Sequence[Link], chapters: Sequence[Chapter]) -> list[range]:
    """Segment the events into runs of about one size, by dynamic programming.

    A cut is cheap where few short links cross it, and where the scene or the chapter changes.
    """
    target_size = min(max(sqrt(len(events)), SMALLEST_TARGET), LARGEST_TARGET)
    cuts = _cut_costs(events, links, chapters)
    best: list[tuple[float, int]] = [(0.0, 0)]  # For each prefix, its least cost and its last episode's start.
    for stop in range(1, len(events) + 1):
        starts = range(max(0, stop - 2 * LARGEST_TARGET), stop)
        costs = (best[i][0] + cuts[i] + SIZE_COST * ((stop - i) / target_size - 1) ** 2 for i in starts)
        best.append(min(zip(costs, starts, strict=True)))
    episodes, stop = [], len(events)
    while stop:
        episodes.append(range(best[stop][1], stop))
        stop = best[stop][1]
    return episodes[::-1]


def episodes_from_labels(labels: Sequence[T | None]) -> tuple[list[range], list[T]]:
    """The runs of events with one title or number, and each run's label. An unlabelled event joins the run before."""
    labelled = [(index, label) for index, label in enumerate(labels) if label]
    starts: list[tuple[int, T]] = [next(run) for _, run in groupby(labelled, key=lambda entry: entry[1])]
    cuts = [0, *(index for index, _ in starts[1:]), len(labels)] if starts else []
    return [range(start, stop) for start, stop in pairwise(cuts)], [label for _, label in starts]


def _cut_costs(events: Sequence[Event], links: Sequence[Link], chapters: Sequence[Chapter]) -> list[float]:
    """What it costs to begin an episode at each event."""
    indices = {event.id: number for number, event in enumerate(events)}
    costs = [0.0] * len(events)
    for link in links:
        first, last = sorted((indices[link.cause], indices[link.effect]))
        for gap in range(first + 1, last + 1) if link.kind != "sequence" else ():
            costs[gap] += (link.score or 1.0) / (last - first)
    for gap, (before, after) in enumerate(pairwise(events), start=1):
        if before.start is not None and after.start is not None:
            new_chapter = index_at(before.start, chapters) != index_at(after.start, chapters)
            costs[gap] -= SCENE_GAIN * (before.scene != after.scene) + CHAPTER_GAIN * new_chapter
    return costs
