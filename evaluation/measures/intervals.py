"""How often the 95 % interval of the genre AUC holds the true value, in made-up corpora. It needs no data."""

from collections.abc import Sequence
from itertools import combinations, product

import numpy as np
from scipy.spatial.distance import cdist

from emplot.comparison.experiments import distance_margin
from emplot.comparison.significance import auc, auc_interval
from evaluation.measures.metrics import Score, Table, table
from evaluation.measures.runner import Runner

SIZES = ((4, 4), (6, 7), (14, 14), (5, 30), (40, 40), (8, 8, 8), (5, 5, 5, 5, 5))  # The books of each genre.
APART = (0, 1, 2, 3.5)  # Standard deviations between the genres' centres: true AUCs from 0.5 to nearly 1.
FEATURES = 30
CORPORA = 1_000


def measure(runner: Runner) -> Table:
    shares = [coverage(sizes, apart) for sizes, apart in product(SIZES, APART)]
    mean = Score(float(np.mean(shares)), CORPORA * len(shares))
    return table(emplot={"mean": mean, "lowest": Score(min(shares), CORPORA)})


def coverage(sizes: Sequence[int], apart: float, corpora: int = CORPORA) -> float:
    """Books are normal points about their genre's centre. The true value is the mean score over all the corpora."""
    generator = np.random.default_rng(0)
    genres = np.repeat(np.arange(len(sizes)), sizes)
    pairs = list(combinations([np.flatnonzero(genres == genre) for genre in range(len(sizes))], 2))
    scores = []
    for _ in range(corpora):
        points = generator.normal(size=(len(genres), FEATURES)) + np.eye(FEATURES)[genres] * apart / np.sqrt(2)
        distances = cdist(points, points)
        margins = [distance_margin(distances, one, other) for one, other in pairs]
        scores.append(float(np.mean([auc(own[a], own[b]) for own, (a, b) in zip(margins, pairs, strict=True)])))
    true = np.mean(scores)
    return float(np.mean([low <= true <= high for low, high in (auc_interval(score, sizes) for score in scores)]))
