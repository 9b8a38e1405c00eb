"""What tells whether an effect would still happen without one of its causes."""

from collections.abc import Mapping
from dataclasses import dataclass

from emplot.language.encoder import Vectors

Scores = Mapping[int, Mapping[int, float]]
"""For each effect, the score of each candidate cause."""


@dataclass(frozen=True, slots=True)
class Alternatives:
    """What is left if a cause is taken away.

    `through` is the event by which the cause best reaches the effect indirectly, and `instead` the other cause that
    could best take its place, being both strong and like it. Unlike causes act together, and both stay.
    """

    through: int | None
    through_strength: float
    instead: int | None
    instead_strength: float
    row: list[float]


def alternatives(cause: int, effect: int, scores: Scores, outgoing: Scores, centred: Vectors) -> Alternatives:
    score = scores[effect][cause]
    others = {other: value for other, value in scores[effect].items() if other != cause}
    indirect = {other: min(value, scores.get(other, {}).get(cause, 0)) for other, value in others.items()}
    like = {other: value * max(0.0, float(centred[other] @ centred[cause])) for other, value in others.items()}
    through, instead = (max(found, key=found.__getitem__, default=None) for found in (indirect, like))
    through_strength, instead_strength = max(indirect.values(), default=0), max(like.values(), default=0)
    elsewhere = [value for other, value in outgoing[cause].items() if other != effect]
    common = (min(value, scores.get(cause, {}).get(other, 0)) for other, value in others.items())
    beside = [(effect - 1, effect), (cause, cause + 1), (cause, effect - 1), (cause + 1, effect), (cause - 1, effect)]
    row = [
        *(score, effect - cause, through_strength, instead_strength, max(common, default=0)),
        *(sum(value > score for value in others.values()), max(others.values(), default=0), sum(others.values())),
        *(sum(value > score for value in elsewhere), max(elsewhere, default=0), sum(elsewhere)),
        *(scores.get(cause, {}).get(effect, 0), min(len(centred), 45)),
        *(scores.get(b, {}).get(a, 0) for a, b in beside),
    ]
    return Alternatives(through, through_strength, instead, instead_strength, row)


def reversed_scores(scores: Scores) -> Scores:
    """For each cause, the score of each candidate effect."""
    outgoing: dict[int, dict[int, float]] = {}
    for effect, causes in scores.items():
        for cause, score in causes.items():
            outgoing.setdefault(cause, {})[effect] = score
    return outgoing
