"""Lasting ties between characters, and the warmth between them scene by scene."""

from dataclasses import replace

from emplot.narrative.story import Story
from emplot.world.relations.evidence import evidence_in
from emplot.world.relations.passages import passages_in
from emplot.world.relations.scoring import scored_ties
from emplot.world.relations.selection import consistent
from emplot.world.relations.stretches import relations_of
from emplot.world.relations.tone import tone_features, warmth_of
from emplot.world.relations.warmth import scenes_with_warmth


def with_warmth(story: Story) -> Story:
    """The story with a warmth for each pair in each scene that gives evidence of one. The other scores stay."""
    passages = passages_in(story)
    warmth = warmth_of(tone_features(story, passages))
    return replace(story, scenes=scenes_with_warmth(story, passages, warmth))


def with_relations(story: Story) -> Story:
    """The story with its warmth, and the ties that are likely, do not contradict each other, and have a passage."""
    evidence = evidence_in(story)
    warmth = warmth_of(evidence.tones)
    scored = scored_ties(evidence, warmth)
    return replace(
        story,
        scenes=scenes_with_warmth(story, evidence.passages, warmth),
        relations=relations_of(consistent(scored, evidence.people), story),
    )
