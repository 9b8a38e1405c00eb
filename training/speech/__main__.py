"""Train the tagger of speech, thought and writing: python -m training.speech"""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from emplot.language.encoder import STATE_SCALE, WIDTH
from emplot.narrative.speech.features import NEUTRAL_COLUMNS
from emplot.narrative.speech.tagger import speech_network
from emplot.storage.features import dimension_names
from emplot.storage.networks import UNKNOWN, Network
from training.networks import Trainable, export_network, linear_layer, lstm_layer
from training.speech.passages import training_passages
from training.speech.stream import TARGETS, Stream, build_stream

SEED = 0
SIZE = 80  # Of a token's vector between the layers.
LSTM_SIZE = 48
STEPS = 2400
WINDOW = 128
BATCH = 24
LEARNING_RATE = 4e-3
WEIGHT_DECAY = 0.1
AVERAGING = 0.995
WORD_DROPOUT = 0.15
STATE_DROPOUT = 0.15
NEUTRAL_WINDOWS = 0.15  # The share of windows shown without the language's own cues, so that the neutral ones suffice.
PARTLY_LABELLED = 0.5  # How often a passage with only some kinds labelled is drawn, against one with all.


def initial_tagger(vocabulary_size: int) -> Trainable:
    weights = {
        **linear_layer("states", WIDTH, SIZE, bias=False),
        "cues": torch.randn(vocabulary_size, SIZE) * 0.05,
        **lstm_layer("first", SIZE, LSTM_SIZE),
        **linear_layer("own", 2 * LSTM_SIZE, SIZE),
        **linear_layer("verb", 2 * LSTM_SIZE, SIZE, bias=False),
        **linear_layer("parent", 2 * LSTM_SIZE, SIZE, bias=False),
        **lstm_layer("second", SIZE, LSTM_SIZE),
        **linear_layer("labels", 2 * LSTM_SIZE + SIZE, len(TARGETS)),
    }
    weights["cues"][UNKNOWN] = 0
    weights["labels bias"].fill_(-2.0)
    return Trainable(speech_network, weights)


def batches(stream: Stream, random: np.random.Generator) -> Iterator[tuple[dict[str, np.ndarray], np.ndarray]]:
    """Random windows without end: the network's inputs, and the rows of the stream that they come from."""
    steps = np.arange(WINDOW)[:, None]
    fully_labelled = stream.weights[WINDOW // 2 : -WINDOW // 2].all(axis=1)
    cumulative_odds = np.cumsum(np.where(fully_labelled, 1, PARTLY_LABELLED))
    while True:
        rows = np.searchsorted(cumulative_odds, random.random(BATCH) * cumulative_odds[-1]) + steps
        cues = stream.cues[rows]
        of_language = cues[..., NEUTRAL_COLUMNS:]
        dropped = (random.random(of_language.shape) < WORD_DROPOUT) | (random.random((BATCH, 1)) < NEUTRAL_WINDOWS)
        of_language[dropped] = UNKNOWN
        kept = (random.random((BATCH, WIDTH)) >= STATE_DROPOUT) / (1 - STATE_DROPOUT)
        states = stream.states[rows] * (kept / STATE_SCALE).astype(np.float32)
        inputs = {
            "states": states.reshape(rows.size, -1),
            "cues": cues.reshape(rows.size, -1),
            "windows": np.arange(rows.size).reshape(rows.shape),
            "verbs": np.clip(steps + stream.verbs[rows], 0, WINDOW - 1),
            "parents": np.clip(steps + stream.parents[rows], 0, WINDOW - 1),
        }
        yield inputs, rows


def train(stream: Stream, vocabulary: Sequence[str], steps: int = STEPS) -> Network:
    """The tagger, with the moving average of its weights."""
    torch.manual_seed(SEED)
    torch.set_flush_denormal(True)
    tagger = initial_tagger(len(vocabulary))
    average = AveragedModel(tagger, multi_avg_fn=get_ema_multi_avg_fn(AVERAGING**5))
    optimiser = torch.optim.AdamW(tagger.parameters(), LEARNING_RATE, weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min((step + 1) / 50, 1.1 - step / steps))
    for step, (inputs, rows) in zip(range(1, steps + 1), batches(stream, np.random.default_rng(SEED)), strict=False):
        labels, weights = torch.from_numpy(stream.labels[rows]), torch.from_numpy(stream.weights[rows])
        loss = torch.nn.functional.binary_cross_entropy_with_logits(tagger(**inputs), labels, weights)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(tagger.parameters(), 0.25)
        optimiser.step()
        schedule.step()
        if step % 5 == 0:
            average.update_parameters(tagger)
        if step % 100 == 0:
            print(f"step {step} of {steps}: loss {loss.item():.3f}", flush=True)
    return average.module.to_network({"states": dimension_names("token state", WIDTH)}, vocabulary)


def export(tagger: Network) -> None:
    random, tokens, steps = np.random.default_rng(SEED), 16, 10
    example = {
        "cues": random.integers(len(tagger.vocabulary), size=(tokens, 4)),
        "windows": random.integers(-1, tokens, (steps, 2)),
        "verbs": random.integers(steps, size=(steps, 2)),
        "parents": random.integers(steps, size=(steps, 2)),
    }
    export_network("speech", tagger, {"states": (tokens,)}, example)


if __name__ == "__main__":
    export(train(*build_stream(training_passages(SEED))))
