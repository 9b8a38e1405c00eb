"""What a reader should check first: the doubts about the cast whose answers are likely to change most."""

from collections.abc import Iterable

from emplot.model.story import Doubt
from emplot.narrative.story import Story, Suspicion

MOST = 12
# These three were chosen on the train and dev books.
LEAST_PROBABILITY = 0.18
LEAST_SHARE = 0.0003  # Of the book's mentions, which the answer can be expected to move.
DAMPING = 0.5  # The power of the mentions at stake. At 1, the list fills with long shots about the leads.


def first_to_check(story: Story) -> tuple[Doubt, ...]:
    return ranked(story.suspicions, len(story.mentions))


def ranked(suspicions: Iterable[Suspicion], mentions: int) -> tuple[Doubt, ...]:
    """`mentions` is their number in the book. Of two questions on one topic, only the better is asked."""
    worthwhile = [
        x
        for x in suspicions
        if x.probability >= LEAST_PROBABILITY and x.probability * x.mentions >= LEAST_SHARE * mentions
    ]
    doubts: dict[object, Doubt] = {}
    for suspicion in sorted(worthwhile, key=lambda x: -x.probability * x.mentions**DAMPING):
        doubts.setdefault(_topic(suspicion.doubt), suspicion.doubt)
    return tuple(doubts.values())[:MOST]


def _topic(doubt: Doubt) -> object:
    """The same for two pairs that merges have made one, and for "Gray" and "Mr. Gray" as one character's aliases."""
    if doubt.kind == "same":
        return frozenset((doubt.character, doubt.other))
    return (doubt.character, doubt.alias.split()[-1]) if doubt.alias else doubt.start
