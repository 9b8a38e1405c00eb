"""How often the 95 % interval of the genre AUC holds the true value, in made-up corpora. It needs no data."""

from collections.abc import Sequence
from itertools import combinations, product

import numpy as np
from scipy.spatial.distance import cdist

from emplot.comparison.experiments import distance_margin
from emplot.comparison.significance import auc, auc_interval
from evaluation.measures.bench import Bench

SIZES = ((4, 4), (6, 7), (14, 14), (5, 30), (40, 40), (8, 8, 8), (5, 5, 5, 5, 5))
APART = (0, 1, 2, 3.5)  # Standard deviations between the groups' centres: true AUCs from 0.5 to nearly 1.
FEATURES = 30


def measure(bench: Bench) -> dict[str, float]:
    shares = [coverage(sizes, apart) for sizes, apart in product(SIZES, APART)]
    return {"lowest": min(shares), "mean": float(np.mean(shares))}


def coverage(sizes: Sequence[int], apart: float, corpora: int = 1_000) -> float:
    """Books are normal points about their group's centre. The true value is the mean score over all the corpora."""
    chance = np.random.default_rng(0)
    genres = np.repeat(np.arange(len(sizes)), sizes)
    pairs = list(combinations([np.flatnonzero(genres == genre) for genre in range(len(sizes))], 2))
    scores = []
    for _ in range(corpora):
        points = chance.normal(size=(len(genres), FEATURES)) + np.eye(FEATURES)[genres] * apart / np.sqrt(2)
        distances = cdist(points, points)
        leans = [distance_margin(distances, one, other) for one, other in pairs]
        scores.append(float(np.mean([auc(lean[a], lean[b]) for lean, (a, b) in zip(leans, pairs, strict=True)])))
    true = np.mean(scores)
    return float(np.mean([low <= true <= high for low, high in (auc_interval(score, sizes) for score in scores)]))
