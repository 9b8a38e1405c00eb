"""What a book tells out of order: its flashbacks, and how far back they reach."""

from dataclasses import replace

from emplot.narrative.story import Story
from emplot.world.chronology.analepses import find_analepses
from emplot.world.chronology.frames import framed_story


def with_flashbacks(story: Story) -> Story:
    """The story with the passages that tell of an earlier time. A story inside a frame is one such passage."""
    passages = find_analepses(story)
    if framed := framed_story(story):
        outside = [x for x in passages if x.end <= framed.start or x.start >= framed.end]
        passages = sorted([*outside, framed], key=lambda passage: passage.start)
    return replace(story, flashbacks=tuple(passages))
