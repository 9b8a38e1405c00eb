"""Dependent multivariate dynamic time warping, of one series against many at once."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist
from threadpoolctl import threadpool_limits

from emplot.comparison.arrays import Floats
from emplot.language.encoder import threads

WarpingPath = list[tuple[int, int]]

CELLS_AT_ONCE = 3_000_000  # 24 MB a thread. With fewer, the threads wait for each other between numpy's calls.
DECIMALS = 10  # Of a sum of squares. Beyond them lies rounding noise, which would keep equal series apart.


def dtw_pairwise(series: Sequence[Floats], window: int | None = None) -> Floats:
    """The square table of distances: the root of the least sum of squared differences along a warping path.

    `window` is the Sakoe-Chiba band, for series of one length: steps further apart than that are never matched.
    """
    table = np.zeros((len(series), len(series)))
    if len(series) < 2:
        return table
    stack = _Stack(series)

    def fill(rank: int) -> None:
        row, shorter = stack.longest_first[rank], stack.longest_first[rank + 1 :]
        table[row, shorter] = table[shorter, row] = stack.distances(series[row], shorter, window)

    _on_all_cores(fill, len(series) - 1)
    return table


def dtw_across(rows: Sequence[Floats], columns: Sequence[Floats], window: int | None = None) -> Floats:
    """The distance from each of `rows` to each of `columns`."""
    table = np.zeros((len(rows), len(columns)))
    if not table.size:
        return table
    stack = _Stack(columns)

    def fill(row: int) -> None:
        table[row, stack.longest_first] = stack.distances(rows[row], stack.longest_first, window)

    _on_all_cores(fill, len(rows))
    return table


def warping_path(a: Floats, b: Floats, window: int | None = None) -> WarpingPath:
    """The pairs of steps that the distance matches."""
    costs = cdist(a, b, "sqeuclidean")
    if window is not None:
        apart = np.abs(np.subtract.outer(np.arange(len(a)), np.arange(len(b))))
        costs[apart > window] = costs.sum() + 1
    return cheapest_path(costs)[1]


def cheapest_path(costs: Floats) -> tuple[float, WarpingPath]:
    """The warping path of least total cost through any table of costs.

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


def _on_all_cores(fill: Callable[[int], None], count: int) -> None:
    with threadpool_limits(1, "blas"), ThreadPoolExecutor(threads()) as pool:
        list(pool.map(fill, range(count)))


class _Stack:
    """Many series in one array, from which a batch of like lengths is quickly taken.

    A step b is kept as (b, |b|², 1). Its product with (-2a, 1, |a|²) is |a - b|², so all costs are one matrix product.
    """

    def __init__(self, series: Sequence[Floats]) -> None:
        steps = np.concatenate(series)
        self.steps = np.column_stack([steps, (steps**2).sum(axis=1), np.ones(len(steps))])
        self.lengths = np.array([len(one) for one in series])
        self.starts = np.cumsum(self.lengths) - self.lengths
        self.longest_first = np.argsort(-self.lengths, kind="stable")

    def distances(self, one: Floats, chosen: NDArray[np.intp], window: int | None) -> Floats:
        """From `one` to the chosen series, which come longest first."""
        factors = np.column_stack([-2 * one, np.ones(len(one)), (one**2).sum(axis=1)])
        found = []
        while len(chosen):
            longest = self.lengths[chosen[0]]
            alike = np.count_nonzero(2 * self.lengths[chosen] >= longest)
            fitting = max(1, CELLS_AT_ONCE // (len(one) * longest))
            batch, chosen = np.split(chosen, [min(alike, fitting)])
            # A shorter series runs on into the next. That does no harm, since its total is read where it ends.
            others = self.steps.take(np.add.outer(np.arange(longest), self.starts[batch]), axis=0, mode="clip")
            costs = factors @ others.reshape(-1, others.shape[2]).T
            totals = _least_totals(costs.reshape(len(one), longest, len(batch)), window)
            found.append(totals[self.lengths[batch] - 1, np.arange(len(batch))])
        return np.asarray(np.sqrt(np.concatenate(found).round(DECIMALS).clip(min=0)))


def _least_totals(costs: Floats, window: int | None) -> Floats:
    """From costs by rows, columns and series, the cost of the cheapest path to each cell of the last row.

    A cell needs only the two antidiagonals before its own, so each antidiagonal is done at once, for all series.
    """
    height, width, count = costs.shape
    reach = max(height, width) if window is None else window
    last_row = np.full((width, count), np.inf)
    # The totals along three antidiagonals. Row 0 is at index 1, after a border.
    earlier, previous, current = np.full((3, height + 1, count), np.inf)
    earlier[0] = 0
    mirrored = costs[:, ::-1]
    for diagonal in range(height + width - 1):
        first_row = max(0, diagonal - width + 1)
        top = min(height, max(first_row, (diagonal - reach + 1) // 2))
        end = min(height - 1, diagonal, (diagonal + reach) // 2) + 1
        best = current[top + 1 : end + 1]
        np.minimum(previous[top:end], previous[top + 1 : end + 1], out=best)
        np.minimum(best, earlier[top:end], out=best)
        best += mirrored.diagonal(width - 1 - diagonal).T[top - first_row : end - first_row].copy()  # Quicker so.
        current[top] = np.inf  # It still holds a total of three antidiagonals ago.
        if top < end == height:
            last_row[diagonal - height + 1] = best[-1]
        earlier, previous, current = previous, current, earlier
    return last_row
