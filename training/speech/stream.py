"""All training passages as one stream of tokens, from which windows are drawn."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from emplot.language.annotation import annotate
from emplot.language.parse import Parse
from emplot.model.text import Span
from emplot.narrative.speech.features import token_features
from emplot.narrative.speech.tagger import LABELS
from emplot.narrative.speech.utterances import find_utterances
from emplot.storage.networks import UNKNOWN
from training.speech.english import rule_labels
from training.speech.passages import SpeechPassage

TARGETS = (*LABELS, "frame")  # Finding speech tags is not needed later, but helps to learn the rest.
GAP = 12  # Empty tokens between passages, like those that the tagger reads beyond the ends of a text.
RAREST_CUE = 8
UNSURE = 0.5  # The weight of labels by rule, and of tokens that the free indirect corpus left unmarked.


@dataclass(frozen=True)
class Stream:
    """One row a token. `verbs` and `parents` are distances, and a label with no weight is unknown."""

    states: NDArray[np.int8]
    cues: NDArray[np.int32]
    verbs: NDArray[np.int32]
    parents: NDArray[np.int32]
    labels: NDArray[np.float32]
    weights: NDArray[np.float32]


def build_stream(passages: Sequence[SpeechPassage]) -> tuple[Stream, list[str]]:
    """The stream, and the vocabulary that numbers its cues."""
    indices = {"": UNKNOWN}
    parts = []
    for passage in passages:
        parse, encoding = annotate(passage.text, passage.language)
        features = token_features(parse, find_utterances(parse), lambda cue: indices.setdefault(cue, len(indices)))
        tokens = np.arange(len(parse.tokens), dtype=np.int32)
        part = (encoding.packed_states, features.ids, features.verbs - tokens, features.parents - tokens)
        part += _labels(passage, parse)
        parts += [[np.zeros((GAP, *column.shape[1:]), column.dtype) for column in part], part]
    states, cues, *others = map(np.concatenate, zip(*parts, strict=True))
    counts = Counter(cues.ravel().tolist())
    kept = [cue for cue, index in indices.items() if counts[index] >= RAREST_CUE]
    renumbered = np.zeros(len(indices), np.int32)
    renumbered[[indices[cue] for cue in kept]] = np.arange(len(kept))
    return Stream(states, renumbered[cues], *others), kept


def _labels(passage: SpeechPassage, parse: Parse) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Tokens by TARGETS: the labels, and the weight of each."""
    labels = np.zeros((len(parse.tokens), len(TARGETS)), np.float32)
    for kind, start, end in passage.spans:
        labels[parse.covering(Span(start, end)), TARGETS.index(kind)] = 1
    weights = np.full_like(labels, passage.source == "full")
    direct, indirect, reported, free = range(4)
    if passage.source == "free_indirect":
        weights[:, free] = np.maximum(labels[:, free], UNSURE)
    if passage.source == "direct":
        guessed = rule_labels(parse, labels[:, direct] > 0)
        labels[:, [indirect, reported, free]] = np.nan_to_num(guessed)
        weights[:, [indirect, reported, free]] = UNSURE * ~np.isnan(guessed)
        weights[:, direct] = 1
    return labels, weights
