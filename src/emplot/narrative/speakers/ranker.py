"""The trained ranker of speakers and addressees: boosted trees, in passes that each see what the last one believed."""

import numpy as np
from numpy.typing import NDArray

from emplot.narrative.speakers.context_features import first_beliefs, ranking_table
from emplot.narrative.speakers.features import NOBODY, SpeakerFeatures, Table
from emplot.storage.features import FeatureTable
from emplot.storage.trees import Trees
from emplot.storage.weights import trees

PASSES = ("speakers-1", "speakers-2", "speakers-3")
ADDRESSEES = "addressees"


def rank(evidence: SpeakerFeatures) -> tuple[Table, Table]:
    """For each turn and candidate, the probability of being its speaker, and of being spoken to."""
    beliefs = first_beliefs(evidence)
    for name in PASSES:
        beliefs = believed(trees(name), evidence, ranking_table(evidence, beliefs))
    return beliefs, _predicted(trees(ADDRESSEES), addressee_table(evidence, beliefs), evidence.candidates != NOBODY)


def believed(ranker: Trees, evidence: SpeakerFeatures, table: Table) -> Table:
    """One pass. A speaker whom the frame names is not put in question."""
    named = evidence.named != NOBODY
    found = _predicted(ranker, table, (evidence.candidates != NOBODY) & ~named[:, None])
    found[named, evidence.named[named]] = 1
    return found


def addressee_table(evidence: SpeakerFeatures, beliefs: Table) -> Table:
    return np.concatenate([ranking_table(evidence, beliefs), beliefs[..., None]], axis=-1)


def shares(scores: Table, asked: NDArray[np.bool_]) -> Table:
    """The softmax over each turn's candidates and "none of them", whose score is 0. `scores` are those of `asked`."""
    odds = np.zeros(asked.shape, np.float32)
    odds[asked] = np.exp(scores)
    found: Table = odds / (1 + odds.sum(axis=1, keepdims=True))
    return found


def _predicted(ranker: Trees, table: Table, asked: NDArray[np.bool_]) -> Table:
    return shares(ranker.predict(FeatureTable.from_vectors("feature", table[asked])), asked)
