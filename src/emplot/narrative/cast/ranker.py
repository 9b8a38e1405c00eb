"""The trained part of the cast: two probes on the encoder, and a small network that scores a phrase's options."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from emplot.language.encoder import Vectors
from emplot.storage.weights import WEIGHTS

CAST_WEIGHTS = WEIGHTS / "cast.npz"


@dataclass(frozen=True, slots=True)
class Ranker:
    """Several networks with two hidden layers side by side; the sum of their scores counts."""

    phrase: Vectors
    option: Vectors
    first_bias: Vectors
    hidden: Vectors
    hidden_bias: Vectors
    output: Vectors

    def scores(self, phrase: Sequence[float], options: Vectors) -> Vectors:
        first = np.maximum(options @ self.option + (np.array(phrase, np.float32) @ self.phrase + self.first_bias), 0)
        scores: Vectors = np.maximum(first @ self.hidden + self.hidden_bias, 0) @ self.output
        return scores


@cache
def trained() -> tuple[Vectors, Ranker]:
    """The probes and the ranker."""
    with np.load(CAST_WEIGHTS) as stored:
        arrays = {name: stored[name].astype(np.float32) for name in stored.files}
    return arrays.pop("probes"), Ranker(**arrays)
