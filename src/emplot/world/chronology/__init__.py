"""Flashbacks, and the times that scenes state."""

from emplot.narrative.story import Story


def with_flashbacks(story: Story) -> Story:
    return story


def with_stated_times(story: Story) -> Story:
    return story
