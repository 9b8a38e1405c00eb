"""Loading the trained files that ship inside the package. `training/weights.py` writes them."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from emplot.storage.features import check_features
from emplot.storage.networks import Definition, Network
from emplot.storage.trees import Trees

WEIGHTS = Path(__file__).parent.parent / "weights"
TREES_SUFFIX = ".trees.npz"


@cache
def trees(name: str) -> Trees:
    """The boosted trees in `<name>.trees.npz`."""
    with np.load(WEIGHTS / f"{name}{TREES_SUFFIX}") as stored:
        fields: dict[str, Any] = {key: value if value.ndim else value.item() for key, value in stored.items()}
    fields["features"] = tuple(fields["features"].tolist())
    return Trees(**fields)


@cache
def arrays(name: str) -> dict[str, NDArray[Any]]:
    """The arrays in `<name>.npz`, with half-precision numbers widened."""
    with np.load(WEIGHTS / f"{name}.npz") as stored:
        return {key: value.astype(np.float32) if value.dtype == np.float16 else value for key, value in stored.items()}


@cache
def load_network(name: str, definition: Definition) -> Network:
    """The network with the weights, feature names and vocabulary in `<name>.npz`."""
    with np.load(WEIGHTS / f"{name}.npz") as stored:

        def group(prefix: str) -> dict[str, NDArray[Any]]:
            return {key.removeprefix(prefix): stored[key] for key in stored if key.startswith(prefix)}

        weights = {key: values.astype(np.float32) for key, values in group("weights/").items()}
        features = {key: tuple(names.tolist()) for key, names in group("features/").items()}
        vocabulary = stored["vocabulary"].tobytes().decode().split("\n") if "vocabulary" in stored else []
    return Network(definition, weights, features, {feature: row for row, feature in enumerate(vocabulary)})


def load_probe(name: str, key: str, features: Sequence[str]) -> NDArray[np.float32]:
    """The weights of the linear model `key` in `<name>.npz`: a row for each of `features`, which are checked."""
    stored = arrays(name)
    check_features(features, stored[f"{key} features"].tolist())
    return stored[key]
