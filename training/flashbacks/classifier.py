"""Fitting the probe and the two rounds of trees. Each learns from what the one before says of works it has not seen."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

from emplot.world.chronology.features import context_features
from training.causality.store import boost
from training.flashbacks.examples import UNKNOWN, Example

FOLDS = 4
ROUNDS = 200
TREES = {"objective": "binary:logistic", "max_depth": 4, "eta": 0.05, "min_child_weight": 5, "colsample_bytree": 0.5}
# More of a feature with one of these in its name never speaks against a flashback.
RISING = ("anterior", "past_perfect", "estimate", "probe", "ago", "recent", "remote", "youth", "dated", "inner")


def fitted(examples: Sequence[Example]) -> tuple[dict[str, np.ndarray], dict[str, list[str]], dict[str, Any]]:
    """The probe's weights, and by name the features of each round of trees and the trees themselves."""
    probe, held_out = _cross_fitted(
        examples,
        [example.states for example in examples],
        lambda table, labels: LogisticRegression(C=0.5, max_iter=500).fit(table, labels),
        lambda model, table: model.predict_proba(table)[:, 1],
    )
    features, boosters = {}, {}
    columns = [example.columns | {"probe": own} for example, own in zip(examples, held_out, strict=True)]
    for name in ("flashbacks-1", "flashbacks-2"):
        features[name] = list(columns[0])
        boosters[name], held_out = _cross_fitted(
            examples,
            [np.column_stack(list(own.values())).astype(np.float32) for own in columns],
            partial(boost, rounds=ROUNDS, monotone_constraints=constraints(features[name], rising=RISING), **TREES),
            lambda model, table: model.inplace_predict(table),
        )
        for example, own, estimates in zip(examples, columns, held_out, strict=True):
            own |= context_features(estimates.astype(np.float64), example.segments)
    return {"weights": probe.coef_[0], "bias": probe.intercept_}, features, boosters


def constraints(features: Sequence[str], rising: Sequence[str], falling: Sequence[str] = ()) -> tuple[int, ...]:
    """XGBoost's monotone constraints, by the words in the features' names."""
    return tuple(any(x in name for x in rising) - any(x in name for x in falling) for name in features)


def _cross_fitted(
    examples: Sequence[Example], tables: Sequence[np.ndarray], fit: Callable, predict: Callable
) -> tuple[Any, list[np.ndarray]]:
    def without(fold: int | None) -> Any:
        kept = [
            (x.labels, table) for i, (x, table) in enumerate(zip(examples, tables, strict=True)) if i % FOLDS != fold
        ]
        rows = np.concatenate([table[labels != UNKNOWN] for labels, table in kept], dtype=np.float32)
        return fit(rows, np.concatenate([labels[labels != UNKNOWN] for labels, _ in kept]))

    models = [without(fold) for fold in range(FOLDS)]
    return without(None), [predict(models[i % FOLDS], table) for i, table in enumerate(tables)]
