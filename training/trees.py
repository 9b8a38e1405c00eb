"""Turning XGBoost's trees into those that emplot ships: python -m training.trees MODEL.ubj.gz...

The command writes MODEL.trees.npz beside each model that XGBoost has saved. The training scripts call `save_trees`.
"""

import gzip
import io
import json
import sys
from dataclasses import asdict
from pathlib import Path

import numpy as np
import xgboost
from scipy.special import logit

from emplot.storage.atomic import write_whole
from emplot.storage.trees import Trees
from emplot.storage.weights import TREES_SUFFIX, WEIGHTS, trees

OBJECTIVES = ("reg:squarederror", "reg:logistic", "binary:logistic", "multi:softprob")
DEEPEST = 8  # A leaf's number must fit into a byte.

Question = tuple[int, float, bool]


def save_trees(name: str, booster: xgboost.Booster, folder: Path = WEIGHTS) -> None:
    packed = io.BytesIO()
    np.savez_compressed(packed, allow_pickle=False, **asdict(converted(booster)))
    write_whole(folder / f"{name}{TREES_SUFFIX}", packed.getvalue())
    trees.cache_clear()


def converted(booster: xgboost.Booster) -> Trees:
    learner = json.loads(booster.save_raw("json"))["learner"]
    objective, grown = learner["objective"]["name"], learner["gradient_booster"]["model"]["trees"]
    depth = max(1, *map(_depth, grown))
    if objective not in OBJECTIVES or depth > DEEPEST or any(tree["categories"] for tree in grown):
        raise ValueError(f"Only trees over numbers, at most {DEEPEST} deep, for one of {OBJECTIVES} can be shipped.")
    asked, leaves = zip(*(_filled(tree, 0, depth) for tree in grown), strict=True)
    numbers = {question: number for number, question in enumerate(sorted(set().union(*asked)))}
    columns, thresholds, yes_if_missing = zip(*numbers, strict=True)
    base = np.array(json.loads(learner["learner_model_param"]["base_score"]), np.float32)
    return Trees(
        width=booster.num_features(),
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


def _filled(tree: dict, node: int, depth: int) -> tuple[list[Question], list[float]]:
    """The questions and leaves below a node. An early leaf is repeated, under questions that then do not matter."""
    value = tree["split_conditions"][node]
    if tree["left_children"][node] < 0:
        return [(0, 0.0, False)] * (2**depth - 1), [value] * 2**depth
    left_questions, left_leaves = _filled(tree, tree["left_children"][node], depth - 1)
    right_questions, right_leaves = _filled(tree, tree["right_children"][node], depth - 1)
    question = (tree["split_indices"][node], value, not tree["default_left"][node])
    return [question, *left_questions, *right_questions], left_leaves + right_leaves


if __name__ == "__main__":
    for path in map(Path, sys.argv[1:]):
        saved = xgboost.Booster(model_file=bytearray(gzip.decompress(path.read_bytes())))
        save_trees(path.name.removesuffix(".ubj.gz"), saved, path.parent)
