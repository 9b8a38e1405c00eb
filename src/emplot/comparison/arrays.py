"""The array types that this package passes around, and standardisation."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]

NO_SPREAD = 1e-9  # Less than this is rounding error in a constant feature.


@dataclass(frozen=True, slots=True)
class FeatureScale:
    """The mean and standard deviation of each feature over a corpus."""

    mean: Floats
    spread: Floats

    def standardised(self, rows: Floats) -> Floats:
        """Z-scores. What is unknown counts as average."""
        return np.ascontiguousarray(np.nan_to_num((rows - self.mean) / self.spread))


def scale_of(tables: Iterable[Floats]) -> FeatureScale:
    """The mean and standard deviation over the rows of all the tables, leaving out what is unknown (NaN)."""
    rows = np.concatenate(list(tables))
    mean = known_mean(rows)
    spread = np.sqrt(np.nan_to_num(known_mean((rows - mean) ** 2)))
    return FeatureScale(np.nan_to_num(mean), np.where(spread > NO_SPREAD, spread, 1.0))


def known_mean(rows: Floats) -> Floats:
    """Each column's mean over its known values, and NaN if it has none."""
    return ratio(np.nansum(rows, axis=0), np.sum(~np.isnan(rows), axis=0))


def ratio(above: Floats, below: Floats | Integers | float) -> Floats:
    """`above / below`, with NaN where `below` is not positive."""
    quotient: Floats = above / np.where(np.asarray(below) > 0, below, np.nan)
    return quotient


def unit_rows(rows: Floats) -> Floats:
    """Each row at length 1. A row of zeros, or of rounding errors, gives zeros."""
    lengths = np.linalg.norm(rows, axis=-1, keepdims=True)
    return np.nan_to_num(ratio(rows, lengths * (lengths > NO_SPREAD)))


def principal_axes(rows: Floats, count: int) -> Floats:
    """The directions of greatest variance, as `count` columns; zeros where the rows span fewer."""
    axes = np.zeros((rows.shape[1], count))
    if len(rows) > 1:
        centred = rows - rows.mean(axis=0)
        variances, vectors = np.linalg.eigh(centred.T @ centred)
        found = vectors[:, variances > NO_SPREAD][:, ::-1][:, :count]
        axes[:, : found.shape[1]] = with_fixed_signs(found)
    return axes


def with_fixed_signs(columns: Floats) -> Floats:
    """Eigenvectors turned so that their largest entry is positive: linear algebra libraries differ in this."""
    signed: Floats = columns * np.sign(columns[np.abs(columns).argmax(axis=0), np.arange(columns.shape[1])])
    return signed
