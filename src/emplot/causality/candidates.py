"""Candidate causes: the pairs of events that an engine is asked about, a bounded number for each effect."""

import numpy as np

from emplot.causality.engine import Chain

ALL_PAIRS_UP_TO = 45  # Events. A story of 5,000 words has fewer.
NEAR_BEFORE, NEAR_AFTER = 16, 3  # In our labels, 97 % of causes are told within this reach of their effect.
FAR_BEFORE, FAR_AFTER = 18, 3  # Beyond it, those closest in meaning.


def candidate_causes(chain: Chain) -> dict[int, list[int]]:
    """For each event's index, its candidates: all others in a short chain, else the near and the most similar."""
    count = len(chain.events)
    if count <= ALL_PAIRS_UP_TO:
        return {effect: [cause for cause in range(count) if cause != effect] for effect in range(count)}
    candidates = {}
    for effect in range(count):
        first, last = max(0, effect - NEAR_BEFORE), min(count, effect + NEAR_AFTER + 1)
        distances = -(chain.vectors @ chain.vectors[effect])
        before = np.argsort(distances[:first], kind="stable")[:FAR_BEFORE]
        after = np.argsort(distances[last:], kind="stable")[:FAR_AFTER] + last
        candidates[effect] = sorted({*before.tolist(), *range(first, last), *after.tolist()} - {effect})
    return candidates
