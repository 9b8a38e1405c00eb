"""How likely a scene is to begin at each sentence: small convolutional networks over the row of sentences."""

from collections.abc import Mapping

import numpy as np

from emplot.language.encoder import WIDTH, Vectors, unit
from emplot.narrative.scenes.changes import changes, layout
from emplot.narrative.scenes.sentences import SentenceFeatures

STRIDES = (1, 2, 4)  # Each layer looks this many sentences back and ahead.
MARGIN = sum(STRIDES)


def cues_of(sentences: SentenceFeatures) -> Vectors:
    """A row for each sentence. The layout's columns come last."""
    return np.hstack([sentences.traits, changes(sentences), layout(sentences)])


def meanings_of(sentences: SentenceFeatures) -> Vectors:
    """The encoder's vectors less the book's mean, which holds its language and style, scaled to parts of about 1."""
    centred = [unit(vectors - vectors.mean(axis=0)) for vectors in (sentences.meanings, sentences.openings)]
    return np.hstack(centred) * np.float32(WIDTH**0.5)


def chances(sentences: SentenceFeatures, weights: Mapping[str, Vectors]) -> Vectors:
    """The networks' mean probability for each sentence. Each of the weights has one entry a network."""
    inputs = np.hstack([(cues_of(sentences) - weights["mean"]) / weights["spread"], meanings_of(sentences)])
    inputs, scores = np.pad(inputs, ((MARGIN, MARGIN), (0, 0))), []
    for member in range(len(weights["input"])):
        state = np.maximum(inputs @ weights["input"][member].T + weights["input_bias"][member], 0)
        for stride, layer, bias in zip(
            STRIDES, weights["layers"][member], weights["layer_biases"][member], strict=True
        ):
            own = state[stride:-stride]
            around = np.hstack([state[: -2 * stride], own, state[2 * stride :]])
            state = own + np.maximum(around @ layer.T + bias, 0)
        scores.append(state @ weights["output"][member] + weights["output_bias"][member])
    found: Vectors = (1 + np.tanh(np.mean(scores, axis=0) / 2)) / 2  # The logistic function, without its overflow.
    return found
