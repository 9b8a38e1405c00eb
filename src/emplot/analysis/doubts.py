"""What a reader should check first: the doubts about the cast whose answers are likely to change most."""

from collections.abc import Iterable

import numpy as np

from emplot.model.story import Doubt
from emplot.narrative.story import ScoredDoubt, Story

MOST = 12
# The more of the book's mentions are at stake, the smaller the probability of a mistake that is worth a question.
# These and the damping were chosen on the train and dev books.
SHARES, LEAST_PROBABILITIES = (0.0002, 0.002, 0.01), (0.6, 0.3, 0.18)
DAMPING = 0.5  # The power of the mentions at stake. At 1, long shots about the leads come first.


def first_to_check(story: Story) -> tuple[Doubt, ...]:
    return ranked(story.suspicions, len(story.mentions))


def ranked(suspicions: Iterable[ScoredDoubt], mentions: int) -> tuple[Doubt, ...]:
    """`mentions` is their number in the book. Of two questions on one topic, only the better is asked."""
    doubts: dict[object, Doubt] = {}
    for suspicion in sorted(suspicions, key=lambda x: -x.probability * x.mentions**DAMPING):
        if suspicion.probability >= np.interp(suspicion.mentions / (mentions or 1), SHARES, LEAST_PROBABILITIES):
            doubts.setdefault(_topic(suspicion.doubt), suspicion.doubt)
    return tuple(doubts.values())[:MOST]


def _topic(doubt: Doubt) -> object:
    """The same for two pairs that merges have made one, and for "Gray" and "Mr. Gray" as one character's aliases."""
    if doubt.kind == "same":
        return frozenset((doubt.character, doubt.other))
    return (doubt.character, doubt.alias.split()[-1]) if doubt.alias else doubt.start
