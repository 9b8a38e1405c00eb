"""Where each scene is set."""

from emplot.narrative.story import Story


def with_places(story: Story) -> Story:
    return story
