"""The story's world: where its scenes are, what is told out of order, and how its people stand to each other."""

from emplot.narrative.story import Story
from emplot.world.chronology import with_flashbacks
from emplot.world.places import with_places
from emplot.world.relations import with_relations, with_warmth
from emplot.world.times import with_stated_times


def with_world(story: Story) -> Story:
    """The story with its flashbacks, stated times, places, warmth and relations."""
    return with_relations(with_warmth(with_places(with_stated_times(with_flashbacks(story)))))
