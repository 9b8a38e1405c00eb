"""Temporal closeness: how soon a character reaches the others through the scenes that follow."""

from collections.abc import Iterable
from typing import Literal

import numpy as np

from emplot.model.arguments import checked

Method = Literal["harmonic", "teneto"]


@checked
def temporal_closeness(steps: Iterable[Iterable[str]], method: Method = "harmonic") -> dict[str, float]:
    """Compute the temporal closeness of each character: how soon they reach the others through the steps that follow.

    All who share a step meet. The distance from i to j, starting at step t, is `arrival - t + 1`, where a path may
    wait, and may lead through go-betweens within a step. Whoever cannot be reached adds 0. One backward sweep takes
    O(appearances x characters).

    Args:
        steps: The names of those present at each step, such as each scene.
        method: "harmonic" is the mean of `1 / distance` over all other characters and all starts. "teneto" is the
            mean of `1 / tau` over all other characters, where tau is the mean distance over those starts from which
            j can be reached. It favours whoever appears early.

    Returns:
        The closeness, from 0 to 1, of everyone who is present at some step.

    References:
        "teneto" is the measure of Konle and Jannidis (2022), "Modeling Plots of Narrative Texts as Temporal Graphs",
        Computational Humanities Research, CEUR Workshop Proceedings 3290.

    >>> temporal_closeness([{"a", "b"}, {"a", "b"}])
    {'a': 1.0, 'b': 1.0}
    """
    present = [frozenset(step) for step in steps]
    names = sorted(frozenset().union(*present))
    if len(names) < 2:
        return dict.fromkeys(names, 0.0)
    index_of = {name: i for i, name in enumerate(names)}
    meetings = [sorted(index_of[name] for name in step) for step in present]
    never = len(present)
    harmonic = np.concatenate([[0.0], np.cumsum(1 / np.arange(1, never + 2))])
    arrival = np.full((len(names), len(names)), never, np.int32)
    sums, starts = np.zeros(arrival.shape), np.zeros(arrival.shape, np.int32)

    for step, before in reversed(list(enumerate(_previous_appearances(meetings)))):
        if not (cast := meetings[step]):
            continue
        earliest = arrival[cast].min(axis=0)
        earliest[cast] = step
        arrival[cast] = earliest
        # These arrivals hold for every start since the character last appeared, so those starts are summed at once.
        reached, last = earliest < never, np.array(before)[:, None]
        if method == "harmonic":
            sums[cast] += reached * (harmonic[earliest - last] - harmonic[earliest - step])
        else:
            sums[cast] += reached * (step - last) * (earliest + 1 - (last + 1 + step) / 2)
            starts[cast] += reached * (step - last)

    pair_closeness = sums / never if method == "harmonic" else starts / np.maximum(sums, 1)
    np.fill_diagonal(pair_closeness, 0)
    # Rounding keeps characters in like positions from differing by the order of summation.
    return {
        name: round(float(total) / (len(names) - 1), 12)
        for name, total in zip(names, pair_closeness.sum(1), strict=True)
    }


def _previous_appearances(meetings: list[list[int]]) -> list[list[int]]:
    """For each member of each step, the step at which they were last present, or -1."""
    latest: dict[int, int] = {}
    found = []
    for step, cast in enumerate(meetings):
        found.append([latest.get(member, -1) for member in cast])
        latest.update(dict.fromkeys(cast, step))
    return found
