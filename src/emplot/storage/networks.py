"""Neural networks that are defined once, and run on numpy for inference and on torch for training.

A definition is a function of a `Backend`, the weights and the inputs. It may use only what numpy arrays and torch
tensors have in common. `training/networks.py` trains it and exports the weights.

ONNX Runtime would be the usual way. But its builds send telemetry unless told not to, and it has no wheels for the
oldest macOS that emplot supports.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from emplot.storage.features import FeatureTable, check_features

Tensor: TypeAlias = Any  # A numpy array or a torch tensor.
Weights = Mapping[str, Tensor]
Definition = Callable[..., Tensor]

UNKNOWN = 0  # The index of an embedding table's row of zeros, which stands for unknown features and for padding.


class Backend:
    """What a definition computes with. This one is numpy's, and drops nothing out. `xp` is the array library."""

    xp: Any = np

    def dropout(self, values: Tensor, rate: float, shared_axis: int | None = None) -> Tensor:
        """In training, zeroes that share of the values, with one draw for all along `shared_axis`."""
        return values

    def sigmoid(self, values: Tensor) -> Tensor:
        """Several times as quick as scipy's `expit`."""
        result = np.negative(values)
        np.exp(result, out=result)
        result += 1
        return np.divide(1, result, out=result)

    def embed(self, table: Tensor, indices: Tensor, dropout: float = 0.0) -> Tensor:
        """For each row of `indices`, the sum of those rows of `table`. In training, a share of them is left out."""
        rows, width = indices.shape
        ones, starts = np.ones(indices.size, np.float32), np.arange(rows + 1) * width
        return csr_array((ones, indices.ravel(), starts), (rows, len(table))) @ table


@dataclass(frozen=True, slots=True, eq=False)
class Network:
    """A definition with its trained weights.

    `features` has the column names of each input that is a table. `vocabulary` gives each sparse feature its row in
    the network's embedding table.
    """

    definition: Definition
    weights: Mapping[str, NDArray[np.float32]]
    features: Mapping[str, tuple[str, ...]]
    vocabulary: Mapping[str, int] = field(default_factory=dict)

    def __call__(self, **inputs: FeatureTable | NDArray[Any]) -> NDArray[np.float32]:
        """The network's output. A table must have the features that the network was trained on."""
        for name, trained_on in self.features.items():
            table = inputs[name]
            check_features(table.names if isinstance(table, FeatureTable) else (), trained_on)
        arrays = {name: x.values if isinstance(x, FeatureTable) else x for name, x in inputs.items()}
        with np.errstate(over="ignore"):  # Where a sigmoid's exponential overflows, its result is rightly 0.
            return np.asarray(self.definition(Backend(), self.weights, **arrays), np.float32)


def linear(weights: Weights, layer: str, inputs: Tensor) -> Tensor:
    """The inputs' last axis times the matrix `layer`, plus `<layer> bias` if the layer has one."""
    matrix = weights[layer]
    outputs = (inputs.reshape(-1, len(matrix)) @ matrix).reshape(*inputs.shape[:-1], matrix.shape[1])
    if f"{layer} bias" in weights:
        outputs += weights[f"{layer} bias"]
    return outputs


def relu(values: Tensor) -> Tensor:
    return values.clip(min=0)


def bidirectional_lstm(backend: Backend, weights: Weights, layer: str, inputs: Tensor) -> Tensor:
    """From steps by sequences by features, the states of a forward and a backward LSTM, side by side.

    The weights `layer` are directions by gates (input, forget, output, candidate) by inputs (features, state, bias).
    """
    xp, size = backend.xp, weights[layer].shape[1] // 4
    # tanh(x) is 2 sigmoid(2x) - 1, which is quicker, and lets one call serve all four gates.
    matrix = xp.concatenate([weights[layer][:, : 3 * size], 2 * weights[layer][:, 3 * size :]], axis=1)
    # With the sequences as the last axis, each gate is one block of memory, which is far quicker in numpy.
    steps = list(inputs.mT)
    state = memory = xp.zeros((2, size, inputs.shape[1]), dtype=inputs.dtype)
    bias_input = xp.ones_like(state[0, :1])
    forward, backward = [], []
    for ahead, back in zip(steps, steps[::-1], strict=True):
        read = xp.concatenate([ahead, state[0], bias_input, back, state[1], bias_input])
        gates = backend.sigmoid(matrix @ read.reshape(2, -1, inputs.shape[1]))
        admit, keep, output, candidate = gates.reshape(2, 4, size, -1).swapaxes(0, 1)
        memory = keep * memory + admit * (2 * candidate - 1)
        state = output * (2 * backend.sigmoid(2 * memory) - 1)
        forward.append(state[0].T)
        backward.append(state[1].T)
    states = xp.empty((*inputs.shape[:2], 2 * size), dtype=inputs.dtype)
    states[..., :size], states[..., size:] = xp.stack(forward), xp.stack(backward[::-1])
    return states


def padded_indices(rows: Sequence[Sequence[int]]) -> NDArray[np.int32]:
    """The rows as one array for `Backend.embed`, with UNKNOWN filling up the shorter ones."""
    indices = np.full((len(rows), max(map(len, rows), default=0)), UNKNOWN, np.int32)
    for padded, row in zip(indices, rows, strict=True):
        padded[: len(row)] = row
    return indices
