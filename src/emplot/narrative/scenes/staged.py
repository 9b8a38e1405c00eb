"""Scenes and presence as a language model has stated them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from emplot.model.text import Span, overlap, place_of, within
from emplot.narrative.corrections.model_cast import ModelScene, successors
from emplot.narrative.presence import Presence
from emplot.narrative.scenes.boundaries import MIN_WORDS, joined
from emplot.narrative.story import Cast

LEAST_STAY = 0.25  # Of a scene that holds several of the model's, for someone to count as present in it.


def staged_starts(content: str, staged: Sequence[ModelScene], own: Sequence[int], min_words: int | None) -> list[int]:
    """Where the model's scenes begin, and emplot's `own` where it has stated none. One that is too short is joined."""
    edges = {0, *(edge for scene in staged for edge in (scene.start, scene.end))}
    starts = sorted(edges.union(start for start in own if place_of(start, staged) is None) - {len(content)})
    places = np.cumsum([0, *(len(content[a:b].split()) for a, b in pairwise([*starts, len(content)]))])
    rows = joined(range(1, len(starts)), places, (), MIN_WORDS if min_words is None else min_words)
    return [starts[row] for row in rows]


def staged_presence(
    scenes: Sequence[Span], staged: Sequence[ModelScene], before: Cast, after: Cast
) -> Iterator[Presence]:
    """For each scene that the model has seen, and each character whom it knows.

    `before` is the model's cast and `after` the corrected one. Where a reader has moved a name from one person to
    another, nothing is stated of either in that scene.
    A model that finds nobody in any scene has not answered the question.
    """
    if not any(one.present for one in staged):
        return
    ids, now = successors(before, after), {mention.start: mention.character for mention in after.mentions}
    for scene in scenes:
        stays, seen = Counter[str](), 0
        for one in staged:
            if shared := overlap(scene, one):
                stays.update(dict.fromkeys((ids[key] for key in one.present if key in ids), shared))
                seen += shared
        if seen:
            names = (x for x in within(scene, before.mentions) if x.kind != "pronoun" and x.start in now)
            pairs = ((ids.get(x.character), now[x.start]) for x in names)
            known = set(ids.values()).difference(*(pair for pair in pairs if pair[0] != pair[1]))
            yield from (Presence(scene.start, key, stays[key] >= LEAST_STAY * seen) for key in sorted(known))
