import numpy as np
import pytest
from scipy.spatial.distance import pdist

from emplot.comparison import corpus_map
from emplot.comparison.arrays import FeatureScale
from emplot.comparison.representations import RepresentedCorpus


def flat(points):
    return RepresentedCorpus("global", ("x", "y"), FeatureScale(np.zeros(2), np.ones(2)), tuple(points[:, None, :]))


@pytest.mark.parametrize("anchors", [500, 6])
def test_books_that_lie_in_a_plane_are_mapped_exactly(monkeypatch, anchors):
    monkeypatch.setattr(corpus_map, "LANDMARKS", anchors)
    points = np.random.default_rng(0).normal(size=(20, 2))
    found = corpus_map.map_corpus(flat(points))
    assert pdist(found.points) == pytest.approx(pdist(points))
    assert found.fidelity == pytest.approx(1)
    assert found.neighbours[13].tolist() == np.argsort(np.linalg.norm(points - points[13], axis=1))[1:6].tolist()


def test_a_single_book_has_a_place_and_no_neighbour():
    found = corpus_map.map_corpus(flat(np.ones((1, 2))))
    assert (found.points.tolist(), found.neighbours.tolist()) == ([[0, 0]], [[]])
