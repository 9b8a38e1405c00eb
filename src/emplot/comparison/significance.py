"""Effect sizes and permutation tests."""

import numpy as np
from scipy.stats import false_discovery_control, rankdata

from emplot.comparison.arrays import NO_SPREAD, Floats

PERMUTATIONS = 1_999  # The least p-value is then 0.0005.


def auc(high: Floats, low: Floats) -> float:
    """The chance that a value of `high` exceeds one of `low`, a tie counting half."""
    ranks = rankdata(np.concatenate([high, low]))[: len(high)]
    return float((ranks.sum() - len(high) * (len(high) + 1) / 2) / (len(high) * len(low)))


def paired_effect(gaps: Floats) -> float | None:
    """Cohen's d for pairs: the mean gap in standard deviations of the gaps. None if they do not vary."""
    spread = float(gaps.std(ddof=1))
    return float(gaps.mean()) / spread if spread > NO_SPREAD else None


def p_value(observed: float, by_chance: Floats) -> float:
    """One-sided. The observed arrangement counts as one of the permutations, so this is never 0."""
    return float((1 + np.sum(by_chance >= observed - NO_SPREAD)) / (1 + len(by_chance)))


def sign_flip_p_value(gaps: Floats, chance: np.random.Generator) -> float:
    """How often the mean gap is as large when each pair's two members are swapped at random."""
    return p_value(float(gaps.mean()), chance.choice([-1.0, 1.0], (PERMUTATIONS, len(gaps))) @ gaps / len(gaps))


def q_values(p_values: Floats) -> Floats:
    """Benjamini and Hochberg's correction for many tests."""
    return np.asarray(false_discovery_control(p_values)) if len(p_values) else p_values
