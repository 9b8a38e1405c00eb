"""The trained ranker of speakers and addressees: boosted trees, in passes that each see what the last one believed.

`training.speakers` trains it. All probabilities are turns by candidates.
"""

import numpy as np
from numpy.typing import NDArray

from emplot.language.encoder import Vectors
from emplot.narrative.speakers.context_features import first_beliefs, ranking_features
from emplot.narrative.speakers.features import NOBODY, SpeakerFeatures
from emplot.storage.features import FeatureTable
from emplot.storage.trees import Trees
from emplot.storage.weights import trees

PASSES = ("speakers-1", "speakers-2", "speakers-3")
ADDRESSEES = "addressees"


def rank_candidates(features: SpeakerFeatures) -> tuple[Vectors, Vectors]:
    """For each turn and candidate, the probability of being its speaker, and of being spoken to."""
    beliefs = first_beliefs(features)
    for name in PASSES:
        beliefs = predict_speakers(trees(name), features, ranking_features(features, beliefs))
    ranked = features.candidates != NOBODY
    return beliefs, turn_softmax(trees(ADDRESSEES).predict(addressee_features(features, beliefs)[ranked]), ranked)


def predict_speakers(ranker: Trees, features: SpeakerFeatures, table: FeatureTable) -> Vectors:
    """One pass over the `ranking_features`. A speaker whom the speech tag names is not put in question."""
    named = features.named != NOBODY
    ranked = (features.candidates != NOBODY) & ~named[:, None]
    probabilities = turn_softmax(ranker.predict(table[ranked]), ranked)
    probabilities[named, features.named[named]] = 1
    return probabilities


def addressee_features(features: SpeakerFeatures, beliefs: Vectors) -> FeatureTable:
    speaks = FeatureTable.from_columns({"speaks turn 0": beliefs})
    return FeatureTable.side_by_side(ranking_features(features, beliefs), speaks)


def turn_softmax(scores: Vectors, ranked: NDArray[np.bool_]) -> Vectors:
    """The softmax over each turn's candidates and "none of them", whose score is 0. `scores` are those of `ranked`."""
    odds = np.zeros(ranked.shape, np.float32)
    odds[ranked] = np.exp(scores)
    probabilities: Vectors = odds / (1 + odds.sum(axis=1, keepdims=True))
    return probabilities
