"""Fitting boosted trees with XGBoost, and converting them into the `Trees` that emplot predicts with."""

import json
from collections.abc import Sequence

import numpy as np
import xgboost
from scipy.special import logit

from emplot.storage.features import FeatureTable
from emplot.storage.trees import Trees

OBJECTIVES = ("reg:squarederror", "reg:logistic", "binary:logistic", "multi:softprob")
DEEPEST = 8  # A leaf's number must fit into a byte.
SEED = 7
_DEFAULTS = {"tree_method": "hist", "max_bin": 32, "nthread": 1, "seed": SEED, "subsample": 0.8}

Question = tuple[int, float, bool]


def fit_trees(
    table: FeatureTable, labels: np.ndarray, rounds: int, weights: np.ndarray | None = None, **settings: object
) -> Trees:
    """Trees that predict the labels from the table. `weights` are those of its rows, and `settings` XGBoost's."""
    settings = _DEFAULTS | settings
    rows = xgboost.QuantileDMatrix(table.values, labels, weight=weights, max_bin=settings["max_bin"], nthread=1)
    return convert_trees(xgboost.train(settings, rows, rounds), table.names)


def convert_trees(booster: xgboost.Booster, features: Sequence[str]) -> Trees:
    """The booster's trees, each filled up to the same depth. `features` names the columns that it was trained on."""
    if len(features) != booster.num_features():
        raise ValueError(f"The trees were trained on {booster.num_features()} features, not on {len(features)}.")
    learner = json.loads(booster.save_raw("json"))["learner"]
    objective, grown = learner["objective"]["name"], learner["gradient_booster"]["model"]["trees"]
    depth = max(1, *map(_depth, grown))
    if objective not in OBJECTIVES or depth > DEEPEST or any(tree["categories"] for tree in grown):
        raise ValueError(f"Only trees over numbers, at most {DEEPEST} deep, for one of {OBJECTIVES} can be shipped.")
    asked, leaves = zip(*(_fill_subtree(tree, 0, depth) for tree in grown), strict=True)
    numbers = {question: number for number, question in enumerate(sorted(set().union(*asked)))}
    columns, thresholds, yes_if_missing = zip(*numbers, strict=True)
    base = np.array(json.loads(learner["learner_model_param"]["base_score"]), np.float32)
    return Trees(
        features=tuple(features),
        objective=objective,
        base=logit(base) if objective.endswith("logistic") else base,
        columns=np.array(columns, np.int32),
        thresholds=np.array(thresholds, np.float32),
        yes_if_missing=np.array(yes_if_missing),
        questions=np.array([[numbers[question] for question in tree] for tree in asked], np.int32).T.copy(),
        leaves=np.array(leaves, np.float32),
    )


def _depth(tree: dict, node: int = 0) -> int:
    left, right = tree["left_children"][node], tree["right_children"][node]
    return 0 if left < 0 else 1 + max(_depth(tree, left), _depth(tree, right))


def _fill_subtree(tree: dict, node: int, depth: int) -> tuple[list[Question], list[float]]:
    """The questions and leaves below a node. An early leaf is repeated, under questions that then do not matter."""
    value = tree["split_conditions"][node]
    if tree["left_children"][node] < 0:
        return [(0, 0.0, False)] * (2**depth - 1), [value] * 2**depth
    left_questions, left_leaves = _fill_subtree(tree, tree["left_children"][node], depth - 1)
    right_questions, right_leaves = _fill_subtree(tree, tree["right_children"][node], depth - 1)
    question = (tree["split_indices"][node], value, not tree["default_left"][node])
    return [question, *left_questions, *right_questions], left_leaves + right_leaves
