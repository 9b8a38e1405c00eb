"""Scenes and presence as a language model has stated them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from emplot.model.text import Span, index_at, overlap, within
from emplot.narrative.corrections.model_cast import ModelScene, successors
from emplot.narrative.presence import Presence
from emplot.narrative.scenes.boundaries import MIN_WORDS, join_short_scenes
from emplot.narrative.story import Cast

LEAST_STAY = 0.25  # The share of a scene that someone must stay for, where it holds several of the model's.


def model_scene_starts(
    content: str, stated: Sequence[ModelScene], own: Sequence[int], min_words: int | None
) -> list[int]:
    """Where the model's scenes begin, and emplot's `own` where it has stated none. A short one is joined."""
    edges = {0, *(edge for scene in stated for edge in (scene.start, scene.end))}
    starts = sorted(edges.union(start for start in own if index_at(start, stated) is None) - {len(content)})
    words_before = np.cumsum([0, *(len(content[a:b].split()) for a, b in pairwise([*starts, len(content)]))])
    kept = join_short_scenes(range(1, len(starts)), words_before, (), MIN_WORDS if min_words is None else min_words)
    return [starts[index] for index in kept]


def model_presence(
    scenes: Sequence[Span], stated: Sequence[ModelScene], before: Cast, after: Cast
) -> Iterator[Presence]:
    """Whether each character whom the model knows is present, in each scene that it has seen.

    `before` is the model's cast and `after` the corrected one. Where a reader has moved a name from one person to
    another, nothing is stated of either in that scene.
    A model that finds nobody in any scene has not answered the question.
    """
    if not any(one.present for one in stated):
        return
    ids, now = successors(before, after), {mention.start: mention.character for mention in after.mentions}
    for scene in scenes:
        stays, seen = Counter[str](), 0
        for one in stated:
            if shared := overlap(scene, one):
                stays.update(dict.fromkeys((ids[key] for key in one.present if key in ids), shared))
                seen += shared
        if seen:
            names = (x for x in within(scene, before.mentions) if x.kind != "pronoun" and x.start in now)
            pairs = ((ids.get(x.character), now[x.start]) for x in names)
            known = set(ids.values()).difference(*(pair for pair in pairs if pair[0] != pair[1]))
            yield from (Presence(scene.start, key, stays[key] >= LEAST_STAY * seen) for key in sorted(known))
