"""Presence: who is bodily in each scene, as opposed to being thought of, written to or talked about.

Someone who is silent for a page has not left, so a ranker weighs a character's occurrences in a scene together with
those around it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from emplot.model.text import Span, Text, index_at
from emplot.narrative.mentions.probes import Probes
from emplot.narrative.narration import Narration
from emplot.narrative.presence.features import presence_candidates
from emplot.narrative.presence.occurrences import scene_utterances
from emplot.narrative.ranker import load_ranker
from emplot.narrative.story import Cast

PRESENCE_THRESHOLD = 0.45
BRIEF_SCENE = 60  # Tokens. The ranker has seen no scene so short; in one, the subject of what happens is there.
SPEAKER_THRESHOLD = 0.9  # Whoever speaks in a scene with this certainty is in it, if only for a moment.


class Presence(NamedTuple):
    """A user's statement that a character is, or is not, present in the scene that holds an offset."""

    offset: int
    character: str
    there: bool


def predict_presence(
    scenes: Sequence[Span],
    text: Text,
    narration: Narration,
    cast: Cast,
    probes: Probes,
    stated: Sequence[Presence] = (),
) -> list[frozenset[str]]:
    """The ids of the characters in each scene. What is `stated` outranks the ranker."""
    present: list[set[str]] = [set() for _ in scenes]
    candidates = presence_candidates(scenes, text, narration, cast, probes)
    if len(candidates.asked):
        indices = candidates.asked // len(cast.characters)
        is_brief = np.array([len(narration.parse.covering(scene)) < BRIEF_SCENE for scene in scenes])
        is_subject = (candidates.features.column("acts") > 0) | (candidates.features.column("is") > 0)
        is_present = (load_ranker("presence")(candidates) >= PRESENCE_THRESHOLD) | (is_brief[indices] & is_subject)
        for index, character in zip(indices[is_present], candidates.options[is_present], strict=True):
            present[index].add(cast.characters[character].id)
    for speech in (utterance.speech for utterance in scene_utterances(narration)):
        scene = index_at(speech.start, scenes)
        if speech.speaker and scene is not None and (speech.speaker_certainty or 1) >= SPEAKER_THRESHOLD:
            present[scene].add(speech.speaker)
    for offset, character, there in stated:
        own = present[index_at(offset, scenes) or 0]
        own.add(character) if there else own.discard(character)
    return list(map(frozenset, present))
