"""The warmth between two characters in each scene, from the passages that concern them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from emplot.language.encoder import Vectors
from emplot.model.story import Interaction, Scene
from emplot.model.text import place_of
from emplot.world.relations.passages import Channel, Passage

# What a third person says of two is not their own feeling, and a sentence that names only one may be about anything.
CHANNEL_WEIGHTS: dict[Channel, float] = {
    "said_to": 1,
    "manner": 1,
    "narrated": 1,
    "said_of": 0.7,
    "thought": 0.7,
    "nearby": 0.5,
    "hearsay": 0,
}
LEAST_EVIDENCE = 0.2  # One sure passage with a warmth of 0.45 either way, or several weaker ones.
PRIOR = 0.1  # Added to the divisor, so that little evidence gives a value nearer to 0.
DIGITS = 2


def scenes_with_warmth(scenes: Sequence[Scene], passages: Sequence[Passage], warmth: Vectors) -> tuple[Scene, ...]:
    """A pair's warmth is the mean over its passages, each weighed by the square of its own.

    So one kiss is not lost among fifty remarks on the weather. A pair that has no `Interaction` yet gets one.
    """
    weighed: list[dict[tuple[str, str], list[tuple[float, float]]]] = [defaultdict(list) for _ in scenes]
    for passage, value in zip(passages, warmth.tolist(), strict=True):
        if (number := place_of(passage.start, scenes)) is not None:
            weighed[number][passage.pair].append(
                (value, value**2 * CHANNEL_WEIGHTS[passage.channel] * passage.certainty)
            )
    found = []
    for scene, pairs in zip(scenes, weighed, strict=True):
        met = {x.characters: x for x in scene.interactions}
        for pair, values in pairs.items():
            if (total := sum(weight for _, weight in values)) >= LEAST_EVIDENCE:
                mean = sum(value * weight for value, weight in values) / (total + PRIOR)
                silent = Interaction(pair, kinds=dict.fromkeys(scene.kinds, 0.0))
                met[pair] = replace(met.get(pair, silent), warmth=round(mean, DIGITS) + 0.0)
        found.append(replace(scene, interactions=tuple(met[pair] for pair in sorted(met))))
    return tuple(found)
