"""Train the scene segmenter: python -m training.scenes"""

from collections.abc import Sequence

import numpy as np
import torch

from emplot.model.text import LANGUAGE_NAMES
from emplot.narrative.scenes.boundaries import MIN_WORDS, STORY_THRESHOLD, first_sentences, threshold_for
from emplot.narrative.scenes.network import MARGIN, pad, predict_scene_starts
from emplot.storage.networks import Network
from evaluation.measures.metrics import f1
from evaluation.measures.scenes import count_matches
from training.networks import export_network
from training.scenes import books
from training.scenes.books import SceneBook
from training.scenes.fitting import SentenceStream, ensemble_of, fit_member
from training.weights import save_arrays

SEEDS = range(8)
THRESHOLDS = np.arange(0.1, 0.7, 0.025)
SMOOTHING = np.hanning(9) / np.hanning(9).sum()  # With so few books, the single best threshold is luck.
TIE = 0.01  # Thresholds whose F1 differs by less do equally well.


def boundary_f1(rated: Sequence[tuple[SceneBook, np.ndarray]], in_a_novel: float, min_words: int = MIN_WORDS) -> float:
    """The F1 of the boundaries that follow from each book's probabilities, at that threshold for a novel."""
    hits = predicted = wanted = 0
    for book, probabilities in rated:
        words_before = book.sentences.words_before
        threshold = threshold_for(words_before[-1], in_a_novel)
        found = first_sentences(probabilities, words_before, book.breaks, threshold, min_words)[1:]
        hits += count_matches(words_before[book.starts].tolist(), words_before[found].tolist())
        predicted, wanted = predicted + len(found), wanted + len(book.starts)
    return f1(hits, predicted, wanted)


def choose_threshold(scores: Sequence[float]) -> np.float64:
    """Of those that do about equally well, the nearest to that of stories, which keeps scenes alike in size."""
    smooth = np.convolve(scores, SMOOTHING, "same")
    good = THRESHOLDS[smooth >= smooth.max() - TIE]
    return good[np.abs(good - STORY_THRESHOLD).argmin()]


def export(network: Network) -> None:
    rows = (1, 2 * MARGIN + 3)
    in_text = pad(np.ones((3, 1), np.float32))[None]
    export_network("scenes", network, dict.fromkeys(network.features, rows), {"in_text": in_text})


def train(published: Sequence[SceneBook], model_labelled: Sequence[SceneBook], dev: Sequence[SceneBook]) -> None:
    """Writes the ensemble, and the threshold for a novel in each language, which is chosen on `dev`."""
    stream = SentenceStream([*published, *model_labelled])
    # The model-labelled texts help with short stories and hurt with English novels, so only half the networks see them.
    sizes = len(published), len(published) + len(model_labelled)
    network = ensemble_of([fit_member(stream, sizes[seed % 2], seed) for seed in SEEDS], stream)
    thresholds = {}
    for language in LANGUAGE_NAMES:
        rated = [(book, predict_scene_starts(book.sentences, network)) for book in dev if book.language == language]
        best = thresholds[language] = choose_threshold([boundary_f1(rated, threshold) for threshold in THRESHOLDS])
        by_minimum = ", ".join(f"{n}: {boundary_f1(rated, best, n):.3f}" for n in sorted({0, MIN_WORDS, 100, 200}))
        print(f"{language}: threshold {best:.3f}; F1 on dev by the shortest scene, in words: {by_minimum}")
    export(network)
    save_arrays("scene-thresholds", thresholds, halve=False)


if __name__ == "__main__":
    torch.set_num_threads(1)
    train(list(books.published("train")), list(books.model_labelled()), list(books.published("dev")))
