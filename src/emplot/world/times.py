"""The times that scenes state."""

from emplot.narrative.story import Story


def with_stated_times(story: Story) -> Story:
    return story
