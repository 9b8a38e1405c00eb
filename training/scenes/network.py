"""The segmenter in torch. `emplot.narrative.scenes.network` runs the same weights in numpy."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from emplot.narrative.scenes.changes import LAYOUT_COLUMNS
from emplot.narrative.scenes.network import MARGIN, STRIDES, cues_of, meanings_of
from training.scenes.books import Book

SIZE = 40
EPOCHS = 6
WINDOW, BATCH = 96, 12  # Sentences, and windows of them.
RATE, DECAY = 3e-3, 0.3
DROPOUT, CUE_DROPOUT, MEANING_DROPOUT = 0.2, 0.1, 0.4
MEANING_GAIN = 0.2  # The encoder has five times as many columns as the cues, and less to say in each.
UNBROKEN_SHARE = 0.1  # Of the windows are shown without their paragraph breaks.
USUAL_SCENE = 350  # Words.


class Network(nn.Module):
    def __init__(self, columns: int) -> None:
        super().__init__()
        self.input = nn.Linear(columns, SIZE)
        self.layers = nn.ModuleList(nn.Linear(3 * SIZE, SIZE) for _ in STRIDES)
        self.output = nn.Linear(SIZE, 1)
        nn.init.constant_(self.output.bias, -3.0)

    def forward(self, inputs: Tensor) -> Tensor:
        """A score for each sentence of each window but its margins."""
        state = self.input(inputs).relu()
        for stride, layer in zip(STRIDES, self.layers, strict=True):
            thin = nn.functional.dropout(state, DROPOUT, self.training)
            around = torch.cat([thin[:, : -2 * stride], thin[:, stride:-stride], thin[:, 2 * stride :]], dim=-1)
            state = state[:, stride:-stride] + layer(around).relu()
        return self.output(nn.functional.dropout(state, DROPOUT, self.training))[..., 0]


class Stream:
    """All the books in one row, with empty margins between them."""

    def __init__(self, books: Sequence[Book]) -> None:
        cues = [cues_of(book.sentences) for book in books]
        self.mean, self.spread = np.concatenate(cues).mean(axis=0), np.concatenate(cues).std(axis=0) + 0.1
        inputs = [
            np.hstack([(own - self.mean) / self.spread, meanings_of(book.sentences)])
            for book, own in zip(books, cues, strict=True)
        ]
        self.inputs = self._joined(inputs)
        self.ends = np.cumsum([len(own) + 2 * MARGIN for own in cues]).tolist()
        self.labels = self._joined([_labels(book) for book in books])

    @staticmethod
    def _joined(parts: list[np.ndarray]) -> Tensor:
        return torch.from_numpy(np.concatenate([np.pad(part, ((MARGIN, MARGIN), (0, 0))) for part in parts]))

    def windows(self, length: int) -> tuple[Tensor, Tensor]:
        """A random batch from the first `length` rows: its inputs, with some columns dropped, and its labels."""
        rows = torch.randint(length - WINDOW, (BATCH, 1)) + torch.arange(WINDOW)
        inputs, cues = self.inputs[rows], len(self.mean)
        unbroken = torch.from_numpy(-self.mean / self.spread)[-LAYOUT_COLUMNS:]
        inputs[torch.rand(BATCH) < UNBROKEN_SHARE, :, cues - LAYOUT_COLUMNS : cues] = unbroken
        kept = torch.ones(BATCH, 1, inputs.shape[-1])
        kept[..., : cues - LAYOUT_COLUMNS] = nn.functional.dropout(kept[..., : cues - LAYOUT_COLUMNS], CUE_DROPOUT)
        kept[..., cues:] = nn.functional.dropout(kept[..., cues:], MEANING_DROPOUT) * MEANING_GAIN
        return inputs.mul_(kept), self.labels[rows[:, MARGIN:-MARGIN]]


def _labels(book: Book) -> np.ndarray:
    """For each sentence: whether a scene begins, whether it counts, and how much finer than usual this book was cut.

    The books' labellers differ tenfold in that. Telling the network keeps it from learning which book it is reading.
    """
    labels = np.zeros((len(book.sentences.starts), 3), np.float32)
    labels[book.starts, 0] = 1
    labels[1:, 1] = 1
    labels[:, 2] = np.log((len(book.starts) + 10) / (book.sentences.places[-1] / USUAL_SCENE + 10))
    return labels


def train(stream: Stream, books: int, seed: int) -> Network:
    """A network that has learnt from the first so many books of the stream."""
    length = stream.ends[books - 1]
    torch.manual_seed(seed)
    network, steps = Network(stream.inputs.shape[1]), EPOCHS * length // (WINDOW * BATCH)
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(1 - 6 / steps))
    optimiser = torch.optim.AdamW(network.parameters(), RATE, weight_decay=DECAY, fused=True)
    for _ in range(steps):
        inputs, labels = stream.windows(length)
        begins, weight, fineness = labels.unbind(-1)
        optimiser.zero_grad()
        nn.functional.binary_cross_entropy_with_logits(network(inputs) + fineness, begins, weight).backward()
        optimiser.step()
        average.update_parameters(network)
    return average.module


def weights_of(networks: Sequence[Network], stream: Stream) -> dict[str, np.ndarray]:
    gains = torch.ones(stream.inputs.shape[1])
    gains[len(stream.mean) :] = MEANING_GAIN
    parts = {
        "input": [x.input.weight * gains for x in networks],
        "input_bias": [x.input.bias for x in networks],
        "layers": [torch.stack([layer.weight for layer in x.layers]) for x in networks],
        "layer_biases": [torch.stack([layer.bias for layer in x.layers]) for x in networks],
        "output": [x.output.weight[0] for x in networks],
        "output_bias": [x.output.bias for x in networks],
    }
    stacked = {name: torch.stack(tensors).detach().numpy() for name, tensors in parts.items()}
    return stacked | {"mean": stream.mean, "spread": stream.spread}
