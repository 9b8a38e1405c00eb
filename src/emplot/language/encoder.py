"""The multilingual sentence encoder: int8, on CTranslate2.

A book passes through its lower six layers only. That takes half the time, and linear probes for speech, word classes
and persons do as well or better there, also across languages. What is compared by meaning passes through all twelve.
"""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import cache
from threading import Semaphore
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from emplot.language.models import encoder_folder
from emplot.language.segmentation import Segmentation
from emplot.model import progress
from emplot.model.errors import ModelError
from emplot.storage.cache import Arrays

Vectors = NDArray[np.float32]
Depth = Literal["lower", "whole"]

WIDTH = 384
LONGEST_INPUT = 254  # Word pieces.
BATCH_PIECES = 768  # Small enough for a batch's activations to stay in the processor's cache.
STATE_SCALE = 50  # Token states are stored in a byte each; nearly all lie within 2.5 of zero.
LOWER_GAIN = 0.4  # Brings the states of the sixth layer to the size of those of the last.


@dataclass(frozen=True, slots=True)
class Encoding:
    """A book's one pass through the encoder, a sentence at a time. `sentences` has a unit vector for each.

    Only at the `whole` depth can they be compared with the vectors of `embed`.
    """

    sentences: Vectors
    packed_states: NDArray[np.int8]

    def states(self, tokens: range | slice) -> Vectors:
        """The tokens' vectors in the context of their sentences."""
        return self.packed_states[tokens.start : tokens.stop].astype(np.float32) / np.float32(STATE_SCALE)


def threads() -> int:
    """`EMPLOT_THREADS`, or else the cores that this process may use, up to eight."""
    named = os.environ.get("EMPLOT_THREADS", "")
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(1, int(named)) if named.isdecimal() else min(cores, 8)


def load_models(depth: Depth) -> None:
    """Load now what `encoding_arrays` needs at that depth, and the whole model, which every book needs afterwards."""
    _splitter()
    _model(depth)
    _model("whole")


@cache
def _splitter() -> Any:
    import sentencepiece

    return sentencepiece.SentencePieceProcessor(model_proto=(encoder_folder() / "sentencepiece.model").read_bytes())


@cache
def _model(depth: Depth) -> Any:
    import ctranslate2

    folder = encoder_folder() / "lower" if depth == "lower" else encoder_folder()
    with _device() as device:
        # One thread a batch, so that the result does not depend on the number of cores.
        return ctranslate2.Encoder(
            str(folder), device=device, compute_type="int8", inter_threads=threads(), intra_threads=1
        )


@contextmanager
def _device() -> Iterator[str]:
    """The chosen device, whose faults become errors with advice. A missing cuBLAS shows only at the first batch."""
    device = os.environ.get("EMPLOT_DEVICE") or "cpu"
    try:
        yield device
    except (RuntimeError, ValueError) as error:
        cause = " ".join(str(error).split())
        if device == "cpu":
            advice = f"Delete {encoder_folder()}, so that it is fetched again."
        elif "cublas" in cause.lower() and "load" in cause:
            advice = "Install NVIDIA's cuBLAS library of that version, or run with --device cpu."
        else:
            advice = "Run with --device cpu."
        raise ModelError(f"The encoder cannot run on the device {device!r} ({cause}). {advice}") from None


def embed(sentences: Sequence[str]) -> Vectors:
    """A unit vector for each sentence, or word. Close meanings have close vectors, also across languages."""
    vectors = np.zeros((len(sentences), WIDTH), np.float32)
    if sentences:
        plain = [sentence.encode(errors="replace").decode() for sentence in sentences]
        for index, states in _run(_splitter().encode(plain, out_type=str), "whole"):
            vectors[index] = states.mean(axis=0)
    return unit(vectors)


def unit(vectors: Vectors) -> Vectors:
    scaled: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), np.float32(1e-9))
    return scaled


def encoding_arrays(cut: Segmentation, depth: Depth = "lower", cores: Semaphore | None = None) -> Arrays:
    """A book's encoding in the form that the cache stores. `encoding_from` reads it.

    Each batch waits for one of the `cores`, if those are shared with other work.
    """
    splitter, sentences = _splitter(), cut.sentence_ranges()

    @cache
    def pieces_of(word: str, after_space: bool) -> list[str]:
        pieces: list[str] = splitter.encode(word, out_type=str) or ["<unk>"]
        if after_space:
            return pieces
        return (pieces[1:] or pieces) if pieces[0] == "▁" else [pieces[0].removeprefix("▁"), *pieces[1:]]

    split = [
        [pieces_of(cut.words[i], i == tokens.start or cut.space_follows(i - 1)) for i in tokens] for tokens in sentences
    ]
    vectors = np.zeros((len(sentences), WIDTH), np.float32)
    packed = np.zeros((len(cut.words), WIDTH), np.int8)
    done = 0
    for index, states in _run([[piece for word in words for piece in word] for words in split], depth, cores):
        vectors[index] = states.mean(axis=0)
        sizes = np.array([len(word) for word in split[index]])
        sums = np.cumsum(states[:-1], axis=0)
        edges = np.minimum(np.concatenate([[0], np.cumsum(sizes)]), len(sums) - 1)
        means = np.diff(sums[edges], axis=0) / sizes[:, None]
        packed[sentences[index].start : sentences[index].stop] = np.clip(np.rint(means * STATE_SCALE), -127, 127)
        done += len(sizes)
        progress.report("Reading for meaning", done, len(cut.words))
    return {"sentences": unit(vectors).astype(np.float16), "states": packed}


def encoding_from(arrays: Arrays) -> Encoding:
    return Encoding(arrays["sentences"].astype(np.float32), arrays["states"])


def _run(inputs: Sequence[list[str]], depth: Depth, cores: Semaphore | None = None) -> Iterator[tuple[int, Vectors]]:
    """Each input's index and states, the two end marks included, from batches of like length."""
    import ctranslate2

    encoder, gain = _model(depth), np.float32(LOWER_GAIN if depth == "lower" else 1)
    marked = [["<s>", *pieces[:LONGEST_INPUT], "</s>"] for pieces in inputs]

    def forward(batch: list[int]) -> list[tuple[int, Vectors]]:
        with cores or nullcontext(), _device():
            output = encoder.forward_batch([marked[index] for index in batch]).last_hidden_state
            states = np.array(output.to(ctranslate2.DataType.float32).to_device(ctranslate2.Device.cpu)) * gain
        return [(index, rows[: len(marked[index])]) for index, rows in zip(batch, states, strict=True)]

    with ThreadPoolExecutor(threads()) as pool:
        running: deque[Future[list[tuple[int, Vectors]]]] = deque()
        for batch in _batches([len(pieces) for pieces in marked]):
            running.append(pool.submit(forward, batch))
            if len(running) > 2 * threads():
                yield from running.popleft().result()
        for future in running:
            yield from future.result()


def _batches(lengths: list[int]) -> Iterator[list[int]]:
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > BATCH_PIECES:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
