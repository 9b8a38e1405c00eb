"""Lasting ties between characters, and the warmth between them scene by scene."""

from emplot.narrative.story import Story


def with_warmth(story: Story) -> Story:
    return story


def with_relations(story: Story) -> Story:
    return story
