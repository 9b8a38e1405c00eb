"""Boosted trees that are given their features by name."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from emplot.language.encoder import Vectors
from emplot.storage.weights import arrays, check_features, trees


def table_of(columns: Mapping[str, ArrayLike]) -> Vectors:
    return np.array(list(columns.values()), np.float32).T


def predicted(name: str, columns: Mapping[str, ArrayLike]) -> Vectors:
    """By `<name>.trees.npz`. The names of the columns that it was trained on are in `<name>.npz`."""
    check_features(list(columns), arrays(f"causality/{name}")["columns"].tolist())
    return trees(f"causality/{name}").predict(table_of(columns))
