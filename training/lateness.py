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
from emplot.narrative.story import Story
from emplot.storage.weights import WEIGHTS
from evaluation.datasets import books
from evaluation.datasets.plots import story_of

HELD_OUT = ("big-bow", "middle-temple", "yellow-room", "solomons", "call-of-the-wild")  # For `evaluation`.
SHORTEST_NOVEL = 100_000  # Characters.
SHARED = 0.6  # The share of a language's novels that must use a lemma.
PENALTY = 10.0  # By cross-validation over books.


def train(stories: Iterable[Story]) -> None:
    outlines = [
        outline_of("", Plot(title="", language=x.text.language, text=x.text.content, scenes=x.scenes, words=x.words))
        for x in stories
    ]
    meanings = {language: _meanings([x for x in outlines if x.language == language]) for language in ("en", "de")}
    tables = [_stations(book, meanings["en"]) for book in outlines if book.language == "en"]
    places = np.tile(np.linspace(-1, 1, STATIONS), len(tables))
    direction = Ridge(PENALTY, fit_intercept=False).fit(np.concatenate(tables), places).coef_
    (WEIGHTS / "comparison").mkdir(exist_ok=True)
    for language, vectors in meanings.items():
        weights = (np.array(list(vectors.values())) @ direction).astype(np.float16)
        np.savez_compressed(WEIGHTS / "comparison" / f"lateness-{language}.npz", lemmas=list(vectors), weights=weights)


def _meanings(novels: Sequence[Outline]) -> dict[str, np.ndarray]:
    users = Counter(word for book in novels for word in all_words(book))
    lemmas = sorted(word for word, count in users.items() if count >= SHARED * len(novels))
    vectors = embed(lemmas)
    return dict(zip(lemmas, unit(vectors - vectors.mean(axis=0)), strict=True))


def _stations(book: Outline, meanings: dict[str, np.ndarray]) -> np.ndarray:
    """Stations by dimensions of meaning, at one size for every book."""
    vocabulary, words = scene_table(book)
    unknown = np.zeros_like(next(iter(meanings.values())))
    table = at_stations(book, weighted_deviations(words, np.array([meanings.get(x, unknown) for x in vocabulary])))
    return table / np.sqrt((table**2).sum(axis=1).mean())


def novels() -> list[books.Labels]:
    return [x for x in books.novels("train") if len(x.content) > SHORTEST_NOVEL and x.name not in HELD_OUT]


if __name__ == "__main__":
    train(story_of({"text": novel.content, "lang": novel.language}) for novel in novels())
