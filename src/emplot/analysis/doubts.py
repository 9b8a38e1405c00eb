"""What a reader should check first: the doubts about the cast whose answers are likely to change most."""

from collections.abc import Iterable

import numpy as np

from emplot.model.story import Doubt
from emplot.narrative.story import ScoredDoubt, Story

MAX_DOUBTS = 12
# The more of the book's mentions are at stake, the smaller the probability of a mistake that is worth a question.
# These and the damping were chosen on the train and dev books.
SHARES, LEAST_PROBABILITIES = (0.0002, 0.002, 0.01), (0.6, 0.3, 0.18)
DAMPING = 0.5  # The power of the mentions at stake. At 1, long shots about the leads come first.


def select_doubts(story: Story) -> tuple[Doubt, ...]:
    """The questions about the story's cast that a reader should answer first."""
    return rank_doubts(story.scored_doubts, len(story.mentions))


def rank_doubts(candidates: Iterable[ScoredDoubt], mentions: int) -> tuple[Doubt, ...]:
    """The doubts that are likely enough, by falling effect, and one for each topic.

    `mentions` is the number of mentions in the book.
    """
    doubts: dict[object, Doubt] = {}
    for scored in sorted(candidates, key=lambda x: -x.probability * x.mentions**DAMPING):
        if scored.probability >= np.interp(scored.mentions / (mentions or 1), SHARES, LEAST_PROBABILITIES):
            doubts.setdefault(_topic(scored.doubt), scored.doubt)
    return tuple(doubts.values())[:MAX_DOUBTS]


def _topic(doubt: Doubt) -> object:
    """The same for two pairs that merges have made one, and for "Gray" and "Mr. Gray" as one character's aliases."""
    if doubt.kind == "same":
        return frozenset((doubt.character, doubt.other))
    return (doubt.character, doubt.alias.split()[-1]) if doubt.alias else doubt.start
