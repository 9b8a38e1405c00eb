"""Training a network's definition in torch, and exporting the result for `emplot.storage.networks`."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from emplot.storage.networks import UNKNOWN, Backend, Definition, Network
from training.weights import save_arrays


class TorchBackend(Backend):
    xp = torch

    def __init__(self, training: bool) -> None:
        self.training = training

    def dropout(self, values: Tensor, rate: float, shared_axis: int | None = None) -> Tensor:
        if shared_axis is None:
            return nn.functional.dropout(values, rate, self.training)
        return values * self.dropout(torch.ones_like(values.narrow(shared_axis, 0, 1)), rate)

    def sigmoid(self, values: Tensor) -> Tensor:
        return values.sigmoid()

    def embed(self, table: Tensor, indices: Tensor, dropout: float = 0.0) -> Tensor:
        kept = self.dropout(torch.ones(indices.shape), dropout)
        return nn.functional.embedding_bag(indices, table, mode="sum", per_sample_weights=kept, padding_idx=UNKNOWN)


class Trainable(nn.Module):
    """A definition as a torch module. It learns the `initial` weights, and leaves the `fixed` ones as they are.

    A weight is its parameter times its gain, if `gains` has one. That sets how fast it learns and how much it decays.
    """

    def __init__(
        self,
        definition: Definition,
        initial: Mapping[str, Tensor],
        fixed: Mapping[str, np.ndarray] | None = None,
        gains: Mapping[str, float | Tensor] | None = None,
    ) -> None:
        super().__init__()
        self.definition, self.gains = definition, gains or {}
        self.learned = nn.ParameterDict({name: nn.Parameter(values) for name, values in initial.items()})
        self.fixed = {name: torch.from_numpy(values) for name, values in (fixed or {}).items()}

    def weights(self) -> dict[str, Tensor]:
        scaled = {name: self.learned[name] * gain for name, gain in self.gains.items()}
        return dict(self.learned.items()) | scaled | self.fixed

    def forward(self, **inputs: Tensor | np.ndarray) -> Tensor:
        tensors = {name: torch.as_tensor(values) for name, values in inputs.items()}
        return self.definition(TorchBackend(self.training), self.weights(), **tensors)

    def to_network(self, features: Mapping[str, tuple[str, ...]], vocabulary: Sequence[str] = ()) -> Network:
        """The network for inference. `features` names the columns of each input that is a table."""
        weights = {name: _rounded(values.detach().numpy()) for name, values in self.weights().items()}
        return Network(self.definition, weights, features, {name: row for row, name in enumerate(vocabulary)})


def linear_layer(name: str, inputs: int, outputs: int, *, bias: bool = True) -> dict[str, Tensor]:
    """Initial weights for `emplot.storage.networks.linear`, drawn as torch draws them."""
    layer = nn.Linear(inputs, outputs, bias)
    matrix = {name: layer.weight.detach().T.contiguous()}
    return matrix | {f"{name} bias": layer.bias.detach()} if bias else matrix


def lstm_layer(name: str, inputs: int, size: int) -> dict[str, Tensor]:
    """Initial weights for `emplot.storage.networks.bidirectional_lstm`."""
    return {name: torch.empty(2, 4 * size, inputs + size + 1).uniform_(-(size**-0.5), size**-0.5)}


def run_in_torch(network: Network, inputs: Mapping[str, np.ndarray]) -> np.ndarray:
    with torch.inference_mode():
        return Trainable(network.definition, {}, network.weights).eval()(**inputs).numpy()


def export_network(
    name: str,
    network: Network,
    rows: Mapping[str, tuple[int, ...]],
    example: Mapping[str, np.ndarray],
) -> None:
    """Writes `weights/<name>.npz`: the weights in half precision, and the names of the features.

    It also stores made-up inputs with torch's output for them, so that the tests can hold numpy to that where torch is
    not installed. Each table is drawn at random, with the shape that `rows` gives it. `example` has the other inputs.
    """
    random = np.random.default_rng(0)
    inputs = dict(example)
    for table, columns in network.features.items():
        inputs[table] = _rounded(random.integers(-4, 5, (*rows[table], len(columns))) / 8)
    weights = {key: _rounded(values) for key, values in network.weights.items()}
    output = run_in_torch(Network(network.definition, weights, network.features), inputs)
    stored = {f"weights/{key}": values.astype(np.float16) for key, values in weights.items()}
    stored |= {f"features/{table}": columns for table, columns in network.features.items()}
    stored |= {f"example/{key}": values for key, values in inputs.items()} | {"example output": output}
    if network.vocabulary:
        stored["vocabulary"] = np.frombuffer("\n".join(network.vocabulary).encode(), np.uint8)
    save_arrays(name, stored, halve=False)


def _rounded(values: np.ndarray) -> np.ndarray:
    """To half precision, in which weights are stored."""
    return values.astype(np.float16).astype(np.float32)
