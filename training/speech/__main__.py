"""Train the tagger of speech, thought and writing: python -m training.speech"""

import io
from collections.abc import Iterator

import numpy as np
import torch
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from emplot.language.encoder import STATE_SCALE
from emplot.narrative.speech.features import NEUTRAL_COLUMNS
from emplot.narrative.speech.tagger import UNKNOWN
from emplot.storage.atomic import write_whole
from emplot.storage.weights import WEIGHTS
from training.speech.network import Network
from training.speech.passages import training_passages
from training.speech.stream import Stream, stream_of

SEED = 0
STEPS = 2400
WINDOW = 128
BATCH = 24
LEARNING_RATE = 4e-3
WEIGHT_DECAY = 0.1
AVERAGING = 0.995
WORD_DROPOUT = 0.15
NEUTRAL_WINDOWS = 0.15  # The share of windows shown without the language's own cues, so that the neutral ones suffice.
PARTLY_LABELLED = 0.5  # How often a passage with only some kinds labelled is drawn, against one with all.


def batches(stream: Stream, draw: np.random.Generator) -> Iterator[tuple[torch.Tensor, ...]]:
    steps = np.arange(WINDOW)[:, None]
    odds = np.cumsum(np.where(stream.weights[WINDOW // 2 : -WINDOW // 2].all(axis=1), 1, PARTLY_LABELLED))
    while True:
        places = np.searchsorted(odds, draw.random(BATCH) * odds[-1]) + steps
        cues = stream.cues[places]
        own = cues[..., NEUTRAL_COLUMNS:]
        own[(draw.random(own.shape) < WORD_DROPOUT) | (draw.random((BATCH, 1)) < NEUTRAL_WINDOWS)] = UNKNOWN
        verbs, parents = (np.clip(steps + x[places], 0, WINDOW - 1) for x in (stream.verbs, stream.parents))
        states = stream.states[places].astype(np.float32) / np.float32(STATE_SCALE)
        yield tuple(
            map(torch.from_numpy, (states, cues, verbs, parents, stream.labels[places], stream.weights[places]))
        )


def train(stream: Stream, cues: int, steps: int = STEPS) -> Iterator[dict[str, np.ndarray]]:
    """The averaged weights after each sixth of the run."""
    torch.manual_seed(SEED)
    torch.set_flush_denormal(True)
    network = Network(cues)
    average = AveragedModel(network, multi_avg_fn=get_ema_multi_avg_fn(AVERAGING**5))
    optimizer = torch.optim.AdamW(network.parameters(), LEARNING_RATE, weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min((step + 1) / 50, 1.1 - step / steps))
    drawn = batches(stream, np.random.default_rng(SEED))
    for step, (*inputs, labels, weights) in zip(range(1, steps + 1), drawn, strict=False):
        loss = torch.nn.functional.binary_cross_entropy_with_logits(network(*inputs), labels, weights)
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 0.25)
        optimizer.step()
        schedule.step()
        if step % 5 == 0:
            average.update_parameters(network)
        if step % (steps // 6) == 0:
            yield {name: value.numpy().astype(np.float16) for name, value in average.module.state_dict().items()}


def packed(weights: dict[str, np.ndarray], vocabulary: list[str]) -> bytes:
    file = io.BytesIO()
    np.savez_compressed(file, vocabulary=np.frombuffer("\n".join(vocabulary).encode(), np.uint8), **weights)
    return file.getvalue()


def main() -> None:
    stream, vocabulary = stream_of(training_passages(SEED))
    for sixth, weights in enumerate(train(stream, len(vocabulary)), start=1):
        print(f"{sixth} of 6", flush=True)
        last = weights
    write_whole(WEIGHTS / "speech.npz", packed(last, vocabulary))


if __name__ == "__main__":
    main()
