"""The trained files that ship inside the package."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from emplot.model.errors import ModelError
from emplot.storage.trees import Trees

WEIGHTS = Path(__file__).parent.parent / "weights"
TREES_SUFFIX = ".trees.npz"


@cache
def trees(name: str) -> Trees:
    """The boosted trees in `<name>.trees.npz`."""
    with np.load(WEIGHTS / f"{name}{TREES_SUFFIX}") as stored:
        fields: dict[str, Any] = {key: value if value.ndim else value.item() for key, value in stored.items()}
    return Trees(**fields)


@cache
def arrays(name: str) -> dict[str, NDArray[Any]]:
    """The arrays in `<name>.npz`, with half-precision numbers widened."""
    with np.load(WEIGHTS / f"{name}.npz") as stored:
        return {key: value.astype(np.float32) if value.dtype == np.float16 else value for key, value in stored.items()}


def check_features(given: Sequence[str], trained_on: Sequence[str]) -> None:
    """Weights fit only the features that they were trained on, in the same order."""
    if tuple(given) != tuple(trained_on):
        changed = ", ".join(sorted({*given} ^ {*trained_on})) or "their order"
        raise ModelError(f"emplot's weights were trained on other features ({changed}). Install emplot again.")
