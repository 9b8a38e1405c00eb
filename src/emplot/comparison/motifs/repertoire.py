"""Learning the motif repertoire of a corpus."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from emplot.comparison.arrays import Floats, Integers
from emplot.comparison.motifs.characters import CharacterProfile, character_motifs, character_profiles
from emplot.comparison.motifs.motif import (
    NAMING_WORDS,
    Motif,
    MotifExample,
    PlotAt,
    Repertoire,
    SceneSequence,
    best_of_different_books,
    best_passage,
    genre_shares,
)
from emplot.comparison.motifs.sequences import UNMARKED, Recurrence, recurrences
from emplot.comparison.outline import Outline
from emplot.comparison.themes import THEMES, theme_counts, theme_words
from emplot.comparison.topics import TopicModel, scene_topics, train_topics
from emplot.comparison.vocabulary import VOICES, Voice, scene_table
from emplot.model import progress
from emplot.model.text import LanguageCode

SHARED_BY = 0.3  # Of the books. A motif recurs, so its words must not belong to a few settings.
MOST_KINDS = 30  # More than a reader would look through.
KIND_WORDS = 10
PASSAGE_WORDS = 20
STANDS_OUT = 2.5  # Standard deviations above a scene's expected count of a kind's words.
LEAST_WORDS = 3
MOST_SEQUENCES = 10  # For each genre and each way of labelling scenes.
SHORT_SCENE = 50  # Words added to a scene's size in ranking passages, so that a tiny scene does not win by chance.


@dataclass(frozen=True, slots=True)
class _Reading:
    """What is kept of one book. `labels` marks scenes. The rest go by topic: words, scenes led, and the best scene."""

    name: str
    language: LanguageCode
    figures: list[CharacterProfile]
    labels: Mapping[str, Integers]
    amounts: Mapping[Voice, Floats]
    led: Mapping[Voice, Integers]
    best: Mapping[Voice, list[tuple[float, int]]]


def motif_topics(books: Sequence[Outline], voice: Voice) -> TopicModel:
    """Kinds of speech and of event are topics of speech alone and of narration alone."""
    return train_topics(books, most=MOST_KINDS, voices=[voice], least_book_share=SHARED_BY)


def repertoire_of(
    books: Sequence[Outline], genres: Sequence[str | None], models: Mapping[Voice, TopicModel], plot_at: PlotAt
) -> Repertoire:
    """Of books in one language. `plot_at` gives the whole plot of a book, and is asked only for passages."""
    readings = []
    for place, book in enumerate(books):
        readings.append(_read(place, book, models))
        progress.report("Finding motifs", place + 1, len(books))
    language = readings[0].language
    kinds = character_motifs([figure for reading in readings for figure in reading.figures], language, genres, plot_at)
    for voice in reversed(VOICES):
        kinds += _topic_kinds(readings, genres, voice, models[voice], plot_at)
    sequences = _sequences(readings, genres, models["narration"], plot_at)
    return Repertoire({language: len(books)}, tuple(kinds), tuple(sequences))


def _read(place: int, book: Outline, models: Mapping[Voice, TopicModel]) -> _Reading:
    vocabulary, words = scene_table(book)
    labels = {"themes": _marks(theme_counts(book.language, vocabulary, words), words.sum(axis=1))}
    amounts, led, best = {}, {}, {}
    for voice, model in models.items():
        mixtures, sizes = scene_topics(model, book, voice)
        counts = mixtures * sizes[:, None]
        labels[voice], amounts[voice] = _marks(counts, sizes), counts.sum(axis=0)
        leading = counts[sizes >= LEAST_WORDS]
        led[voice] = np.sum(leading == leading.max(axis=1, keepdims=True, initial=0), axis=0)
        scores = (counts / (sizes[:, None] + SHORT_SCENE)).T
        best[voice] = [(float(row.max()), int(row.argmax())) if len(row) else (0.0, 0) for row in scores]
    return _Reading(book.name, book.language, character_profiles(place, book), labels, amounts, led, best)


def _marks(counts: Floats, sizes: Floats) -> Integers:
    """For each scene the kind that stands out most against the rest of its book, if any does."""
    if not counts.size or not sizes.any():
        return np.full(len(sizes), UNMARKED)
    expected = np.outer(sizes, counts.sum(axis=0) / sizes.sum())
    excess = np.where(counts >= LEAST_WORDS, (counts - expected) / np.sqrt(expected + 0.5), 0)
    return np.where(excess.max(axis=1) >= STANDS_OUT, excess.argmax(axis=1), UNMARKED)


def _topic_name(model: TopicModel, topic: int) -> str:
    return ", ".join(model.top_words(topic, NAMING_WORDS))


def _topic_kinds(
    readings: Sequence[_Reading], genres: Sequence[str | None], voice: Voice, model: TopicModel, plot_at: PlotAt
) -> Iterator[Motif]:
    for topic in range(len(model.words)):
        led = [int(reading.led[voice][topic]) for reading in readings]
        bests = [reading.best[voice][topic] for reading in readings]
        examples = best_of_different_books((score, book, scene) for book, (score, scene) in enumerate(bests) if score)
        words = model.top_words(topic, PASSAGE_WORDS)
        yield Motif(
            of="speech" if voice == "speech" else "event",
            language=readings[0].language,
            name=_topic_name(model, topic),
            words=tuple(words[:KIND_WORDS]),
            count=sum(led),
            books=int(np.count_nonzero(led)),
            shares=genre_shares(
                (genre, reading.amounts[voice][topic], reading.amounts[voice].sum())
                for genre, reading in zip(genres, readings, strict=True)
            ),
            passages=tuple(
                best_passage(readings[book].name, plot_at(book), scene, words, spoken=voice == "speech")
                for book, scene in examples
            ),
        )


def _sequences(
    readings: Sequence[_Reading], genres: Sequence[str | None], events: TopicModel, plot_at: PlotAt
) -> Iterator[SceneSequence]:
    def passage(of: str, book: int, scene: int, step: int) -> MotifExample:
        plot = plot_at(book)
        if of == "events":
            return best_passage(readings[book].name, plot, scene, events.top_words(step, PASSAGE_WORDS), spoken=False)
        used = sorted({*plot.words[scene].narration, *plot.words[scene].speech})
        words = [word for word in used if theme_words(plot.language).get(word.casefold()) == step]
        return best_passage(readings[book].name, plot, scene, words, spoken=None)

    def sequence(of: Literal["events", "themes"], genre: str | None, found: Recurrence) -> SceneSequence:
        closest = best_of_different_books((scenes[0] - scenes[-1], book, scenes) for book, scenes in found.places)
        return SceneSequence(
            of=of,
            language=readings[0].language,
            steps=tuple(THEMES[step] if of == "themes" else _topic_name(events, step) for step in found.steps),
            genre=genre,
            count=len(found.places),
            expected=found.expected,
            backwards=found.backwards,
            books=len({book for book, _ in found.places}),
            q_value=found.q_value,
            examples=tuple(
                tuple(passage(of, book, scene, step) for scene, step in zip(scenes, found.steps, strict=True))
                for book, scenes in closest
            ),
        )

    named = sorted({genre for genre in genres if genre is not None})
    bases: tuple[tuple[Literal["events", "themes"], str], ...] = (("events", "narration"), ("themes", "themes"))
    for genre in [None, *named] if len(set(genres)) > 1 else [None]:
        for of, key in bases:
            labels = [
                reading.labels[key] if genre in (None, own) else reading.labels[key][:0]
                for reading, own in zip(readings, genres, strict=True)
            ]
            yield from (sequence(of, genre, found) for found in recurrences(labels)[:MOST_SEQUENCES])
