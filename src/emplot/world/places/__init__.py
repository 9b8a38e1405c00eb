"""Where each scene is set."""

from dataclasses import replace

from emplot.narrative.story import Story
from emplot.storage.weights import trees
from emplot.world.places.choice import choose_settings
from emplot.world.places.clustering import identify_places
from emplot.world.places.cues import mention_flags
from emplot.world.places.features import place_features
from emplot.world.places.localities import find_localities
from emplot.world.places.mentions import find_place_mentions, group_by_key
from emplot.world.places.probes import probe_places, scenery_vectors


def with_places(story: Story) -> Story:
    """The story with its places, and each scene with its own, or with none where the book does not make it clear."""
    mentions = find_place_mentions(story)
    if not mentions or not story.scenes:
        return story
    cues, uses = mention_flags(story, mentions), group_by_key(mentions)
    scenery = scenery_vectors(story)
    evidence = place_features(story, mentions, cues, probe_places(story, mentions, cues, scenery), scenery)
    probabilities = trees("places/ranker").predict(evidence.choices.features)
    localities = find_localities(story, mentions, cues, evidence.neighbours)
    settings = choose_settings(story.parse.language, evidence, probabilities, localities, uses)
    places, of_scene = identify_places(story, settings, uses, evidence.neighbours)
    scenes = tuple(replace(scene, place=place) for scene, place in zip(story.scenes, of_scene, strict=True))
    return replace(story, places=places, scenes=scenes)
