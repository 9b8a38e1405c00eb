"""Lasting ties between characters, and the warmth between them scene by scene."""

from dataclasses import replace

from emplot.narrative.story import Story
from emplot.world.relations.assembly import build_relations
from emplot.world.relations.evidence import gather_relation_evidence
from emplot.world.relations.passages import find_pair_passages
from emplot.world.relations.scoring import score_ties
from emplot.world.relations.selection import select_consistent_ties
from emplot.world.relations.tone import predict_warmth, tone_features
from emplot.world.relations.warmth import scenes_with_warmth


def with_warmth(story: Story) -> Story:
    """The story with a warmth for each pair in each scene that gives evidence of one. The other scores stay."""
    passages = find_pair_passages(story)
    warmth = predict_warmth(tone_features(story, passages))
    return replace(story, scenes=scenes_with_warmth(story, passages, warmth))


def with_relations(story: Story) -> Story:
    """The story with its warmth, and the ties that are likely, do not contradict each other, and have a passage."""
    evidence = gather_relation_evidence(story)
    warmth = predict_warmth(evidence.tones)
    scored = score_ties(evidence, warmth)
    return replace(
        story,
        scenes=scenes_with_warmth(story, evidence.passages, warmth),
        relations=build_relations(select_consistent_ties(scored, evidence.people), story),
    )
