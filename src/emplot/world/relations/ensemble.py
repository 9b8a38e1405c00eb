"""A tie's probability from its features: the mean of the log-odds of boosted trees and of a logistic regression.

The trees find combinations of features. The regression, with weights for each kind of tie, adds up many weak features
that the trees pass over for want of examples, such as a cold tone that speaks against a "dear friend".
"""

from collections.abc import Mapping

import numpy as np
from scipy.special import expit, logit

from emplot.language.encoder import Vectors
from emplot.storage.features import FeatureTable
from emplot.storage.weights import arrays, trees
from emplot.world.relations.cues import Tie
from emplot.world.relations.features import KINDS
from emplot.world.relations.pair_features import FeatureRow

MAX_DEVIATIONS = 4  # Standard deviations from a feature's mean, so that no single feature decides.


def predict_ties(name: str, rows: Mapping[Tie, FeatureRow]) -> dict[Tie, float]:
    """The probability of each tie, by the regression in `<name>.npz` and the trees in `<name>.trees.npz`."""
    if not rows:
        return {}
    regression, table = arrays(name), FeatureTable.from_rows(list(rows.values()))
    values = standardise(table.values_for(regression["features"].tolist()), regression["mean"], regression["scale"])
    weights = regression["weights"][[KINDS.index(kind) for _, kind, _ in rows]]
    log_odds = (values * weights).sum(axis=1) + regression["bias"]
    return dict(zip(rows, blend(trees(name).predict(table), log_odds).tolist(), strict=True))


def dampen(values: Vectors) -> Vectors:
    """Shrinks large values, since counts grow with the length of a book. What is missing becomes 0."""
    return np.asarray(np.nan_to_num(np.sign(values) * np.sqrt(np.log1p(abs(values)))))


def standardise(values: Vectors, mean: Vectors, scale: Vectors) -> Vectors:
    """The regression's input. `mean` and `scale` are those of the dampened training values."""
    return np.asarray(np.clip((dampen(values) - mean) / scale, -MAX_DEVIATIONS, MAX_DEVIATIONS))


def blend(probabilities: Vectors, log_odds: Vectors) -> Vectors:
    """The probability at the mean of the two models' log-odds."""
    return np.asarray(expit((logit(probabilities) + log_odds) / 2))
