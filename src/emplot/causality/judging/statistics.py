"""From a judge's verdicts to figures with 95 % intervals. The unit is the story: its verdicts are not independent."""

from collections import Counter
from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist, fmean, stdev

from scipy.stats import t

from emplot.model.causal import Stac

CONFIDENCE = 0.95

Statistics = dict[str, float]


def wilson_interval(share: float, count: int) -> tuple[float, float]:
    """Wilson's score interval, which stays honest at 0 and 1 and for few cases. Ties only make it conservative."""
    z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
    centre = share + z * z / (2 * count)
    reach = z * sqrt(share * (1 - share) / count + z * z / (4 * count * count))
    return max(0.0, (centre - reach) / (1 + z * z / count)), min(1.0, (centre + reach) / (1 + z * z / count))


def win_rate(points: Sequence[tuple[float, float]]) -> Statistics:
    """The win rate with its interval, from each story's points in both orders.

    `consistent` is the share of stories where the two orders agree.
    """
    means = [fmean(both) for both in points]
    low, high = wilson_interval(fmean(means), len(means))
    return {
        "win_rate": fmean(means),
        "low": low,
        "high": high,
        "wins": sum(mean > 0.5 for mean in means),
        "ties": sum(mean == 0.5 for mean in means),
        "losses": sum(mean < 0.5 for mean in means),
        "consistent": fmean(first == second for first, second in points),
    }


def mean_score(scores: Sequence[int], top: int) -> Statistics:
    """The mean with Student's interval, kept on the scale. One story says nothing of the spread."""
    mean, count = fmean(scores), len(scores)
    reach = float(t.ppf((1 + CONFIDENCE) / 2, count - 1)) * stdev(scores) / sqrt(count) if count > 1 else top
    return {"mean": mean, "low": max(0.0, mean - reach), "high": min(float(top), mean + reach)}


def agreement(reference: Sequence[Stac], other: Sequence[Stac]) -> Statistics:
    """The share of equal labels, Cohen's kappa, and the mean F1 over the reference's classes."""
    hits = Counter(a for a, b in zip(reference, other, strict=True) if a == b)
    ours, theirs, count = Counter(reference), Counter(other), len(reference)
    observed, chance = hits.total() / count, sum(ours[name] * theirs[name] for name in ours) / count**2
    return {
        "agreement": observed,
        "kappa": (observed - chance) / (1 - chance) if chance < 1 else 1.0,
        "macro_f1": fmean(2 * hits[name] / (ours[name] + theirs[name]) for name in ours),
    }
