"""Fitting the probe and the two rounds of trees. Each learns from out-of-fold output of the one before."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

from emplot.storage.features import FeatureTable
from emplot.storage.trees import Trees
from emplot.world.chronology.analepses import PROBE_FEATURES
from emplot.world.chronology.features import context_features
from training.flashbacks.examples import UNKNOWN, FlashbackExample
from training.trees import fit_trees
from training.weights import named_probe

FOLDS = 4
ROUNDS = 200
TREES = {"objective": "binary:logistic", "max_depth": 4, "eta": 0.05, "min_child_weight": 5, "colsample_bytree": 0.5}
# More of a feature with one of these in its name never speaks against a flashback.
RISING = ("anterior", "past_perfect", "estimate", "probe", "ago", "recent", "remote", "youth", "dated", "inner")


def fit_classifier(examples: Sequence[FlashbackExample]) -> tuple[dict[str, np.ndarray], dict[str, Trees]]:
    """The probe's weights, and each round of trees by its name."""
    probe, held_out = _cross_fit(
        examples,
        [FeatureTable.from_vectors("mean token state", example.states) for example in examples],
        lambda table, labels: LogisticRegression(C=0.5, max_iter=500).fit(table.values, labels),
        lambda model, table: model.predict_proba(table.values)[:, 1],
    )
    rounds = {}
    columns = [example.columns | {"probe": own} for example, own in zip(examples, held_out, strict=True)]
    for name in ("flashbacks-1", "flashbacks-2"):
        tables = [FeatureTable.from_columns(own) for own in columns]
        monotone = monotone_constraints(tables[0].names, rising=RISING)
        fit = partial(fit_trees, rounds=ROUNDS, monotone_constraints=monotone, **TREES)
        rounds[name], held_out = _cross_fit(examples, tables, fit, Trees.predict)
        for example, own, estimates in zip(examples, columns, held_out, strict=True):
            own |= context_features(estimates.astype(np.float64), example.segments)
    return named_probe("weights", PROBE_FEATURES, np.append(probe.coef_[0], probe.intercept_)), rounds


def monotone_constraints(
    features: Sequence[str], rising: Sequence[str], falling: Sequence[str] = ()
) -> tuple[int, ...]:
    """XGBoost's monotone constraints, by the words in the features' names."""
    return tuple(any(x in name for x in rising) - any(x in name for x in falling) for name in features)


def _cross_fit(
    examples: Sequence[FlashbackExample], tables: Sequence[FeatureTable], fit: Callable, predict: Callable
) -> tuple[Any, list[np.ndarray]]:
    """The model that all examples give, and each example's predictions by a model that has not seen it."""

    def fit_without(fold: int | None) -> Any:
        kept = [index for index in range(len(examples)) if index % FOLDS != fold]
        table = FeatureTable.concatenate(tables[index] for index in kept)
        labels = np.concatenate([examples[index].labels for index in kept])
        return fit(table[labels != UNKNOWN], labels[labels != UNKNOWN])

    models = [fit_without(fold) for fold in range(FOLDS)]
    return fit_without(None), [predict(models[index % FOLDS], table) for index, table in enumerate(tables)]
