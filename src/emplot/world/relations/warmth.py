"""The warmth between two characters in each scene, from the passages that concern them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from emplot.language.clause import Clause
from emplot.language.encoder import Vectors
from emplot.model.story import Interaction, Scene
from emplot.model.text import place_of, within
from emplot.narrative.story import Story
from emplot.world.relations.passages import Channel, Passage

# What a third person says of two is not their own feeling, and a sentence that names only one may be about anything.
CHANNEL_WEIGHTS: dict[Channel, float] = {
    "said_to": 1,
    "manner": 1,
    "narrated": 1,
    "said_of": 0.7,
    "thought": 0.7,
    "nearby": 0.5,
    "together": 0.5,
    "hearsay": 0,
}
LONG_PASSAGE = 40  # Tokens. A longer one counts for less, since much of it is about something else.
# Both were chosen on the development novels, to tell the scenes of enemies from those of friends and lovers.
LEAST_EVIDENCE = 0.2  # One sure passage with a warmth of 0.45 either way, or several weaker ones.
PRIOR = 0.3  # Added to the divisor, so that little evidence gives a value nearer to 0.
DIGITS = 2


def scenes_with_warmth(story: Story, passages: Sequence[Passage], warmth: Vectors) -> tuple[Scene, ...]:
    """A pair's warmth is the mean over its passages, each weighed by the square of its own.

    So one kiss is not lost among fifty remarks on the weather. A pair that has no `Interaction` yet gets one.
    """
    weighed: list[dict[tuple[str, str], list[tuple[float, float]]]] = [defaultdict(list) for _ in story.scenes]
    for passage, value in zip(passages, warmth.tolist(), strict=True):
        if (number := place_of(passage.start, story.scenes)) is not None:
            weighed[number][passage.pair].append((value, value**2 * _bearing(passage, story.clauses)))
    found = []
    for scene, pairs in zip(story.scenes, weighed, strict=True):
        met = {x.characters: x for x in scene.interactions}
        for pair, values in pairs.items():
            if (total := sum(weight for _, weight in values)) >= LEAST_EVIDENCE:
                mean = sum(value * weight for value, weight in values) / (total + PRIOR)
                silent = Interaction(pair, kinds=dict.fromkeys(scene.kinds, 0.0))
                met[pair] = replace(met.get(pair, silent), warmth=round(mean, DIGITS) + 0.0)
        found.append(replace(scene, interactions=tuple(met[pair] for pair in sorted(met))))
    return tuple(found)


def _bearing(passage: Passage, clauses: Sequence[Clause]) -> float:
    """How far the passage tells of these two now. "He had loved her" tells of an earlier time."""
    past = [clause.past_perfect for clause in within(passage, clauses) if clause.role == "main"]
    now = 1 - sum(past) / len(past) if past else 1
    return CHANNEL_WEIGHTS[passage.channel] * passage.certainty * now * min(1, LONG_PASSAGE / len(passage.tokens))
