"""Fitting the probe and the two rounds of trees. Each learns from what the one before says of works it has not seen."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

from emplot.storage.features import FeatureTable
from emplot.storage.trees import Trees
from emplot.world.chronology.features import context_features
from training.flashbacks.examples import UNKNOWN, Example
from training.trees import fit_trees

FOLDS = 4
ROUNDS = 200
TREES = {"objective": "binary:logistic", "max_depth": 4, "eta": 0.05, "min_child_weight": 5, "colsample_bytree": 0.5}
# More of a feature with one of these in its name never speaks against a flashback.
RISING = ("anterior", "past_perfect", "estimate", "probe", "ago", "recent", "remote", "youth", "dated", "inner")


def fitted(examples: Sequence[Example]) -> tuple[dict[str, np.ndarray], dict[str, Trees]]:
    """The probe's weights, and each round of trees by its name."""
    probe, held_out = _cross_fitted(
        examples,
        [FeatureTable.from_vectors("mean state", example.states) for example in examples],
        lambda table, labels: LogisticRegression(C=0.5, max_iter=500).fit(table.values, labels),
        lambda model, table: model.predict_proba(table.values)[:, 1],
    )
    rounds = {}
    columns = [example.columns | {"probe": own} for example, own in zip(examples, held_out, strict=True)]
    for name in ("flashbacks-1", "flashbacks-2"):
        rounds[name], held_out = _cross_fitted(
            examples,
            [FeatureTable.from_columns(own) for own in columns],
            partial(
                fit_trees, rounds=ROUNDS, monotone_constraints=constraints(list(columns[0]), rising=RISING), **TREES
            ),
            Trees.predict,
        )
        for example, own, estimates in zip(examples, columns, held_out, strict=True):
            own |= context_features(estimates.astype(np.float64), example.segments)
    return {"weights": probe.coef_[0], "bias": probe.intercept_}, rounds


def constraints(features: Sequence[str], rising: Sequence[str], falling: Sequence[str] = ()) -> tuple[int, ...]:
    """XGBoost's monotone constraints, by the words in the features' names."""
    return tuple(any(x in name for x in rising) - any(x in name for x in falling) for name in features)


def _cross_fitted(
    examples: Sequence[Example], tables: Sequence[FeatureTable], fit: Callable, predict: Callable
) -> tuple[Any, list[np.ndarray]]:
    def without(fold: int | None) -> Any:
        kept = [
            (x.labels, table) for i, (x, table) in enumerate(zip(examples, tables, strict=True)) if i % FOLDS != fold
        ]
        rows = FeatureTable.concatenate(table[labels != UNKNOWN] for labels, table in kept)
        return fit(rows, np.concatenate([labels[labels != UNKNOWN] for labels, _ in kept]))

    models = [without(fold) for fold in range(FOLDS)]
    return without(None), [predict(models[i % FOLDS], table) for i, table in enumerate(tables)]
