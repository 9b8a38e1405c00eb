"""The features from which trees predict whether an effect would still happen without one of its causes."""

from dataclasses import dataclass

from emplot.causality.local.link_scorer import LinkScores
from emplot.language.encoder import Vectors

LONG_CHAIN = 45  # Events. The trees need not tell longer chains apart.


@dataclass(frozen=True, slots=True)
class Alternatives:
    """What else would lead to an effect if one cause were taken away, and the `features` of that link.

    `through` is the event by which the cause best reaches the effect indirectly, and `instead` the other cause that
    could best take its place, being both strong and like it. Unlike causes act together, and both stay.
    """

    through: int | None
    through_strength: float
    instead: int | None
    instead_strength: float
    features: dict[str, float]


def find_alternatives(cause: int, effect: int, scores: LinkScores, centred: Vectors) -> Alternatives:
    """`centred` has each event's unit vector, less what the chain's events share."""
    score = scores.of(cause, effect)
    other_causes = {other: value for other, value in scores.causes[effect].items() if other != cause}
    other_effects = [value for other, value in scores.effects[cause].items() if other != effect]
    indirect = {other: min(value, scores.of(cause, other)) for other, value in other_causes.items()}
    common = [min(value, scores.of(other, cause)) for other, value in other_causes.items()]
    similarity = (centred[list(other_causes)] @ centred[cause]).clip(min=0).tolist()
    substitutes = {other: value * like for (other, value), like in zip(other_causes.items(), similarity, strict=True)}
    (through, through_strength), (instead, instead_strength) = _strongest(indirect), _strongest(substitutes)
    features = {
        "score": score,
        "events between": effect - cause,
        "best indirect path": through_strength,
        "best substitute cause": instead_strength,
        "best common cause": max(common, default=0),
        "better causes": sum(value > score for value in other_causes.values()),
        "best other cause": max(other_causes.values(), default=0),
        "sum of other causes": sum(other_causes.values()),
        "better effects": sum(value > score for value in other_effects),
        "best other effect": max(other_effects, default=0),
        "sum of other effects": sum(other_effects),
        "score reversed": scores.of(effect, cause),
        "events": min(len(centred), LONG_CHAIN),
        "score into the effect from the event before it": scores.of(effect - 1, effect),
        "score from the cause to the event after it": scores.of(cause, cause + 1),
        "score from the cause to the event before the effect": scores.of(cause, effect - 1),
        "score into the effect from the event after the cause": scores.of(cause + 1, effect),
        "score into the effect from the event before the cause": scores.of(cause - 1, effect),
    }
    return Alternatives(through, through_strength, instead, instead_strength, features)


def _strongest(strengths: dict[int, float]) -> tuple[int | None, float]:
    return max(strengths.items(), key=lambda item: item[1], default=(None, 0))
