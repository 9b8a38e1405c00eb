"""The probability that one cue's tie holds: a logistic regression over the cue's binary features."""

from collections.abc import Mapping, Sequence
from functools import cache

import numpy as np
from scipy.special import expit

from emplot.language.encoder import Vectors
from emplot.storage.weights import arrays
from emplot.world.relations.cues import FIRM, RelationCue
from emplot.world.relations.evidence import CharacterTraits
from emplot.world.relations.kinship_inference import FAMILY

_OLDER = 0.3  # Of `CharacterTraits.age`: about one description more that says old.


def cue_features(cue: RelationCue, people: Mapping[str, CharacterTraits]) -> list[str]:
    """The names of the binary features that hold for a cue."""
    bearer, owner = people[cue.bearer], people[cue.owner]
    genders = {bearer.character.gender, owner.character.gender}
    namesakes = bearer.names.surnames.keys() & owner.names.surnames.keys()
    side = "before" if cue.distance < 0 else "after"
    older = bearer.age - owner.age
    age = "older" if older > _OLDER else "younger" if older < -_OLDER else "of an age"
    return [
        cue.source,
        f"{cue.source} {cue.role}",
        f"word {cue.word}",
        f"{cue.source} word {cue.word}",
        f"{cue.source} bearer {_certainty_bin(cue.bearer_certainty)}",
        f"{cue.source} owner {_certainty_bin(cue.owner_certainty)}",
        f"{cue.source} {'unreal' if cue.unreal else 'real'}",
        f"{cue.source} {'named' if bearer.named else 'nameless'}",
        f"{cue.source} {'family' if cue.tie[1] in FAMILY else 'other'} owner {_certainty_bin(cue.owner_certainty)}",
        f"{cue.role} {'spoken' if cue.spoken else 'narrated'} {'firm' if cue.source in FIRM else 'weak'}",
        f"{cue.role} {'unreal' if cue.unreal else 'real'}",
        f"{cue.source} {'spoken' if cue.spoken else 'narrated'}",
        f"{cue.source} {side} {min(abs(cue.distance).bit_length(), 9)}",
        f"{cue.role} {'man and woman' if genders == {'male', 'female'} else 'other genders'}",
        f"{cue.role} {'one surname' if namesakes else 'two surnames'}",
        f"{cue.source} owner {'named' if owner.named else 'nameless'}",
        f"{cue.role} {age}",
        *cue.traits,
        *(f"{cue.source} {trait}" for trait in cue.traits),
    ]


def cue_probabilities(cues: Sequence[RelationCue], people: Mapping[str, CharacterTraits]) -> Vectors:
    """For each cue, the probability that its tie holds, by that cue alone."""
    weights = _weights()
    odds = [sum(weights.get(trait, 0.0) for trait in cue_features(cue, people)) for cue in cues]
    return np.asarray(expit(np.array(odds, np.float32)))


def _certainty_bin(certainty: float) -> str:
    return "certain" if certainty > 0.97 else "likely" if certainty > 0.8 else "even" if certainty > 0.6 else "doubtful"


@cache
def _weights() -> dict[str, float]:
    stored = arrays("relations/cues")
    return dict(zip(stored["features"].tolist(), stored["weights"].tolist(), strict=True))
