"""Kinds of character: clusters by role, polarity, gender and what the characters do."""

import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.vq import kmeans2

from emplot.comparison.arrays import Floats, Integers, principal_axes, unit_rows
from emplot.comparison.motifs.motif import (
    NAMING_WORDS,
    Motif,
    MotifExample,
    PlotAt,
    best_of_different_books,
    genre_shares,
    passage_at,
    sentences_in,
)
from emplot.comparison.outline import Outline
from emplot.comparison.vocabulary import count_table, without_general_words, word_frequencies
from emplot.model.story import Character
from emplot.model.text import LanguageCode, place_of

LEAST_DEEDS = 10  # Fewer actions are no profile.
VERBS = 300
VERB_AXES = 8
MOST_KINDS = 16
STARTS = 10  # Of k-means, which keeps the tightest.
USUAL = 0.75  # A trait names a kind if this share of its members have it.
TYPICAL_VERBS = 8

_TRAITS = ("main", "supporting", "positive", "negative", "female", "male")


@dataclass(frozen=True, slots=True)
class CharacterProfile:
    """A character who does enough to be of a kind. `book` is a place in the corpus."""

    book: int
    book_name: str
    character: Character
    deeds: Mapping[str, int]


def character_profiles(place: int, book: Outline) -> list[CharacterProfile]:
    return [
        CharacterProfile(place, book.name, character, deeds)
        for character in book.characters
        if sum((deeds := without_general_words(book.deeds.get(character.id, {}), book.language)).values())
        >= LEAST_DEEDS
    ]


def character_motifs(
    figures: Sequence[CharacterProfile], language: LanguageCode, genres: Sequence[str | None], plot_at: PlotAt
) -> list[Motif]:
    """The largest kind first. Traits and actions weigh the same in the clustering."""
    if not figures:
        return []
    verbs = word_frequencies(figure.deeds for figure in figures).most_frequent()[:VERBS]
    counts = count_table([figure.deeds for figure in figures], verbs).toarray()
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0) / counts.sum())
    # Freeman and Tukey's deviates: how much more, or less, a character does each thing than characters at large.
    habits = unit_rows(np.sqrt(counts) + np.sqrt(counts + 1) - np.sqrt(4 * expected + 1))
    traits = np.array(
        [[trait in (c.role, c.polarity, c.gender) for trait in _TRAITS] for c in (f.character for f in figures)], float
    )
    points = np.hstack([_evened(traits), _evened(habits @ principal_axes(habits, VERB_AXES))])
    labels = _clusters(points, max(1, min(MOST_KINDS, round(np.sqrt(len(figures) / 3)))))
    kinds = []
    for label, count in Counter(labels.tolist()).most_common():
        inside = labels == label
        members = [figure for figure, own in zip(figures, inside, strict=True) if own]
        words = _typical(counts, habits, inside, verbs)
        usual = [trait for trait, share in zip(_TRAITS, traits[inside].mean(axis=0), strict=True) if share >= USUAL]
        fit = habits[inside][:, [verbs.index(word) for word in words]].sum(axis=1)
        examples = best_of_different_books((float(own), f.book, f) for own, f in zip(fit, members, strict=True))
        kinds.append(
            Motif(
                of="character",
                language=language,
                name=f"{', '.join(usual) or 'mixed'}: {', '.join(words[:NAMING_WORDS])}",
                words=words,
                count=count,
                books=len({figure.book for figure in members}),
                shares=genre_shares((genres[f.book], float(own), 1) for f, own in zip(figures, inside, strict=True)),
                passages=tuple(_passage(figure, words, plot_at) for _, figure in examples),
            )
        )
    return kinds


def _evened(columns: Floats) -> Floats:
    """Centred, with a total variance of 1."""
    centred = columns - columns.mean(axis=0)
    return np.asarray(centred / max(float(np.sqrt(centred.var(axis=0).sum())), 1e-9))


def _clusters(points: Floats, count: int) -> Integers:
    count = min(count, len(np.unique(points.round(6), axis=0)))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # An empty cluster only means one kind fewer.
        tries = [kmeans2(points, count, iter=25, minit="++", seed=start) for start in range(STARTS)]
    _, labels = min(tries, key=lambda found: float(((points - found[0][found[1]]) ** 2).sum()))
    return np.asarray(labels, dtype=np.int64)


def _typical(counts: Floats, habits: Floats, inside: NDArray[np.bool_], verbs: Sequence[str]) -> tuple[str, ...]:
    """Each member has one vote, so that a protagonist's thousand actions do not name the kind alone."""
    lead = habits[inside].mean(axis=0) - (habits[~inside].mean(axis=0) if not inside.all() else 0)
    return tuple(verbs[k] for k in np.argsort(-lead, kind="stable") if counts[inside, k].any())[:TYPICAL_VERBS]


def _passage(figure: CharacterProfile, verbs: Sequence[str], plot_at: PlotAt) -> MotifExample:
    """A sentence in which the character does the most typical thing, with an object if there is one."""
    plot, rank = plot_at(figure.book), {verb: place for place, verb in enumerate(verbs)}
    deed = min(
        (a for a in plot.actions if a.subject_is_character and a.subject == figure.character.id and not a.negated),
        key=lambda action: (rank.get(action.verb, len(rank)), action.object is None),
    )
    sentences = sentences_in(plot, plot.scenes[deed.scene])
    around = place_of(deed.start, sentences)
    return passage_at(
        figure.book_name, plot, deed.scene, deed if around is None else sentences[around], figure.character.name
    )
