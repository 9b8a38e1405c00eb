"""Boosted trees that are given their features by name."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike

from emplot.language.encoder import Vectors
from emplot.model.errors import ModelError
from emplot.storage.weights import arrays, trees

Columns = dict[str, ArrayLike]


def table_of(columns: Mapping[str, ArrayLike]) -> Vectors:
    return np.array(list(columns.values()), np.float32).T


def predicted(name: str, columns: Mapping[str, ArrayLike]) -> Vectors:
    """By `<name>.trees.npz`. The names of the columns that it was trained on are in `<name>.npz`."""
    if (trained_on := arrays(f"causality/{name}")["columns"].tolist()) != list(columns):
        changed = ", ".join(sorted({*trained_on} ^ {*columns})) or "their order"
        raise ModelError(f"emplot's weights were trained on other features ({changed}). Install emplot again.")
    return trees(f"causality/{name}").predict(table_of(columns))
