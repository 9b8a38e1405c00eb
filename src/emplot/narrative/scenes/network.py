"""How likely a scene is to begin at each sentence: a few small convolutional networks over the row of sentences.

`training.scenes` trains them. See docs/models/scenes.md.
"""

import numpy as np
from scipy.special import expit

from emplot.language.encoder import WIDTH, Vectors, unit
from emplot.narrative.scenes.changes import change_features, layout_features
from emplot.narrative.scenes.sentences import SentenceFeatures
from emplot.storage.features import FeatureTable
from emplot.storage.networks import Backend, Network, Tensor, Weights, relu

STRIDES = (1, 2, 4)  # Each layer looks this many sentences back and ahead.
MARGIN = sum(STRIDES)
DROPOUT, FEATURE_DROPOUT, MEANING_DROPOUT = 0.2, 0.1, 0.4


def scene_network(
    backend: Backend, weights: Weights, features: Tensor, layout: Tensor, meanings: Tensor, in_text: Tensor
) -> Tensor:
    """Windows by sentences: the log-odds that a scene begins, for all but MARGIN sentences at either end.

    The inputs are windows by sentences by columns, and `in_text` is 0 in the padding around a text. The first axis of
    a layer's weights runs over the members of the ensemble, whose log-odds are averaged.
    """

    def standardise(name: str, values: Tensor) -> Tensor:
        return (values - weights[f"{name} mean"]) / weights[f"{name} spread"]

    def layer(name: str, values: Tensor) -> Tensor:
        return values @ weights[name][:, None] + weights[f"{name} bias"][:, None, None]

    inputs = [
        backend.dropout(standardise("features", features), FEATURE_DROPOUT, shared_axis=1),
        standardise("layout", layout),
        backend.dropout(meanings, MEANING_DROPOUT, shared_axis=1),
    ]
    state = relu(layer("input", backend.xp.concatenate(inputs, axis=-1) * in_text))
    for stride in STRIDES:
        read = backend.dropout(state, DROPOUT)
        around = [read[..., : -2 * stride, :], read[..., stride:-stride, :], read[..., 2 * stride :, :]]
        change = relu(layer(f"stride {stride}", backend.xp.concatenate(around, axis=-1)))
        state = state[..., stride:-stride, :] + change
    return layer("output", backend.dropout(state, DROPOUT))[..., 0].mean(axis=0)


def network_inputs(sentences: SentenceFeatures) -> dict[str, FeatureTable]:
    """The network's three tables, with a row for each sentence."""
    return {
        "features": FeatureTable.side_by_side(sentences.table, change_features(sentences)),
        "layout": layout_features(sentences),
        "meanings": FeatureTable.side_by_side(
            FeatureTable.from_vectors("sentence meaning", _centred(sentences.meanings)),
            FeatureTable.from_vectors("opening meaning", _centred(sentences.openings)),
        ),
    }


def predict_scene_starts(sentences: SentenceFeatures, network: Network) -> Vectors:
    """For each sentence, the probability that a scene begins with it."""
    tables = {name: FeatureTable(x.names, pad(x.values)[None]) for name, x in network_inputs(sentences).items()}
    in_text = pad(np.ones((len(sentences.starts), 1), np.float32))[None]
    return np.asarray(expit(network(**tables, in_text=in_text)[0]))


def pad(rows: Vectors) -> Vectors:
    """With MARGIN rows of zeros before and after."""
    return np.pad(rows, ((MARGIN, MARGIN), (0, 0)))


def _centred(vectors: Vectors) -> Vectors:
    """Less the book's mean, which holds its language and style, and scaled so that an entry is about 1."""
    return unit(vectors - vectors.mean(axis=0)) * np.float32(WIDTH**0.5)
