"""The trained part of the cast: probes on the encoder, and three small networks that weigh a question's options."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cache

import numpy as np

from emplot.language.encoder import Vectors
from emplot.storage.weights import arrays


@dataclass(frozen=True, slots=True)
class Ranker:
    """A network with two hidden layers that scores each option. It can be called as a `Judge`."""

    question: Vectors
    option: Vectors
    first_bias: Vectors
    hidden: Vectors
    hidden_bias: Vectors
    output: Vectors

    def __call__(self, asked: object, options: object, features: Sequence[float], rows: Vectors) -> list[float]:
        first = rows @ self.option + (np.array(features, np.float32) @ self.question + self.first_bias)
        scores = np.maximum(np.maximum(first, 0) @ self.hidden + self.hidden_bias, 0) @ self.output
        weights = np.exp(scores - scores.max())
        chances: list[float] = (weights / weights.sum()).tolist()
        return chances


@dataclass(frozen=True, slots=True)
class Models:
    """`referring` says whom a phrase refers to, `joining` who an unnamed figure is, and `naming` whose a name is."""

    probes: Vectors
    referring: Ranker
    joining: Ranker
    naming: Ranker


@cache
def trained() -> Models:
    stored = arrays("cast")
    rankers = (Ranker(*(stored[f"{x.name}.{part.name}"] for part in fields(Ranker))) for x in fields(Models)[1:])
    return Models(stored["probes"], *rankers)
