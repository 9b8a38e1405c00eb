"""A flat map of a corpus, and every book's nearest neighbours."""

from dataclasses import dataclass

import numpy as np

from emplot.comparison.arrays import NO_SPREAD, Floats, Integers, with_fixed_signs
from emplot.comparison.representations import RepresentedCorpus, all_distances, distances_across
from emplot.model import progress

NEIGHBOURS = 5
LANDMARKS = 500  # Books that fix the map's axes, and rows of distances held at once.


@dataclass(frozen=True, slots=True)
class CorpusMap:
    """The books' positions in two dimensions, and their nearest neighbours with the distances to those.

    Each array but `table` has a row for each book. `fidelity` is the share of the variance that the map shows. `table`
    has the distances among the landmarks, which are all the books unless there are more than `LANDMARKS`.
    """

    points: Floats
    fidelity: float
    neighbours: Integers
    distances: Floats
    table: Floats


def map_corpus(corpus: RepresentedCorpus) -> CorpusMap:
    """Map the books by classical multidimensional scaling; in a large corpus, by way of evenly spaced landmarks."""
    shapes, count = corpus.shapes, len(corpus.shapes)
    landmarks = np.linspace(0, count - 1, min(count, LANDMARKS)).round().astype(np.int64)
    squares, neighbours, distances = [], [], []
    for first in range(0, count, LANDMARKS):
        rows = shapes[first : first + LANDMARKS]
        block = all_distances(corpus) if count <= LANDMARKS else distances_across(corpus, rows, shapes)
        squares.append(block[:, landmarks] ** 2)
        np.fill_diagonal(block[:, first:], np.inf)
        neighbours.append(np.argsort(block, axis=1, kind="stable")[:, : min(NEIGHBOURS, count - 1)].copy())
        distances.append(np.take_along_axis(block, neighbours[-1], axis=1))
        progress.report("Mapping books", first + len(rows), count)
    to_landmarks = np.concatenate(squares)
    points, fidelity = _classical_mds(to_landmarks, landmarks)
    return CorpusMap(
        points, fidelity, np.concatenate(neighbours), np.concatenate(distances), np.sqrt(to_landmarks[landmarks])
    )


def _classical_mds(squares: Floats, landmarks: Integers) -> tuple[Floats, float]:
    centred = squares - squares[landmarks].mean(axis=0)
    products = (centred.mean(axis=1, keepdims=True) - centred) / 2
    variances, vectors = np.linalg.eigh(products[landmarks])
    real = variances > NO_SPREAD
    shown = variances[real][::-1][:2]
    points = np.zeros((len(squares), 2))
    points[:, : len(shown)] = products @ with_fixed_signs(vectors[:, real][:, ::-1][:, :2]) / np.sqrt(shown)
    return points, float(shown.sum() / variances[real].sum()) if real.any() else 1.0
