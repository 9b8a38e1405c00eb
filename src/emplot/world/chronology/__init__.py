"""What a book tells out of order: its flashbacks, and how far back they reach."""

from dataclasses import replace

from emplot.narrative.story import Story
from emplot.world.chronology.analepses import find_analepses
from emplot.world.chronology.frame_narrative import find_framed_story
from emplot.world.chronology.retold import find_retold_tale


def with_flashbacks(story: Story) -> Story:
    """The story with the passages that tell of an earlier time. A framed or retold story is one such passage."""
    passages = find_analepses(story)
    if whole := find_framed_story(story) or find_retold_tale(story):
        outside = [x for x in passages if x.end <= whole.start or x.start >= whole.end]
        passages = sorted([*outside, whole], key=lambda passage: passage.start)
    return replace(story, flashbacks=tuple(passages))
