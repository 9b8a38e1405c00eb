"""The trained tagger: two bidirectional LSTMs with a step along the dependency tree between them, run in numpy.

`training.speech` holds the same network in torch.
"""

from collections.abc import Mapping
from functools import cache

import numpy as np

from emplot.language.encoder import STATE_SCALE, Encoding, Vectors
from emplot.model import progress
from emplot.narrative.speech.features import Features, Numbers
from emplot.storage.weights import arrays

LABELS = ("direct", "indirect", "reported", "free_indirect")
UNKNOWN = 0  # The number of a cue that the tagger has not learned, and of all cues beyond the ends of the text.

CORE = 288  # Tokens that one window tags,
MARGIN = 40  # and that it reads on either side of them.
WINDOWS = 48  # Read side by side: enough for quick matrix products, in little memory.

Weights = Mapping[str, Vectors]


@cache
def trained() -> tuple[dict[str, int], Weights]:
    """The tagger's vocabulary of cues, and its weights."""
    weights = arrays("speech")
    cues = weights["vocabulary"].tobytes().decode().split("\n")
    return {cue: number for number, cue in enumerate(cues)}, weights


def chances(features: Features, encoding: Encoding, weights: Weights) -> Vectors:
    """For each token, the probability of each of `LABELS`. The kinds nest, so they need not add up to one."""
    count = len(features.cues)
    found = [np.zeros((0, len(LABELS)), np.float32)]
    for first in range(0, count, CORE * WINDOWS):
        starts = np.arange(first, min(count, first + CORE * WINDOWS), CORE, dtype=np.int32) - MARGIN
        places = starts + np.arange(min(CORE, count) + 2 * MARGIN, dtype=np.int32)[:, None]
        scores = _scores(features, encoding, weights, places)[MARGIN:-MARGIN]
        found.append(_sigmoid(scores).transpose(1, 0, 2).reshape(-1, len(LABELS)))
        progress.report("Finding speech", min(count, first + CORE * WINDOWS), count)
    return np.concatenate(found)[:count]


def _scores(features: Features, encoding: Encoding, weights: Weights, places: Numbers) -> Vectors:
    """`places` holds token numbers, a column for each window."""
    inside = (places >= 0) & (places < len(features.cues))
    tokens = np.clip(places, 0, len(features.cues) - 1)
    low, high = int(tokens.min()), int(tokens.max()) + 1
    told = encoding.packed_states[low:high].astype(np.float32) @ (weights["states.weight"].T / STATE_SCALE)
    for column in features.cues[low:high].T:
        told += weights["cues.weight"][column]
    first = _both_ways(np.asarray(told[tokens - low] * inside[..., None], np.float32), weights, "first")
    mixed = _product(first, weights["own.weight"]) + weights["own.bias"]
    steps, windows = np.indices(places.shape)
    for name, targets in (("verb", features.verbs), ("parent", features.parents)):
        there = np.clip(steps + (targets[tokens] - tokens) * inside, 0, len(places) - 1)
        mixed += _product(first, weights[f"{name}.weight"])[there, windows]
    mixed = np.maximum(mixed, 0)
    second = np.concatenate([_both_ways(mixed, weights, "second"), mixed], axis=-1)
    return _product(second, weights["labels.weight"][: len(LABELS)]) + weights["labels.bias"][: len(LABELS)]


def _both_ways(inputs: Vectors, weights: Weights, layer: str) -> Vectors:
    forward = _lstm(inputs, weights, layer, "l0")
    return np.concatenate([forward, _lstm(inputs[::-1], weights, layer, "l0_reverse")[::-1]], axis=-1)


def _lstm(inputs: Vectors, weights: Weights, layer: str, way: str) -> Vectors:
    reading, recurring = (weights[f"{layer}.weight_{part}_{way}"].T for part in ("ih", "hh"))
    bias = weights[f"{layer}.bias_ih_{way}"] + weights[f"{layer}.bias_hh_{way}"]
    size = len(recurring)
    # A sigmoid is a shifted tanh of half its input, so one call of tanh serves all four gates.
    halves = np.repeat(np.array([0.5, 0.5, 1.0, 0.5], np.float32), size)
    reading, recurring, bias, shift = reading * halves, recurring * halves, bias * halves, 1 - halves
    outputs = np.empty((*inputs.shape[:2], size), np.float32)
    state = memory = np.zeros_like(outputs[0])
    for step, row in enumerate(inputs):
        gates = np.tanh(row @ reading + state @ recurring + bias) * halves + shift
        memory = gates[:, size : 2 * size] * memory + gates[:, :size] * gates[:, 2 * size : 3 * size]
        outputs[step] = state = gates[:, 3 * size :] * np.tanh(memory)
    return outputs


def _product(inputs: Vectors, weight: Vectors) -> Vectors:
    return (inputs.reshape(-1, inputs.shape[-1]) @ weight.T).reshape(*inputs.shape[:-1], -1)


def _sigmoid(scores: Vectors) -> Vectors:
    chances: Vectors = (np.tanh(scores / 2) + 1) / 2
    return chances
