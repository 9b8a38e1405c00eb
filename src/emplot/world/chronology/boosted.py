"""The boosted trees in `weights/chronology`, which are given their features by name."""

import numpy as np

from emplot.storage.weights import arrays, check_features, trees
from emplot.world.chronology.features import Columns
from emplot.world.chronology.segments import Floats


def predicted(name: str, columns: Columns) -> Floats:
    check_features(list(columns), arrays("chronology/features")[name].tolist())
    return trees(f"chronology/{name}").predict(np.column_stack(list(columns.values()))).astype(np.float64)
