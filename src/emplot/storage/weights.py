"""The trained files that ship inside the package."""

import gzip
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from xgboost import Booster

WEIGHTS = Path(__file__).parent.parent / "weights"


@cache
def trees(name: str) -> "Booster":
    """The XGBoost model in `<name>.ubj.gz`. One thread is quickest on a book's few rows."""
    from xgboost import Booster

    return Booster({"nthread": 1}, model_file=bytearray(gzip.decompress((WEIGHTS / f"{name}.ubj.gz").read_bytes())))


@cache
def arrays(name: str) -> dict[str, NDArray[Any]]:
    """The arrays in `<name>.npz`, with half-precision numbers widened."""
    with np.load(WEIGHTS / f"{name}.npz") as stored:
        return {key: value.astype(np.float32) if value.dtype == np.float16 else value for key, value in stored.items()}
