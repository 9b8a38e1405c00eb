"""The score of each candidate link: the mean of boosted trees over its features, and of a small network.

The network also reads the two events' vectors, and so learns what kind of event tends to bring about what.
`training.causality.links` trains both.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from emplot.causality.candidates import candidate_causes
from emplot.causality.local.link_features import LinkFeatures
from emplot.language.encoder import Vectors
from emplot.storage.features import FeatureTable
from emplot.storage.networks import Backend, Network, Tensor, Weights, linear, relu
from emplot.storage.trees import Trees

GAPS = range(-2, 6)  # For the network, each of these distances gets a column of its own.
CENTRING = 0.7  # This much of what all of a story's events share is taken out of their vectors.
EVENT_DROPOUT, HIDDEN_DROPOUT = 0.3, 0.2

EventPair = tuple[int, int]
"""The indices of a cause and its effect."""


@dataclass(frozen=True, slots=True)
class CandidateLinks:
    """`pairs` has a cause and an effect in each row, and `features` a row for each pair. `events` has one an event."""

    pairs: NDArray[np.int64]
    features: FeatureTable
    events: FeatureTable

    @property
    def gaps(self) -> NDArray[np.int64]:
        """By how many events each effect is told after its cause."""
        return self.pairs[:, 1] - self.pairs[:, 0]

    def network_features(self) -> FeatureTable:
        """The features as a network can take them: nothing missing, and no large numbers."""
        values = np.nan_to_num(self.features.values, nan=-1)
        compressed = FeatureTable(self.features.names, np.sign(values) * np.log1p(np.abs(values)))
        gaps = self.gaps.clip(GAPS[0], GAPS[-1])
        one_hot = FeatureTable.from_columns({f"events between is {gap}": gaps == gap for gap in GAPS})
        return FeatureTable.side_by_side(compressed, one_hot)


@dataclass(frozen=True, slots=True)
class LinkScores:
    """The score of each candidate link, as `causes[effect][cause]` and as `effects[cause][effect]`."""

    causes: dict[int, dict[int, float]]
    effects: dict[int, dict[int, float]]

    @classmethod
    def from_pairs(cls, pairs: NDArray[np.int64], scores: Vectors) -> "LinkScores":
        found = cls({}, {})
        for (cause, effect), score in zip(pairs.tolist(), scores.tolist(), strict=True):
            found.causes.setdefault(effect, {})[cause] = score
            found.effects.setdefault(cause, {})[effect] = score
        return found

    def of(self, cause: int, effect: int) -> float:
        """0 for a pair that is no candidate."""
        return self.causes.get(effect, {}).get(cause, 0)


def candidate_links(features: LinkFeatures) -> CandidateLinks:
    """All the candidate links of the features' chain."""
    chain = features.chain
    candidates = candidate_causes(chain)
    return CandidateLinks(
        np.array([(cause, effect) for effect, causes in candidates.items() for cause in causes]),
        FeatureTable.concatenate(features.table(effect, causes) for effect, causes in candidates.items()),
        FeatureTable.side_by_side(
            FeatureTable.from_vectors("centred sentence vector", chain.vectors - CENTRING * chain.vectors.mean(axis=0)),
            FeatureTable.from_vectors("verb state", features.verbs),
        ),
    )


def link_network(backend: Backend, weights: Weights, features: Tensor, events: Tensor, pairs: Tensor) -> Tensor:
    """The log-odds of each pair. Its two events are projected to a few dimensions, which are also multiplied."""
    events = backend.dropout(events, EVENT_DROPOUT)
    cause, effect = linear(weights, "cause", events)[pairs[:, 0]], linear(weights, "effect", events)[pairs[:, 1]]
    hidden = linear(weights, "features", (features - weights["mean"]) / weights["spread"])
    hidden = hidden + linear(weights, "meaning", backend.xp.concatenate([cause, effect, cause * effect], axis=1))
    return linear(weights, "output", backend.dropout(relu(hidden), HIDDEN_DROPOUT))[:, 0]


def score_links(links: CandidateLinks, trees: Trees, network: Network) -> Vectors:
    """For each candidate, the mean of the two models' probabilities."""
    by_network = expit(network(features=links.network_features(), events=links.events, pairs=links.pairs))
    return np.asarray((trees.predict(links.features) + by_network) / 2)
