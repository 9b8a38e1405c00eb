"""The score of each candidate link: the mean of boosted trees over the evidence, and of a small network.

The network also reads the two events' vectors, and so learns what kind of event tends to bring about what.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from emplot.causality.candidates import candidate_causes
from emplot.causality.engine import Chain
from emplot.causality.local.counterfactual import Scores
from emplot.causality.local.link_features import LinkFeatures
from emplot.language.encoder import Vectors
from emplot.storage.features import FeatureTable
from emplot.storage.weights import arrays, trees

GAPS = np.arange(-2, 6)  # Each of these distances gets a column of its own.
CENTRING = 0.7  # This much of what all of a story's events share is taken out of their vectors.


@dataclass(frozen=True, slots=True)
class Pairs:
    """`places` has a cause and an effect in each row, `table` the evidence for it, and `events` a row an event."""

    places: NDArray[np.int64]
    table: Vectors
    events: Vectors

    def by_effect(self, flat: Vectors) -> Scores:
        scores: dict[int, dict[int, float]] = {}
        for (cause, effect), score in zip(self.places.tolist(), flat.tolist(), strict=True):
            scores.setdefault(effect, {})[cause] = score
        return scores

    def squashed(self) -> Vectors:
        """The table as a network can take it: nothing missing, and no large numbers."""
        table = np.nan_to_num(self.table, nan=-1)
        gaps = np.clip(self.places[:, 1] - self.places[:, 0], GAPS[0], GAPS[-1])
        return np.hstack([np.sign(table) * np.log1p(np.abs(table)), gaps[:, None] == GAPS], dtype=np.float32)


def pairs_of(chain: Chain, evidence: LinkFeatures) -> Pairs:
    candidates = candidate_causes(chain)
    return Pairs(
        np.array([(cause, effect) for effect, causes in candidates.items() for cause in causes]),
        np.vstack([evidence.table(effect, causes) for effect, causes in candidates.items()]),
        np.hstack([chain.vectors - CENTRING * chain.vectors.mean(axis=0), evidence.verbs], dtype=np.float32),
    )


def link_scores(pairs: Pairs) -> Vectors:
    by_trees: Vectors = trees("causality/links").predict(FeatureTable.from_vectors("feature", pairs.table))
    return (by_trees + network_scores(pairs, arrays("causality/links"))) / 2


def network_scores(pairs: Pairs, weights: Mapping[str, Vectors]) -> Vectors:
    def layer(name: str, values: Vectors) -> Vectors:
        return values @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    cause, effect = (layer(name, pairs.events)[pairs.places[:, i]] for i, name in enumerate(("cause", "effect")))
    seen = layer("evidence", (pairs.squashed() - weights["mean"]) / weights["spread"])
    hidden = np.maximum(seen + layer("meaning", np.hstack([cause, effect, cause * effect])), 0)
    chances: Vectors = (1 + np.tanh(layer("output", hidden)[:, 0] / 2)) / 2
    return chances
