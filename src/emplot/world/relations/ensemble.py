"""A tie's probability from its features: the mean of the log-odds of boosted trees and of a logistic regression.

The trees find what holds only together. The regression, with weights for each kind, heeds many weak signs that the
trees pass over for want of examples, such as a cold tone that speaks against a "dear friend".
"""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import expit, logit

from emplot.language.encoder import Vectors
from emplot.storage.weights import arrays, check_features, trees
from emplot.world.relations.cues import Tie
from emplot.world.relations.features import KINDS
from emplot.world.relations.pair_features import Features

FURTHEST = 4  # Standard deviations, so that no single feature decides.


def predicted(name: str, rows: Mapping[Tie, Features]) -> dict[Tie, float]:
    """By the weights in `<name>.npz` and `<name>.trees.npz`."""
    if not rows:
        return {}
    stored, table = arrays(name), table_of(list(rows.values()))
    check_features(list(next(iter(rows.values()))), stored["features"].tolist())
    weights = stored["weights"][[KINDS.index(kind) for _, kind, _ in rows]]
    odds = (standardised(table, stored["mean"], stored["scale"]) * weights).sum(axis=1) + stored["bias"]
    return dict(zip(rows, blended(trees(name).predict(table), odds).tolist(), strict=True))


def table_of(rows: Sequence[Features]) -> Vectors:
    return np.array([list(row.values()) for row in rows], np.float32)


def damped(table: Vectors) -> Vectors:
    """Counts grow with the length of a book, so large values are drawn in. What is missing is 0."""
    return np.asarray(np.nan_to_num(np.sign(table) * np.sqrt(np.log1p(abs(table)))))


def standardised(table: Vectors, mean: Vectors, scale: Vectors) -> Vectors:
    return np.asarray(np.clip((damped(table) - mean) / scale, -FURTHEST, FURTHEST))


def blended(probabilities: Vectors, odds: Vectors) -> Vectors:
    return np.asarray(expit((logit(probabilities) + odds) / 2))
