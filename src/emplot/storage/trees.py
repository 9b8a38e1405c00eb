"""Boosted decision trees that predict with numpy alone. `training/trees.py` makes them from XGBoost's.

XGBoost itself would need an OpenMP library that its wheels for macOS and Windows do not always bring.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit, softmax

from emplot.storage.features import FeatureTable

Floats = NDArray[np.float32]

ROWS_AT_ONCE = 512  # The quickest of 256 to 4,096 for the shipped trees, whose work then fits the processor's cache.


@dataclass(frozen=True, slots=True, eq=False)
class Trees:
    """Full binary trees of one depth, at most eight. The trees take turns among the outputs, if there are several.

    A question is whether the value in a column reaches a threshold. Its yes leads to the right.
    """

    features: tuple[str, ...]
    objective: str  # XGBoost's name for it.
    base: Floats  # Each output's score before the first tree.
    columns: NDArray[np.int32]  # By question, as are the next two.
    thresholds: Floats
    yes_if_missing: NDArray[np.bool_]
    questions: NDArray[np.int32]  # Nodes by trees: the root, then its whole left subtree, then its right.
    leaves: Floats  # Trees by leaves, from left to right.

    def predict(self, features: FeatureTable) -> Floats:
        """What XGBoost predicts for each row: a score, a probability, or a probability for each class."""
        table = features.values_for(self.features)
        scores = np.empty((len(table), len(self.base)), np.float32)
        for start in range(0, len(table), ROWS_AT_ONCE):
            rows = slice(start, start + ROWS_AT_ONCE)
            scores[rows] = self._scores(table[rows]).T
        if self.objective == "multi:softprob":
            return np.asarray(softmax(scores, axis=1))
        return np.asarray(expit(scores[:, 0])) if self.objective.endswith("logistic") else scores[:, 0]

    def _scores(self, table: Floats) -> Floats:
        first_leaves = np.arange(0, self.leaves.size, self.leaves.shape[1])
        values = self.leaves.take(first_leaves[:, None] + self._leaves_reached(table))
        rounds = values.reshape(-1, len(self.base), len(table))
        rounds[0] += self.base[:, None]
        scores: Floats = rounds.sum(axis=0)
        return scores

    def _leaves_reached(self, table: Floats) -> NDArray[np.uint8]:
        """Trees by rows. Answering every question, in one bit a row, is quicker than following each row's path."""
        answers = self._answers(table).take(self.questions, axis=0)
        leaves = np.zeros((len(self.leaves), len(table)), np.uint8)
        while len(answers):
            yes, (left, right) = answers[0], np.split(answers[1:], 2)
            answers = left ^ (yes & (left ^ right))  # Those of the subtree that each row enters.
            leaves += leaves + np.unpackbits(yes, axis=1, count=len(table))
        return leaves

    def _answers(self, table: Floats) -> NDArray[np.uint8]:
        """Questions by rows, eight rows to a byte."""
        features = np.ascontiguousarray(table.T, np.float32)
        reached = np.packbits(features[self.columns] >= self.thresholds[:, None], axis=1)
        missing = np.packbits(np.isnan(features), axis=1)[self.columns]
        answers: NDArray[np.uint8] = reached | (missing * self.yes_if_missing[:, None])
        return answers
