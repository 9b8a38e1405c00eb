"""A long tale that a first-person narrator retells in the third person, and so without quotation marks or a new "I"."""

import numpy as np

from emplot.model.text import Span, within
from emplot.narrative.story import Story
from emplot.narrative.tellings.narrators import SPARSEST_INSET
from emplot.world.chronology.cues import announces_tale, cue_masks
from emplot.world.chronology.segments import SegmentValues

# How often narration says "I", "me" or "my", per token: where the narrator takes part, and where they do not.
_TAKING_PART, _ABSENT = 1 / 50, 1 / 500
_PARAGRAPH = 0.1  # What each costs, so that a run neither begins nor ends with a heading or with mere talk.
# The log-likelihood ratio of some 1,200 tokens without an "I". It found no false tale in 25 training and dev books.
_SURE = 20
_RETURN = 3  # The narrator says "I" so often, at least, before the tale and after it.
_STRANGERS = 0.7  # The share of a tale's people, counted scene by scene, from which it is about others than the book.


def find_retold_tale(story: Story) -> Span | None:
    """The longest run of paragraphs without the narrator, if it is announced as a tale or is about strangers.

    The narrator has to take part before it, and to come back.
    """
    own = ~story.narration.spoken
    for telling in (x for x in story.tellings if x.level > 1):
        tokens = story.parse.covering(telling)
        own[tokens.start : tokens.stop] = False
    says_i = cue_masks(story.parse, ["self"])["self"] & own
    paragraphs = story.parse.paragraphs
    sizes, pronouns = (np.array([mask[x.start : x.stop].sum() for x in paragraphs]) for mask in (own, says_i))
    ratios = sizes * (_TAKING_PART - _ABSENT) - pronouns * np.log(_TAKING_PART / _ABSENT) - _PARAGRAPH
    first, stop = _best_run(ratios)
    before, after = pronouns[:first].sum(), pronouns[stop:].sum()
    if (
        ratios[first:stop].sum() < _SURE
        or min(before, after) < _RETURN
        or before * SPARSEST_INSET < sizes[:first].sum()
    ):
        return None
    tale = story.parse.span(range(paragraphs[first].start, paragraphs[stop - 1].stop))
    return tale if announces_tale(story.parse, tale.start) or is_about_strangers(story, tale) else None


def is_about_strangers(story: Story, tale: Span) -> bool:
    """Whether most of those who are present in its scenes have been in none before."""
    known = {who for scene in within(Span(0, tale.start), story.scenes) for who in scene.present}
    new = [who not in known for scene in within(tale, story.scenes) for who in scene.present]
    return sum(new) > _STRANGERS * len(new)


def _best_run(scores: SegmentValues) -> tuple[int, int]:
    """The bounds of the run with the largest sum."""
    totals = np.concatenate([[0], np.cumsum(scores)])
    stop = int((totals - np.minimum.accumulate(totals)).argmax())
    return int(totals[: stop + 1].argmin()), stop
