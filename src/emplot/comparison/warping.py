"""Dependent multivariate dynamic time warping, by dtaidistance's C code."""

from collections.abc import Sequence

import numpy as np
from dtaidistance import dtw, dtw_ndim
from scipy.spatial.distance import cdist, squareform

from emplot.comparison.arrays import Floats

Path = list[tuple[int, int]]


def warped_pairs(series: Sequence[Floats], leeway: int | None = None) -> Floats:
    """The square table of distances: the root of the least sum of squared differences along a warping path.

    With `leeway`, steps further apart than that are never matched.
    """
    if len(series) < 2:
        return np.zeros((len(series), len(series)))
    return np.asarray(squareform(_run(series, leeway, None), checks=False))


def warped_across(rows: Sequence[Floats], columns: Sequence[Floats], leeway: int | None = None) -> Floats:
    """The distance from each of `rows` to each of `columns`."""
    block = ((0, len(rows)), (len(rows), len(rows) + len(columns)))
    return _run([*rows, *columns], leeway, block).reshape(len(rows), len(columns))


def warping_path(a: Floats, b: Floats, leeway: int | None = None) -> Path:
    """The pairs of steps that the distance matches."""
    costs = cdist(a, b, "sqeuclidean")
    if leeway is not None:
        apart = np.abs(np.subtract.outer(np.arange(len(a)), np.arange(len(b))))
        costs[apart > leeway] = costs.sum() + 1
    return cheapest_path(costs)[1]


def cheapest_path(costs: Floats) -> tuple[float, Path]:
    """The warping path of least total cost through any table of costs, which dtaidistance does not take.

    A row is done at once: the best way to a cell enters its row at some column and then runs along it.
    """
    height, width = costs.shape
    along = np.cumsum(costs, axis=1)
    before = along - costs
    totals = np.full((height + 1, width + 1), np.inf)
    totals[0, 0] = 0
    for row in range(height):
        entering = np.minimum(totals[row, :-1], totals[row, 1:])
        totals[row + 1, 1:] = along[row] + np.minimum.accumulate(entering - before[row])
    path, cell = [], (height, width)
    while cell != (0, 0):
        i, j = cell
        path.append((i - 1, j - 1))
        cell = min((i - 1, j - 1), (i - 1, j), (i, j - 1), key=totals.item)
    return float(totals[-1, -1]), path[::-1]


def _run(series: Sequence[Floats], leeway: int | None, block: tuple[tuple[int, int], ...] | None) -> Floats:
    return np.asarray(
        dtw_ndim.distance_matrix(
            list(series),
            ndim=series[0].shape[1],
            window=None if leeway is None else leeway + 1,
            block=block,
            compact=True,
            use_c=True,
            parallel=dtw.dtw_cc_omp is not None and bool(dtw.dtw_cc_omp.is_openmp_supported()),
        )
    )
