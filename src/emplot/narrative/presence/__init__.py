"""Who is bodily there in each scene, as opposed to being thought of, written to or talked about.

Someone who is silent for a page has not left, so a ranker weighs the signs in a scene together with those around it.
"""

from collections.abc import Sequence
from typing import NamedTuple

from emplot.model.text import Span, Text, place_of
from emplot.narrative.mentions.probes import Probes
from emplot.narrative.narration import Narration
from emplot.narrative.presence.features import presence_candidates
from emplot.narrative.presence.occurrences import present_speech
from emplot.narrative.ranker import load_ranker
from emplot.narrative.story import Cast

PRESENCE_THRESHOLD = 0.45
BRIEF_SCENE = 60  # Tokens. The ranker has seen no scene so short; in one, the subject of what happens is there.
SPEAKER_THRESHOLD = 0.9  # Whoever speaks in a scene with this certainty is in it, if only for a moment.


class Presence(NamedTuple):
    """A reader's word that a character is, or is not, there in the scene that holds an offset."""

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
    candidates = presence_candidates(scenes, text, narration, cast, probes)
    present: list[set[str]] = [set() for _ in scenes]
    probabilities = trained("presence")(candidates)
    brief = [len(narration.parse.covering(scene)) < BRIEF_SCENE for scene in scenes]
    for question, character, probability, row in zip(
        candidates.asked, candidates.options, probabilities, candidates.features.values, strict=True
    ):
        number = question // len(cast.characters)
        if probability >= PRESENCE_THRESHOLD or (
            brief[number] and any(row[candidates.features.names.index(x)] for x in ("acts", "is"))
        ):
            present[number].add(cast.characters[character].id)
    for said in present_speech(narration, cast):
        scene = place_of(said.start, scenes)
        if said.speaker and scene is not None and (said.speaker_certainty or 1) >= SPEAKER_THRESHOLD:
            present[scene].add(said.speaker)
    for offset, character, there in stated:
        own = present[place_of(offset, scenes) or 0]
        own.add(character) if there else own.discard(character)
    return list(map(frozenset, present))
