"""Train the scene segmenter: python -m training.scenes"""

import io
from collections.abc import Sequence

import numpy as np
import torch

from emplot.model.text import LANGUAGE_NAMES
from emplot.narrative.scenes.boundaries import MIN_WORDS, STORY_THRESHOLD, first_sentences, threshold_for
from emplot.narrative.scenes.network import chances
from emplot.storage.atomic import write_whole
from emplot.storage.weights import WEIGHTS
from evaluation.measures.metrics import f1
from evaluation.measures.scenes import count_matches
from training.scenes import books
from training.scenes.books import Book
from training.scenes.network import Stream, train, weights_of

SEEDS = range(8)
THRESHOLDS = np.arange(0.1, 0.7, 0.025)
SMOOTHING = np.hanning(9) / np.hanning(9).sum()  # With so few books, the single best threshold is luck.
TIE = 0.01


def boundary_f1(rated: Sequence[tuple[Book, np.ndarray]], in_a_novel: float, min_words: int = MIN_WORDS) -> float:
    hits = predicted = wanted = 0
    for book, likely in rated:
        places = book.sentences.places
        found = first_sentences(likely, places, book.breaks, threshold_for(places[-1], in_a_novel), min_words)[1:]
        hits += count_matches(places[book.starts].tolist(), places[found].tolist())
        predicted, wanted = predicted + len(found), wanted + len(book.starts)
    return f1(hits, predicted, wanted)


def chosen_threshold(figures: Sequence[float]) -> np.float64:
    """Of those that do about equally well, the nearest to that of stories, which keeps scenes alike in size."""
    smooth = np.convolve(figures, SMOOTHING, "same")
    good = THRESHOLDS[smooth >= smooth.max() - TIE]
    return good[np.abs(good - STORY_THRESHOLD).argmin()]


def main() -> None:
    torch.set_num_threads(1)
    published, model_labelled = list(books.published("train")), list(books.model_labelled())
    stream = Stream(published + model_labelled)
    # The model-labelled texts help with short stories and hurt with English novels, so only half the networks see them.
    sizes = len(published), len(published) + len(model_labelled)
    weights = weights_of([train(stream, sizes[seed % 2], seed) for seed in SEEDS], stream)
    weights = {name: array.astype(np.float16) for name, array in weights.items()}
    widened = {name: array.astype(np.float32) for name, array in weights.items()}
    dev = [(book, chances(book.sentences, widened)) for book in books.published("dev")]
    for language in sorted(LANGUAGE_NAMES):
        rated = [(book, likely) for book, likely in dev if book.language == language]
        figures = [boundary_f1(rated, threshold) for threshold in THRESHOLDS]
        best = weights[f"threshold {language}"] = chosen_threshold(figures)
        by_minimum = ", ".join(f"{n}: {boundary_f1(rated, best, n):.3f}" for n in sorted({0, MIN_WORDS, 100, 200}))
        print(f"{language}: threshold {best:.3f}; F1 on dev by the shortest scene, in words: {by_minimum}")
    packed = io.BytesIO()
    np.savez_compressed(packed, **weights)
    write_whole(WEIGHTS / "scenes.npz", packed.getvalue())


if __name__ == "__main__":
    main()
