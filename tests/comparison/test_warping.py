import numpy as np
import pytest
from scipy.spatial.distance import cdist

from emplot.comparison import warping
from emplot.comparison.warping import cheapest_path, dtw_across, dtw_pairwise, warping_path


def by_the_book(costs):
    totals = np.full(np.add(costs.shape, 1), np.inf)
    totals[0, 0] = 0
    for (i, j), cost in np.ndenumerate(costs):
        totals[i + 1, j + 1] = cost + min(totals[i, j], totals[i, j + 1], totals[i + 1, j])
    return totals[-1, -1]


@pytest.fixture
def series():
    rng = np.random.default_rng(0)
    return [rng.normal(size=(length, 3)) for length in (1, 4, 7, 7, 12)]


def test_all_features_share_one_path(series):
    expected = np.sqrt([[by_the_book(cdist(a, b, "sqeuclidean")) for b in series] for a in series])
    assert dtw_pairwise(series) == pytest.approx(expected)
    assert dtw_across(series[3:], series) == pytest.approx(expected[3:])


@pytest.mark.parametrize("cells", [1, 200, 10**6])
@pytest.mark.parametrize("window", [None, 0, 1, 2, 20])
def test_the_distances_do_not_depend_on_the_batches(monkeypatch, cells, window):
    monkeypatch.setattr(warping, "CELLS_AT_ONCE", cells)
    rng = np.random.default_rng(2)
    series = [rng.normal(size=(rng.integers(1, 15) if window is None else 7, 2)) for _ in range(12)]

    def costs(a, b):
        apart = np.abs(np.subtract.outer(np.arange(len(a)), np.arange(len(b))))
        return np.where(apart > (np.inf if window is None else window), np.inf, cdist(a, b, "sqeuclidean"))

    expected = np.sqrt([[by_the_book(costs(a, b)) for b in series] for a in series])
    assert dtw_pairwise(series, window) == pytest.approx(expected, abs=1e-8)
    assert dtw_across(series, series[:5], window) == pytest.approx(expected[:, :5], abs=1e-8)


def test_a_story_told_more_slowly_is_the_same_story(series):
    assert dtw_pairwise([series[2], np.repeat(series[2], 3, axis=0)])[0, 1] == 0


@pytest.mark.parametrize(("delay", "distance"), [(2, 0), (3, 2**0.5)])
def test_a_climax_matches_only_within_the_window(delay, distance):
    early, late = np.eye(10)[3][:, None].copy(), np.eye(10)[3 + delay][:, None].copy()
    assert dtw_pairwise([early, late], window=2)[0, 1] == pytest.approx(distance)


@pytest.mark.parametrize("window", [None, 1])
def test_the_path_that_is_shown_is_the_one_that_was_measured(series, window):
    a, b = series[2:4]
    cost = sum(((a[i] - b[j]) ** 2).sum() for i, j in warping_path(a, b, window))
    assert cost == pytest.approx(dtw_pairwise([a, b], window)[0, 1] ** 2)


@pytest.mark.parametrize("shape", [(1, 1), (1, 5), (5, 1), (6, 9)])
def test_the_cheapest_path_through_any_costs(shape):
    costs = np.random.default_rng(1).random(shape)
    total, path = cheapest_path(costs)
    assert total == pytest.approx(by_the_book(costs)) == pytest.approx(sum(costs[cell] for cell in path))
    assert {tuple(step) for step in np.diff(path, axis=0)} <= {(0, 1), (1, 0), (1, 1)}
