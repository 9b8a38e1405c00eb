"""Writing the causal engine's trained files into the package."""

import numpy as np
import xgboost

from emplot.storage.weights import WEIGHTS, arrays
from training import trees

FOLDER = WEIGHTS / "causality"
SEED = 7


def boost(table: np.ndarray, labels: np.ndarray, rounds: int, weights: np.ndarray | None = None, **settings: object):
    common = {"tree_method": "hist", "max_bin": 32, "nthread": 1, "seed": SEED, "subsample": 0.8}
    rows = xgboost.QuantileDMatrix(table, labels, weight=weights, max_bin=32, nthread=1)
    return xgboost.train(common | settings, rows, rounds)


def save_trees(name: str, model: xgboost.Booster) -> None:
    trees.save_trees(name, model, FOLDER)


def save_arrays(name: str, values: dict[str, np.ndarray]) -> None:
    FOLDER.mkdir(parents=True, exist_ok=True)
    halved = {key: value.astype(np.float16) if value.dtype.kind == "f" else value for key, value in values.items()}
    np.savez_compressed(FOLDER / f"{name}.npz", **halved)
    arrays.cache_clear()
