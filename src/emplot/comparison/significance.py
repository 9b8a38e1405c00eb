"""Confidence intervals, effect sizes and permutation tests."""

from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np
from scipy.optimize import brentq
from scipy.stats import false_discovery_control, norm, rankdata

from emplot.comparison.arrays import NO_SPREAD, Floats

PERMUTATIONS = 1_999  # The least p-value is then 0.0005.
CONFIDENCE = 0.95
# The books that are sorted are also those that they are measured against. Where the groups do not differ, that doubles
# the variance of an AUC. Without this factor, such intervals held only five times in six, in simulations.
DESIGN_EFFECT = 2

Interval = tuple[float, float]


def auc(high: Floats, low: Floats) -> float:
    """The probability that a value of `high` exceeds one of `low`, a tie counting half."""
    ranks = rankdata(np.concatenate([high, low]))[: len(high)]
    return float((ranks.sum() - len(high) * (len(high) + 1) / 2) / (len(high) * len(low)))


def auc_interval(score: float, sizes: Sequence[int]) -> Interval:
    """The confidence interval of the mean AUC over all pairs of groups of these sizes.

    It is method 5 of Newcombe (2006), a score interval on the variance of Hanley and McNeil. Unlike a bootstrap's, it
    has a width at an AUC of 1. Two pairs that share a group are taken to err alike in it, so the mean over k groups has
    2/k of the variance of one pair.
    """
    m, n = np.array(list(combinations(sizes, 2))).T

    def variance(true: float) -> float:
        shared = ((m + n) / 2 - 1) * ((1 - true) / (2 - true) + true / (1 + true))
        return float(DESIGN_EFFECT * 2 / len(sizes) * np.mean(true * (1 - true) * (1 + shared) / (m * n)))

    return _score_interval(score, variance)


def share_interval(share: float, books: int) -> Interval:
    """Wilson's interval. A book counts once, however many copies of it were made."""
    return _score_interval(share, lambda true: true * (1 - true) / books)


def _score_interval(score: float, variance: Callable[[float], float]) -> Interval:
    """All true values from which the score does not differ significantly."""
    z = norm.ppf((1 + CONFIDENCE) / 2)

    def excess(true: float) -> float:
        return float((score - true) ** 2 - z**2 * variance(true))

    inside = min(max(score, NO_SPREAD), 1 - NO_SPREAD)
    low = brentq(excess, 0, inside) if score > NO_SPREAD else 0.0
    high = brentq(excess, inside, 1) if score < 1 - NO_SPREAD else 1.0
    return float(low), float(high)


def paired_effect(gaps: Floats) -> float | None:
    """Cohen's d for pairs: the mean gap in standard deviations of the gaps. None if they do not vary."""
    spread = float(gaps.std(ddof=1))
    return float(gaps.mean()) / spread if spread > NO_SPREAD else None


def p_value(observed: float, by_chance: Floats) -> float:
    """The one-sided p-value of a permutation test. The observation counts as a permutation, so it is never 0."""
    return float((1 + np.sum(by_chance >= observed - NO_SPREAD)) / (1 + len(by_chance)))


def sign_flip_p_value(gaps: Floats, rng: np.random.Generator) -> float:
    """How often the mean gap is as large when each pair's two members are swapped at random."""
    return p_value(float(gaps.mean()), rng.choice([-1.0, 1.0], (PERMUTATIONS, len(gaps))) @ gaps / len(gaps))


def q_values(p_values: Floats) -> Floats:
    """Benjamini and Hochberg's correction for many tests."""
    return np.asarray(false_discovery_control(p_values)) if len(p_values) else p_values
