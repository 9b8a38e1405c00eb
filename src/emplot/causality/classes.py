"""The Expert Index and STAC class of event sentences."""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import accumulate
from typing import Any, get_args, get_type_hints

import numpy as np

from emplot.causality.rules import index_by_rule, stac_by_rule
from emplot.causality.sentences import EventSentence
from emplot.language.encoder import Vectors
from emplot.model.causal import ExpertIndex, Stac
from emplot.storage.features import Columns, FeatureTable
from emplot.storage.weights import arrays, trees

STAC: tuple[Stac, ...] = get_args(Stac)
INDEX: dict[str, tuple[Any, ...]] = {name: get_args(kind) for name, kind in get_type_hints(ExpertIndex).items()}
COLUMNS = {
    name: slice(stop - len(values), stop)
    for (name, values), stop in zip(INDEX.items(), accumulate(map(len, INDEX.values())), strict=True)
}
"""Where each feature's values stand in a row of index probabilities."""
INDEX_VALUES = tuple(f"{name}={value}" for name, values in INDEX.items() for value in values)

Classes = tuple[Stac, ExpertIndex]

OPENING = 6  # Events. Most situations are among the first few.


def classify(sentences: Sequence[EventSentence]) -> list[Classes]:
    if not sentences:
        return []
    index, stac = probabilities(sentences)
    return [(STAC[classes.argmax()], likeliest(row)) for row, classes in zip(index, stac, strict=True)]


def probabilities(sentences: Sequence[EventSentence]) -> tuple[Vectors, Vectors]:
    """For each sentence, the chance of each value of the index, and of each STAC class."""
    index = index_probabilities(sentences, arrays("causality/expert_index"), _cue_rows())
    return index, trees("causality/stac").predict(stac_table(sentences, index))


def likeliest(row: Vectors) -> ExpertIndex:
    return ExpertIndex(**{name: values[row[COLUMNS[name]].argmax()] for name, values in INDEX.items()})


def cues_of(sentence: EventSentence) -> list[str]:
    """The findings of the rules, and what the rules conclude from them."""
    ruled = index_by_rule(sentence)
    verdicts = (f"{name}={getattr(ruled, name)}" for name in INDEX)
    return [*sorted(sentence.cues), *verdicts, f"stac={stac_by_rule(sentence)}"]


def states_of(sentences: Sequence[EventSentence]) -> Vectors:
    return np.array([np.concatenate([x.vector, x.verb_state, x.subject_state]) for x in sentences], np.float32)


def index_probabilities(
    sentences: Sequence[EventSentence], weights: Mapping[str, Vectors], cue_rows: Mapping[str, int]
) -> Vectors:
    """Seven classifiers over one shared hidden layer, which reads the encoder's states and the cues."""
    cues = [weights["cues"][[cue_rows[cue] for cue in cues_of(x) if cue in cue_rows]].sum(axis=0) for x in sentences]
    hidden = np.maximum(states_of(sentences) @ weights["states"] + np.array(cues) + weights["hidden_bias"], 0)
    scores = hidden @ weights["output"] + weights["output_bias"]
    odds = [np.exp(scores[:, own] - scores[:, own].max(axis=1, keepdims=True)) for own in COLUMNS.values()]
    return np.hstack([own / own.sum(axis=1, keepdims=True) for own in odds], dtype=np.float32)


def stac_table(sentences: Sequence[EventSentence], index: Vectors) -> FeatureTable:
    """The sentence's embedding, its index, the class that the rules give it, and how early in the story it comes."""
    ruled = np.array([stac_by_rule(sentence) for sentence in sentences])
    columns: Columns = {f"{name} by rule": ruled == name for name in STAC}
    columns["events before"] = [min(sentence.place, OPENING) for sentence in sentences]
    columns["share of the story before"] = [sentence.share for sentence in sentences]
    return FeatureTable.side_by_side(
        FeatureTable.from_vectors("sentence vector", [sentence.vector for sentence in sentences]),
        FeatureTable(INDEX_VALUES, index),
        FeatureTable.from_columns(columns),
    )


@cache
def _cue_rows() -> dict[str, int]:
    return {cue: row for row, cue in enumerate(arrays("causality/expert_index")["cue_names"].tolist())}
