"""Writing trained files into the package, from where `emplot.storage.weights` loads them."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import asdict

import numpy as np
from numpy.typing import ArrayLike

from emplot.storage import weights
from emplot.storage.atomic import write_whole
from emplot.storage.trees import Trees


def save_arrays(name: str, values: Mapping[str, ArrayLike], *, halve: bool = True) -> None:
    """Writes `weights/<name>.npz`, with floating-point numbers in half precision unless `halve` is off."""
    stored = {key: np.asarray(value) for key, value in values.items()}
    if halve:
        stored = {key: value.astype(np.float16) if value.dtype.kind == "f" else value for key, value in stored.items()}
    packed, path = io.BytesIO(), weights.WEIGHTS / f"{name}.npz"
    np.savez_compressed(packed, allow_pickle=False, **stored)
    path.parent.mkdir(exist_ok=True)
    write_whole(path, packed.getvalue())
    for loader in (weights.arrays, weights.trees, weights.load_network):
        loader.cache_clear()


def save_trees(name: str, trees: Trees) -> None:
    """Writes `weights/<name>.trees.npz`."""
    save_arrays(name + weights.TREES_SUFFIX.removesuffix(".npz"), asdict(trees), halve=False)


def named_probe(key: str, features: Sequence[str], probe: np.ndarray) -> dict[str, ArrayLike]:
    """A linear model's weights with the names of its features, as `load_probe` reads them."""
    if len(features) != len(probe):
        raise ValueError(f"The probe '{key}' has {len(probe)} weights, and {len(features)} names.")
    return {key: probe, f"{key} features": features}
