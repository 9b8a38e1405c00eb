"""The trained tagger of speech: two bidirectional LSTMs with a step along the dependency tree between them.

`training.speech` trains it. See docs/models/speech.md.
"""

from math import ceil

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from emplot.language.encoder import Encoding, Vectors
from emplot.model import progress
from emplot.narrative.speech.features import TaggerFeatures
from emplot.storage.features import FeatureTable
from emplot.storage.networks import Backend, Network, Tensor, Weights, bidirectional_lstm, linear, relu
from emplot.storage.weights import load_network

LABELS = ("direct", "indirect", "reported", "free_indirect")
DROPOUT = 0.2

CORE = 288  # Tokens that one window tags,
MARGIN = 40  # and that it reads on either side of them.
WINDOWS = 64  # At most, read side by side: enough for quick matrix products, in little memory.


def speech_network(
    backend: Backend, weights: Weights, states: Tensor, cues: Tensor, windows: Tensor, verbs: Tensor, parents: Tensor
) -> Tensor:
    """Steps by windows by labels: the log-odds of `LABELS`, and of a speech tag, which only helps in training.

    `states` and `cues` have a row for each token. The others are steps by windows: `windows` has the row of the token
    that is read there, or -1 beyond the ends of the text, and `verbs` and `parents` the steps of its clause's verb and
    of that verb's head.
    """
    xp = backend.xp
    tokens = linear(weights, "states", states) + backend.embed(weights["cues"], cues)
    embedded = xp.concatenate([tokens, xp.zeros_like(tokens[:1])])[windows]

    def dropout(values: Tensor) -> Tensor:
        return backend.dropout(values, DROPOUT, shared_axis=0)

    first = dropout(bidirectional_lstm(backend, weights, "first", dropout(embedded)))
    window = xp.arange(windows.shape[1])
    mixed = linear(weights, "own", first)
    mixed = mixed + linear(weights, "verb", first)[verbs, window] + linear(weights, "parent", first)[parents, window]
    mixed = dropout(relu(mixed))
    second = dropout(bidirectional_lstm(backend, weights, "second", mixed))
    return linear(weights, "labels", xp.concatenate([second, mixed], axis=-1))


def load_tagger() -> Network:
    return load_network("speech", speech_network)


def predict_speech(features: TaggerFeatures, encoding: Encoding, tagger: Network) -> Vectors:
    """For each token, the probability of each of `LABELS`. They nest, so the sum may exceed 1. Needs a token."""
    count = len(features.ids)
    starts, probabilities = np.arange(0, count, CORE), []
    for batch in np.array_split(starts, ceil(len(starts) / WINDOWS)):
        windows = batch + np.arange(-MARGIN, min(CORE, count) + MARGIN)[:, None]
        log_odds = _tag_windows(features, encoding, tagger, windows)[MARGIN:-MARGIN, :, : len(LABELS)]
        probabilities.append(expit(log_odds).transpose(1, 0, 2).reshape(-1, len(LABELS)))
        progress.report("Finding speech", min(int(batch[-1]) + CORE, count), count)
    return np.concatenate(probabilities)[:count]


def _tag_windows(features: TaggerFeatures, encoding: Encoding, tagger: Network, windows: NDArray[np.intp]) -> Vectors:
    """`windows` is steps by windows, and holds indices of tokens, which may lie beyond the ends of the text."""
    tokens = np.clip(windows, 0, len(features.ids) - 1)
    inside, read = tokens == windows, slice(int(tokens.min()), int(tokens.max()) + 1)
    steps = np.arange(len(windows))[:, None]

    def steps_of(targets: NDArray[np.int32]) -> NDArray[np.intp]:
        return np.asarray(steps + (targets[tokens] - tokens) * inside).clip(0, len(windows) - 1)

    return tagger(
        states=FeatureTable.from_vectors("token state", encoding.states(read)),
        cues=features.ids[read],
        windows=np.where(inside, tokens - read.start, -1),
        verbs=steps_of(features.verbs),
        parents=steps_of(features.parents),
    )
