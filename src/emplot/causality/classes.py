"""The Expert Index and STAC class of event sentences.

A small network gives the index, and boosted trees read that for the class. `training.causality.classes` trains both.
"""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any, get_args, get_type_hints

import numpy as np
from scipy.special import softmax

from emplot.causality.rules import index_by_rule, stac_by_rule
from emplot.causality.sentences import EventSentence
from emplot.language.encoder import Vectors
from emplot.model.causal import ExpertIndex, Stac
from emplot.storage.features import Columns, FeatureTable
from emplot.storage.networks import UNKNOWN, Backend, Network, Tensor, Weights, linear, padded_indices, relu
from emplot.storage.weights import load_network, trees

STAC: tuple[Stac, ...] = get_args(Stac)
INDEX: dict[str, tuple[Any, ...]] = {name: get_args(kind) for name, kind in get_type_hints(ExpertIndex).items()}
"""The values that each feature of the Expert Index can take."""
INDEX_VALUES = tuple(f"{name}={value}" for name, values in INDEX.items() for value in values)
"""The columns of a row of index probabilities."""
COLUMNS = {
    name: slice(stop - len(values), stop)
    for (name, values), stop in zip(INDEX.items(), accumulate(map(len, INDEX.values())), strict=True)
}
"""Where each feature's values stand among INDEX_VALUES."""

Classes = tuple[Stac, ExpertIndex]

OPENING = 6  # Events. Most situations are among the first few.
DROPOUT = 0.3


def classify(sentences: Sequence[EventSentence]) -> list[Classes]:
    """The likeliest STAC class and Expert Index of each sentence."""
    if not sentences:
        return []
    index, stac = class_probabilities(sentences)
    return [(STAC[classes.argmax()], _likeliest_index(row)) for row, classes in zip(index, stac, strict=True)]


def class_probabilities(sentences: Sequence[EventSentence]) -> tuple[Vectors, Vectors]:
    """For each sentence, the probability of each of INDEX_VALUES, and of each of STAC."""
    index = index_probabilities(sentences, load_network("causality/expert_index", index_network))
    return index, trees("causality/stac").predict(stac_features(sentences, index))


def index_network(backend: Backend, weights: Weights, states: Tensor, cues: Tensor) -> Tensor:
    """A score for each of INDEX_VALUES: seven classifiers over one hidden layer, which reads states and cues."""
    hidden = linear(weights, "states", backend.dropout(states, DROPOUT)) + backend.embed(weights["cues"], cues, DROPOUT)
    return linear(weights, "output", backend.dropout(relu(hidden), DROPOUT))


def index_probabilities(sentences: Sequence[EventSentence], network: Network) -> Vectors:
    """For each sentence, the probability of each of INDEX_VALUES. Those of one feature add up to 1."""
    cues = padded_indices([[network.vocabulary.get(cue, UNKNOWN) for cue in index_cues(x)] for x in sentences])
    scores = network(states=index_states(sentences), cues=cues)
    return np.hstack([softmax(scores[:, columns], axis=1) for columns in COLUMNS.values()], dtype=np.float32)


def index_cues(sentence: EventSentence) -> list[str]:
    """The network's sparse features: the findings of the rules, and what the rules conclude from them."""
    ruled = index_by_rule(sentence)
    conclusions = (f"{name}={getattr(ruled, name)}" for name in INDEX)
    return [*sorted(sentence.cues), *conclusions, f"stac={stac_by_rule(sentence)}"]


def index_states(sentences: Sequence[EventSentence]) -> FeatureTable:
    """The network's dense features: the encoder's vectors of each sentence, its verb and its subject."""
    return FeatureTable.side_by_side(
        FeatureTable.from_vectors("sentence vector", [sentence.vector for sentence in sentences]),
        FeatureTable.from_vectors("verb state", [sentence.verb_state for sentence in sentences]),
        FeatureTable.from_vectors("subject state", [sentence.subject_state for sentence in sentences]),
    )


def stac_features(sentences: Sequence[EventSentence], index: Vectors) -> FeatureTable:
    """The sentence's embedding, its index, the class that the rules give it, and how early in the story it comes."""
    ruled = np.array([stac_by_rule(sentence) for sentence in sentences])
    columns: Columns = {f"{name} by rule": ruled == name for name in STAC}
    columns["events before"] = [min(sentence.position, OPENING) for sentence in sentences]
    columns["share of the story before"] = [sentence.share for sentence in sentences]
    return FeatureTable.side_by_side(
        FeatureTable.from_vectors("sentence vector", [sentence.vector for sentence in sentences]),
        FeatureTable(INDEX_VALUES, index),
        FeatureTable.from_columns(columns),
    )


def _likeliest_index(probabilities: Vectors) -> ExpertIndex:
    return ExpertIndex(**{name: values[probabilities[COLUMNS[name]].argmax()] for name, values in INDEX.items()})
