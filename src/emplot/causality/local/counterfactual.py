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
    features: dict[str, float]


def alternatives(cause: int, effect: int, scores: Scores, outgoing: Scores, centred: Vectors) -> Alternatives:
    score = scores[effect][cause]
    others = {other: value for other, value in scores[effect].items() if other != cause}
    indirect = {other: min(value, scores.get(other, {}).get(cause, 0)) for other, value in others.items()}
    like = {other: value * max(0.0, float(centred[other] @ centred[cause])) for other, value in others.items()}
    through, instead = (max(found, key=found.__getitem__, default=None) for found in (indirect, like))
    through_strength, instead_strength = max(indirect.values(), default=0), max(like.values(), default=0)
    elsewhere = [value for other, value in outgoing[cause].items() if other != effect]
    common = (min(value, scores.get(cause, {}).get(other, 0)) for other, value in others.items())
    neighbouring = {
        "into the effect from the event before it": (effect - 1, effect),
        "from the cause to the event after it": (cause, cause + 1),
        "from the cause to the event before the effect": (cause, effect - 1),
        "into the effect from the event after the cause": (cause + 1, effect),
        "into the effect from the event before the cause": (cause - 1, effect),
    }
    features = {
        "score": score,
        "events between": effect - cause,
        "best indirect path": through_strength,
        "best substitute cause": instead_strength,
        "best common cause": max(common, default=0),
        "better causes": sum(value > score for value in others.values()),
        "best other cause": max(others.values(), default=0),
        "sum of other causes": sum(others.values()),
        "better effects": sum(value > score for value in elsewhere),
        "best other effect": max(elsewhere, default=0),
        "sum of other effects": sum(elsewhere),
        "score reversed": scores.get(cause, {}).get(effect, 0),
        "events": min(len(centred), 45),
        **{f"score {name}": scores.get(end, {}).get(start, 0) for name, (start, end) in neighbouring.items()},
    }
    return Alternatives(through, through_strength, instead, instead_strength, features)


def reversed_scores(scores: Scores) -> Scores:
    """For each cause, the score of each candidate effect."""
    outgoing: dict[int, dict[int, float]] = {}
    for effect, causes in scores.items():
        for cause, score in causes.items():
            outgoing.setdefault(cause, {})[effect] = score
    return outgoing
