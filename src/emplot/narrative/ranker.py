"""The one kind of trained model behind the cast and presence: a small network that chooses among options.

A question ("whom does this pronoun mean?") has a row of named features for each option. The network scores the rows,
and a softmax over them and "none of these", whose score is 0, gives probabilities. A question with one option is
thus a yes or no. `training/ranker.py` trains it.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import ArrayLike, NDArray

from emplot.language.encoder import Vectors
from emplot.storage.features import FeatureTable
from emplot.storage.networks import Tensor, relu
from emplot.storage.weights import arrays

Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

_ROWS_AT_ONCE = 8192


@dataclass(frozen=True, slots=True)
class Candidates:
    """A row for each option of each question. `asked` has what the question is about, and `options` the option."""

    asked: Indices
    options: Indices
    features: FeatureTable

    @classmethod
    def from_columns(cls, asked: Indices, options: Indices, columns: Mapping[str, ArrayLike]) -> "Candidates":
        return cls(asked, options, FeatureTable.from_columns(columns, len(asked)))

    @classmethod
    def from_rows(cls, pairs: Sequence[tuple[int, int]], rows: Sequence[Mapping[str, float]]) -> "Candidates":
        """`pairs` has the question and the option of each row."""
        asked, options = np.array(pairs, np.intp).reshape(-1, 2).T
        return cls(asked, options, FeatureTable.from_rows(rows))


Rank = Callable[[Candidates], Vectors]  # Gives each row's probability.


def ranker_network(rows: Tensor, layers: Sequence[tuple[Tensor, Tensor]]) -> Tensor:
    """Each network's score for each row. A layer stacks the weights of several networks. Runs on numpy and on torch."""
    for weights, bias in layers[:-1]:
        rows = relu(rows @ weights + bias)
    weights, bias = layers[-1]
    return (rows @ weights + bias)[..., 0]


@dataclass(frozen=True, slots=True)
class Ranker:
    """The mean of a few networks, with the names of the features that they were trained on."""

    features: tuple[str, ...]
    layers: tuple[tuple[Vectors, Vectors], ...]

    def __call__(self, candidates: Candidates) -> Vectors:
        """The probability of each row's option."""
        if not len(candidates.asked):
            return np.zeros(0, np.float32)
        table = candidates.features.values_for(self.features)
        parts = (table[at : at + _ROWS_AT_ONCE] for at in range(0, len(table), _ROWS_AT_ONCE))
        scores = np.concatenate([ranker_network(rows, self.layers).mean(axis=0) for rows in parts])
        odds = np.exp(scores.clip(-60, 60).astype(np.float64))
        totals = 1 + np.bincount(candidates.asked, odds)
        probabilities: Vectors = (odds / totals[candidates.asked]).astype(np.float32)
        return probabilities


@cache
def load_ranker(name: str) -> Ranker:
    """The ranker in `weights/cast/<name>.npz`."""
    stored = arrays(f"cast/{name}")
    depth = sum(key.startswith("weights") for key in stored)
    layers = tuple((stored[f"weights {n}"], stored[f"bias {n}"]) for n in range(depth))
    return Ranker(tuple(stored["features"].tolist()), layers)
