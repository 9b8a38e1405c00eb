"""Grouping a chain of events into episodes."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from math import sqrt
from typing import TypeVar

from emplot.model.causal import Event, Link
from emplot.model.text import Chapter, place_of

T = TypeVar("T", str, int)

SMALLEST_AIM, LARGEST_AIM = 4, 12  # The size aimed at is the root of the number of events, within these bounds.
SCENE_GAIN, CHAPTER_GAIN = 0.4, 0.6  # What a cut gains at such a break; cutting a sure link of neighbours costs 1.
SIZE_COST = 3.0  # What an episode of twice the size aimed at costs.


def group_into_episodes(events: Sequence[Event], links: Sequence[Link], chapters: Sequence[Chapter]) -> list[range]:
    """Runs of events of about one size, cut where few short links cross and where scenes and chapters change."""
    aim = min(max(sqrt(len(events)), SMALLEST_AIM), LARGEST_AIM)
    cuts = _cut_costs(events, links, chapters)
    best: list[tuple[float, int]] = [(0.0, 0)]
    for stop in range(1, len(events) + 1):
        starts = range(max(0, stop - 2 * LARGEST_AIM), stop)
        best.append(min((best[i][0] + cuts[i] + SIZE_COST * ((stop - i) / aim - 1) ** 2, i) for i in starts))
    episodes, stop = [], len(events)
    while stop:
        episodes.append(range(best[stop][1], stop))
        stop = best[stop][1]
    return episodes[::-1]


def episodes_from_labels(titles: Sequence[T | None]) -> tuple[list[range], list[T]]:
    """The runs of events that have one title or number, and those. An event that has none joins the episode before."""
    titled = [(place, title) for place, title in enumerate(titles) if title]
    firsts: list[tuple[int, T]] = [next(run) for _, run in groupby(titled, key=lambda entry: entry[1])]
    cuts = [0, *(place for place, _ in firsts[1:]), len(titles)] if firsts else []
    return [range(start, stop) for start, stop in pairwise(cuts)], [title for _, title in firsts]


def _cut_costs(events: Sequence[Event], links: Sequence[Link], chapters: Sequence[Chapter]) -> list[float]:
    """What it costs to begin an episode at each event."""
    place = {event.id: number for number, event in enumerate(events)}
    costs = [0.0] * len(events)
    for link in links:
        first, last = sorted((place[link.cause], place[link.effect]))
        for gap in range(first + 1, last + 1) if link.kind != "sequence" else ():
            costs[gap] += (link.score or 1.0) / (last - first)
    for gap, (before, after) in enumerate(pairwise(events), start=1):
        if before.start is not None and after.start is not None:
            new_chapter = place_of(before.start, chapters) != place_of(after.start, chapters)
            costs[gap] -= SCENE_GAIN * (before.scene != after.scene) + CHAPTER_GAIN * new_chapter
    return costs
