"""Fitting the ensemble of `emplot.narrative.scenes.network` to labelled books."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch
from torch import Tensor
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from emplot.narrative.scenes.network import MARGIN, STRIDES, network_inputs, pad, scene_network
from emplot.storage.networks import Network
from training.networks import Trainable, linear_layer
from training.scenes.books import SceneBook

SIZE = 40
EPOCHS = 6
WINDOW, BATCH = 96, 12  # Sentences, and windows of them.
LEARNING_RATE, WEIGHT_DECAY = 3e-3, 0.3
MEANING_GAIN = 0.2  # The encoder has five times as many columns as the other features, and less to say in each.
UNBROKEN_SHARE = 0.1  # The share of windows that are shown without their paragraph breaks.
USUAL_SCENE = 350  # Words.


class SentenceStream:
    """The sentences of all the books in one row, with padding between the books."""

    def __init__(self, books: Sequence[SceneBook]) -> None:
        tables = [network_inputs(book.sentences) for book in books]
        self.features = {name: table.names for name, table in tables[0].items()}
        self.inputs = {name: _join([own[name].values for own in tables]) for name in self.features}
        self.inputs["in_text"] = _join([np.ones((len(book.sentences.starts), 1), np.float32) for book in books])
        self.targets = _join([_targets(book) for book in books])
        self.book_ends = np.cumsum([len(book.sentences.starts) + 2 * MARGIN for book in books]).tolist()
        self.statistics = {}
        for name in ("features", "layout"):
            values = np.concatenate([own[name].values for own in tables])
            self.statistics |= {f"{name} mean": values.mean(axis=0), f"{name} spread": values.std(axis=0) + 0.1}

    def draw_batch(self, length: int) -> tuple[dict[str, Tensor], Tensor]:
        """The inputs and targets of random windows in the first `length` rows."""
        rows = torch.randint(length - WINDOW, (BATCH, 1)) + torch.arange(WINDOW)
        inputs = {name: values[rows] for name, values in self.inputs.items()}
        inputs["layout"][torch.rand(BATCH) < UNBROKEN_SHARE] = 0
        return inputs, self.targets[rows[:, MARGIN:-MARGIN]]


def fit_member(stream: SentenceStream, books: int, seed: int) -> Network:
    """An ensemble of one, which has learned from the first so many books of the stream."""
    length = stream.book_ends[books - 1]
    torch.manual_seed(seed)
    network, steps = _initial_member(stream), EPOCHS * length // (WINDOW * BATCH)
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(1 - 6 / steps))
    optimiser = torch.optim.AdamW(network.parameters(), LEARNING_RATE, weight_decay=WEIGHT_DECAY, fused=True)
    for _ in range(steps):
        inputs, targets = stream.draw_batch(length)
        begins, weight, fineness = targets.unbind(-1)
        optimiser.zero_grad()
        torch.nn.functional.binary_cross_entropy_with_logits(network(**inputs) + fineness, begins, weight).backward()
        optimiser.step()
        average.update_parameters(network)
    return average.module.to_network(stream.features)


def ensemble_of(members: Sequence[Network], stream: SentenceStream) -> Network:
    layers = [name for name in members[0].weights if name not in stream.statistics]
    stacked = {name: np.concatenate([member.weights[name] for member in members]) for name in layers}
    return replace(members[0], weights={**members[0].weights, **stacked})


def _initial_member(stream: SentenceStream) -> Trainable:
    width = sum(map(len, stream.features.values()))
    weights = linear_layer("input", width, SIZE)
    for stride in STRIDES:
        weights |= linear_layer(f"stride {stride}", 3 * SIZE, SIZE)
    weights |= linear_layer("output", SIZE, 1)
    weights["output bias"].fill_(-3.0)
    gains = torch.ones(width, 1)
    gains[-len(stream.features["meanings"]) :] = MEANING_GAIN
    of_one_member = {name: values[None] for name, values in weights.items()}
    return Trainable(scene_network, of_one_member, fixed=stream.statistics, gains={"input": gains})


def _join(books: list[np.ndarray]) -> Tensor:
    return torch.from_numpy(np.concatenate([pad(rows) for rows in books]))


def _targets(book: SceneBook) -> np.ndarray:
    """For each sentence: whether a scene begins, whether it counts, and how much finer than usual this book was cut.

    The books' labellers differ tenfold in that. Telling the network keeps it from learning which book it is reading.
    """
    targets = np.zeros((len(book.sentences.starts), 3), np.float32)
    targets[book.starts, 0] = 1
    targets[1:, 1] = 1
    targets[:, 2] = np.log((len(book.starts) + 10) / (book.sentences.words_before[-1] / USUAL_SCENE + 10))
    return targets
