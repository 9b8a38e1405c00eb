"""The story's world: where its scenes are, what is told out of order, and how its people stand to each other."""

from collections.abc import Callable
from dataclasses import replace

from emplot.model.text import Span
from emplot.narrative.story import Story
from emplot.world.chronology import with_flashbacks
from emplot.world.places import with_places
from emplot.world.relations import with_relations, with_warmth
from emplot.world.times import with_stated_times


def with_world(
    story: Story,
    flashbacks: tuple[Span, ...] | None = None,
    *,
    places: Callable[[Story], Story] | None = with_places,
    relations: bool = True,
) -> Story:
    """The story with its flashbacks, stated times and warmth, the places that `places` gives it, and any relations.

    `flashbacks` that are known already are not looked for again.
    """
    story = with_stated_times(with_flashbacks(story) if flashbacks is None else replace(story, flashbacks=flashbacks))
    story = places(story) if places else story
    return with_relations(story) if relations else with_warmth(story)
