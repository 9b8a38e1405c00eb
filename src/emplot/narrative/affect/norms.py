"""Ratings of words, on emplot's one scale."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from emplot.model.text import LanguageCode

DIGITS = 4


@dataclass(frozen=True, slots=True)
class Affect:
    """Valence and arousal, each from -1 to 1: from unpleasant to pleasant, and from calm to aroused.

    None is unrated.
    """

    valence: float | None = None
    arousal: float | None = None


Norms = Callable[[Sequence[str], LanguageCode], Mapping[str, Affect]]
"""A function from words to the ratings of those that it knows."""


def mean_affect(words: Iterable[str], ratings: Mapping[str, Affect]) -> Affect:
    return mean_of([ratings[word] for word in words if word in ratings])


def mean_of(rated: Sequence[Affect]) -> Affect:
    return Affect(_mean(x.valence for x in rated), _mean(x.arousal for x in rated))


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return round(fmean(known), DIGITS) + 0.0 if known else None  # Adding 0.0 turns -0.0 into 0.0.
