"""Whether a representation leans on length, first-person narration or names, which all differ by genre."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from benchmarks.accuracy.bench import Bench
from benchmarks.accuracy.genre import shelf
from emplot.comparison.arrays import Floats
from emplot.comparison.experiments import leaning
from emplot.comparison.outline import Outline, with_scenes
from emplot.comparison.representations import all_distances, space_of
from emplot.comparison.significance import auc
from emplot.comparison.vocabulary import all_words, census_of
from emplot.corpus.index import Index
from emplot.model.story import SceneWords
from emplot.network.standing import with_standing

COMMON_TO = 0.25  # Of the books. No name that the cast has missed is in so many.


def measure(bench: Bench) -> dict[str, float]:
    """The genre AUC of English horror against romance when each difference is taken away, and when it is all there is.

    `length effect` and `narration effect` are partial correlations with the distance, over pairs of one genre.
    """
    folder, _, rows = shelf(bench, "en")
    books = list(Index(folder))
    rows = [rows[int(book.name[1:])] for book in books]
    horror = np.array([row["genre"] == "horror" for row in rows])
    first_person = np.array([row["narration"] != "third" for row in rows])
    lengths = np.log([book.word_count for book in books])
    shortest = min(book.word_count for book in books)
    altered = {
        "equal length": [abridged(book, shortest) for book in books],
        "all first person": [book if told else narrated(book) for book, told in zip(books, first_person, strict=True)],
        "no names": nameless(books),
    }
    apart = {"length": np.abs(np.subtract.outer(lengths, lengths)), "narration": first_person[:, None] != first_person}
    figures = {"length alone": auc(-lengths[horror], -lengths[~horror])}
    figures["narration alone"] = auc(first_person[horror], first_person[~horror])
    for by in ("plot", "series", "tfidf"):
        distances = all_distances(space_of(books, by))
        lean = lean_to(horror, distances)
        figures[by] = auc(lean[horror], lean[~horror])
        for change, changed in altered.items():
            other = lean_to(horror, all_distances(space_of(changed, by)))
            figures[f"{by} {change}"] = auc(other[horror], other[~horror])
        alike = np.outer(horror, ~horror)
        wins = lean[:, None] > lean
        figures[f"{by} same narration"] = wins[alike & ~apart["narration"]].mean()
        figures[f"{by} similar length"] = wins[alike & (apart["length"] < np.log(1.5))].mean()
        pairs = np.triu(horror[:, None] == horror, 1)
        columns = [distances, *apart.values(), np.outer(horror, horror)]
        precision = np.linalg.inv(np.cov([column[pairs] for column in columns]))
        for k, name in enumerate(apart, start=1):
            figures[f"{by} {name} effect"] = -precision[0, k] / np.sqrt(precision[0, 0] * precision[k, k])
    return figures


def lean_to(group: np.ndarray, distances: Floats) -> Floats:
    return leaning(distances, np.flatnonzero(group), np.flatnonzero(~group))


def abridged(book: Outline, words: int) -> Outline:
    """Evenly spaced scenes that come to about that many words."""
    count = max(1, round(len(book.scenes) * words / book.word_count))
    return placed(with_scenes(book, np.linspace(0, len(book.scenes) - 1, count).round().astype(int).tolist()))


def narrated(book: Outline) -> Outline:
    """As if the most central character told the story, and so were in every scene."""
    hero = book.characters[0].id
    return placed(replace(book, scenes=tuple(replace(s, present=tuple({*s.present, hero})) for s in book.scenes)))


def nameless(books: Sequence[Outline]) -> list[Outline]:
    """The names of the cast are never among a scene's words. This also takes out the words that few books share."""
    users = census_of(map(all_words, books)).users

    def common(bag: dict[str, int]) -> dict[str, int]:
        return {word: count for word, count in bag.items() if users[word] >= COMMON_TO * len(books)}

    return [replace(x, words=tuple(SceneWords(common(w.narration), common(w.speech)) for w in x.words)) for x in books]


def placed(book: Outline) -> Outline:
    characters, scenes = with_standing(book.characters, book.scenes)
    return replace(book, characters=characters, scenes=scenes)
