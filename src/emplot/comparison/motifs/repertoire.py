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
MOST_MOTIFS = 30  # More than a reader would look through.
MOTIF_WORDS = 10
PASSAGE_WORDS = 20
LEAST_EXCESS = 2.5  # Standard deviations above a scene's expected count of a kind's words.
LEAST_WORDS = 3
MOST_SEQUENCES = 10  # For each genre and each way of labelling scenes.
SHORT_SCENE = 50  # Words added to a scene's size in ranking passages, so that a tiny scene does not win by chance.


@dataclass(frozen=True, slots=True)
class _BookMotifs:
    """What one book gives to the motifs.

    `labels` has each scene's theme, and its topic in each voice. By voice and topic, `amounts` counts words, `led` the
    scenes in which it is the largest, and `best` is the score and index of its best scene.
    """

    name: str
    language: LanguageCode
    profiles: list[CharacterProfile]
    labels: Mapping[str, Integers]
    amounts: Mapping[Voice, Floats]
    led: Mapping[Voice, Integers]
    best: Mapping[Voice, list[tuple[float, int]]]


def motif_topics(books: Sequence[Outline], voice: Voice) -> TopicModel:
    """Learn the topics of speech alone or of narration alone, which are the kinds of speech and of event."""
    return train_topics(books, most=MOST_MOTIFS, voices=[voice], least_book_share=SHARED_BY)


def repertoire_of(
    books: Sequence[Outline], genres: Sequence[str | None], models: Mapping[Voice, TopicModel], plot_at: PlotAt
) -> Repertoire:
    """Find the motifs of books in one language. `plot_at` loads a book's whole plot, and is asked only for passages."""
    per_book = []
    for index, book in enumerate(books):
        per_book.append(_book_motifs(index, book, models))
        progress.report("Finding motifs", index + 1, len(books))
    language = per_book[0].language
    motifs = character_motifs([profile for one in per_book for profile in one.profiles], language, genres, plot_at)
    for voice in reversed(VOICES):
        motifs += _topic_motifs(per_book, genres, voice, models[voice], plot_at)
    sequences = _sequences(per_book, genres, models["narration"], plot_at)
    return Repertoire({language: len(books)}, tuple(motifs), tuple(sequences))


def _book_motifs(index: int, book: Outline, models: Mapping[Voice, TopicModel]) -> _BookMotifs:
    vocabulary, words = scene_table(book)
    labels = {"themes": _label_scenes(theme_counts(book.language, vocabulary, words), words.sum(axis=1))}
    amounts, led, best = {}, {}, {}
    for voice, model in models.items():
        mixtures, sizes = scene_topics(model, book, voice)
        counts = mixtures * sizes[:, None]
        labels[voice], amounts[voice] = _label_scenes(counts, sizes), counts.sum(axis=0)
        leading = counts[sizes >= LEAST_WORDS]
        led[voice] = np.sum(leading == leading.max(axis=1, keepdims=True, initial=0), axis=0)
        scores = (counts / (sizes[:, None] + SHORT_SCENE)).T
        best[voice] = [(float(row.max()), int(row.argmax())) if len(row) else (0.0, 0) for row in scores]
    return _BookMotifs(book.name, book.language, character_profiles(index, book), labels, amounts, led, best)


def _label_scenes(counts: Floats, sizes: Floats) -> Integers:
    """For each scene the column that stands out most against the rest of its book, if any does."""
    if not counts.size or not sizes.any():
        return np.full(len(sizes), UNMARKED)
    expected = np.outer(sizes, counts.sum(axis=0) / sizes.sum())
    excess = np.where(counts >= LEAST_WORDS, (counts - expected) / np.sqrt(expected + 0.5), 0)
    return np.where(excess.max(axis=1) >= LEAST_EXCESS, excess.argmax(axis=1), UNMARKED)


def _topic_name(model: TopicModel, topic: int) -> str:
    return ", ".join(model.top_words(topic, NAMING_WORDS))


def _topic_motifs(
    per_book: Sequence[_BookMotifs], genres: Sequence[str | None], voice: Voice, model: TopicModel, plot_at: PlotAt
) -> Iterator[Motif]:
    for topic in range(len(model.words)):
        led = [int(one.led[voice][topic]) for one in per_book]
        bests = [one.best[voice][topic] for one in per_book]
        examples = best_of_different_books((score, book, scene) for book, (score, scene) in enumerate(bests) if score)
        words = model.top_words(topic, PASSAGE_WORDS)
        yield Motif(
            of="speech" if voice == "speech" else "event",
            language=per_book[0].language,
            name=_topic_name(model, topic),
            words=tuple(words[:MOTIF_WORDS]),
            count=sum(led),
            books=int(np.count_nonzero(led)),
            shares=genre_shares(
                (genre, one.amounts[voice][topic], one.amounts[voice].sum())
                for genre, one in zip(genres, per_book, strict=True)
            ),
            passages=tuple(
                best_passage(per_book[book].name, plot_at(book), scene, words, spoken=voice == "speech")
                for book, scene in examples
            ),
        )


def _sequences(
    per_book: Sequence[_BookMotifs], genres: Sequence[str | None], events: TopicModel, plot_at: PlotAt
) -> Iterator[SceneSequence]:
    def passage(of: str, book: int, scene: int, step: int) -> MotifExample:
        plot = plot_at(book)
        if of == "events":
            return best_passage(per_book[book].name, plot, scene, events.top_words(step, PASSAGE_WORDS), spoken=False)
        used = sorted({*plot.words[scene].narration, *plot.words[scene].speech})
        words = [word for word in used if theme_words(plot.language).get(word.casefold()) == step]
        return best_passage(per_book[book].name, plot, scene, words, spoken=None)

    def sequence(of: Literal["events", "themes"], genre: str | None, found: Recurrence) -> SceneSequence:
        closest = best_of_different_books((scenes[0] - scenes[-1], book, scenes) for book, scenes in found.occurrences)
        return SceneSequence(
            of=of,
            language=per_book[0].language,
            steps=tuple(THEMES[step] if of == "themes" else _topic_name(events, step) for step in found.steps),
            genre=genre,
            count=len(found.occurrences),
            expected=found.expected,
            backwards=found.backwards,
            books=len({book for book, _ in found.occurrences}),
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
                one.labels[key] if genre in (None, own) else one.labels[key][:0]
                for one, own in zip(per_book, genres, strict=True)
            ]
            yield from (sequence(of, genre, found) for found in recurrences(labels)[:MOST_SEQUENCES])
