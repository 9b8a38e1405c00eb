"""Train `weights/comparison/lateness-*.npz`: python -m training.lateness

A ridge regression predicts where a station lies in its novel from the meanings of its words, as the encoder gives them.
It learns from English novels alone, and no genre is given. The encoder then carries the weights over to German lemmas.
"""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
from sklearn.linear_model import Ridge

from emplot.comparison.arc import STATIONS, at_stations
from emplot.comparison.lateness import weighted_deviations
from emplot.comparison.outline import Outline, outline_of
from emplot.comparison.vocabulary import all_words, scene_table
from emplot.language.encoder import embed, unit
from emplot.model.plot import Plot
from emplot.model.text import LANGUAGE_NAMES
from emplot.narrative.story import Story
from evaluation.datasets import books
from evaluation.datasets.texts import analyse_story
from training.weights import save_arrays

HELD_OUT = ("big-bow", "middle-temple", "yellow-room", "solomons", "call-of-the-wild")  # For measuring.
SHORTEST_NOVEL = 100_000  # Characters.
SHARED = 0.6  # The share of a language's novels that must use a lemma.
PENALTY = 10.0  # By cross-validation over books.


def train(stories: Iterable[Story]) -> None:
    outlines = list(map(_outline, stories))
    embeddings = {
        code: _lemma_embeddings([book for book in outlines if book.language == code]) for code in LANGUAGE_NAMES
    }
    tables = [_station_vectors(book, embeddings["en"]) for book in outlines if book.language == "en"]
    positions = np.tile(np.linspace(-1, 1, STATIONS), len(tables))
    direction = Ridge(PENALTY, fit_intercept=False).fit(np.concatenate(tables), positions).coef_
    for code, vectors in embeddings.items():
        weights = np.array(list(vectors.values())) @ direction
        save_arrays(f"comparison/lateness-{code}", {"lemmas": list(vectors), "weights": weights})


def _outline(story: Story) -> Outline:
    plot = Plot(title="", language=story.text.language, text=story.text.content, scenes=story.scenes, words=story.words)
    return outline_of("", plot)


def _lemma_embeddings(novels: Sequence[Outline]) -> dict[str, np.ndarray]:
    """The centred unit vector of each lemma that most of the novels use."""
    counts = Counter(word for book in novels for word in all_words(book))
    lemmas = sorted(word for word, count in counts.items() if count >= SHARED * len(novels))
    vectors = embed(lemmas)
    return dict(zip(lemmas, unit(vectors - vectors.mean(axis=0)), strict=True))


def _station_vectors(book: Outline, embeddings: dict[str, np.ndarray]) -> np.ndarray:
    """A vector for each of the book's stations, scaled so that every book weighs the same."""
    vocabulary, words = scene_table(book)
    unknown = np.zeros_like(next(iter(embeddings.values())))
    table = at_stations(book, weighted_deviations(words, np.array([embeddings.get(x, unknown) for x in vocabulary])))
    return table / np.sqrt((table**2).sum(axis=1).mean())


def novels() -> list[books.Labels]:
    return [x for x in books.novels("train") if len(x.content) > SHORTEST_NOVEL and x.name not in HELD_OUT]


if __name__ == "__main__":
    train(analyse_story(novel.content, novel.language) for novel in novels())
