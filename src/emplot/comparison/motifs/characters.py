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
from emplot.model.text import LanguageCode, index_at

LEAST_ACTIONS = 10  # Fewer actions are no profile.
VERBS = 300
VERB_AXES = 8
MOST_CLUSTERS = 16
STARTS = 10  # Of k-means, which keeps the tightest.
USUAL = 0.75  # A trait names a kind if this share of its members have it.
TYPICAL_VERBS = 8

_TRAITS = ("main", "supporting", "positive", "negative", "female", "male")


@dataclass(frozen=True, slots=True)
class CharacterProfile:
    """A character with how often they are the subject of each verb. `book` is an index into the corpus."""

    book: int
    book_name: str
    character: Character
    verb_counts: Mapping[str, int]


def character_profiles(index: int, book: Outline) -> list[CharacterProfile]:
    """The profiles of the book's characters who act often enough to be clustered."""
    profiles = []
    for character in book.characters:
        verb_counts = without_general_words(book.deeds.get(character.id, {}), book.language)
        if sum(verb_counts.values()) >= LEAST_ACTIONS:
            profiles.append(CharacterProfile(index, book.name, character, verb_counts))
    return profiles


def character_motifs(
    profiles: Sequence[CharacterProfile], language: LanguageCode, genres: Sequence[str | None], plot_at: PlotAt
) -> list[Motif]:
    """Cluster the characters into kinds by k-means, the largest first. Traits and verbs weigh the same."""
    if not profiles:
        return []
    verbs = word_frequencies(profile.verb_counts for profile in profiles).most_frequent()[:VERBS]
    counts = count_table([profile.verb_counts for profile in profiles], verbs).toarray()
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0) / counts.sum())
    # Freeman and Tukey's deviates: how much more, or less, a character does each thing than characters at large.
    deviates = unit_rows(np.sqrt(counts) + np.sqrt(counts + 1) - np.sqrt(4 * expected + 1))
    characters = [profile.character for profile in profiles]
    traits = np.array([[trait in (c.role, c.polarity, c.gender) for trait in _TRAITS] for c in characters], float)
    points = np.hstack([_unit_variance(traits), _unit_variance(deviates @ principal_axes(deviates, VERB_AXES))])
    labels = _k_means(points, max(1, min(MOST_CLUSTERS, round(np.sqrt(len(profiles) / 3)))))
    motifs = []
    for label, count in Counter(labels.tolist()).most_common():
        inside = labels == label
        members = [profile for profile, own in zip(profiles, inside, strict=True) if own]
        words = _typical_verbs(counts, deviates, inside, verbs)
        usual = [trait for trait, share in zip(_TRAITS, traits[inside].mean(axis=0), strict=True) if share >= USUAL]
        fit = deviates[inside][:, [verbs.index(word) for word in words]].sum(axis=1)
        examples = best_of_different_books((float(own), p.book, p) for own, p in zip(fit, members, strict=True))
        motifs.append(
            Motif(
                of="character",
                language=language,
                name=f"{', '.join(usual) or 'mixed'}: {', '.join(words[:NAMING_WORDS])}",
                words=words,
                count=count,
                books=len({profile.book for profile in members}),
                shares=genre_shares((genres[p.book], float(own), 1) for p, own in zip(profiles, inside, strict=True)),
                passages=tuple(_passage(profile, words, plot_at) for _, profile in examples),
            )
        )
    return motifs


def _unit_variance(columns: Floats) -> Floats:
    """The columns, centred and scaled to a total variance of 1."""
    centred = columns - columns.mean(axis=0)
    return np.asarray(centred / max(float(np.sqrt(centred.var(axis=0).sum())), 1e-9))


def _k_means(points: Floats, count: int) -> Integers:
    count = min(count, len(np.unique(points.round(6), axis=0)))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # An empty cluster only means one kind fewer.
        tries = [kmeans2(points, count, iter=25, minit="++", seed=start) for start in range(STARTS)]
    _, labels = min(tries, key=lambda found: float(((points - found[0][found[1]]) ** 2).sum()))
    return np.asarray(labels, dtype=np.int64)


def _typical_verbs(
    counts: Floats, deviates: Floats, inside: NDArray[np.bool_], verbs: Sequence[str]
) -> tuple[str, ...]:
    """The verbs that set a cluster apart. Each member has one vote, so that a protagonist does not decide alone."""
    lead = deviates[inside].mean(axis=0) - (deviates[~inside].mean(axis=0) if not inside.all() else 0)
    return tuple(verbs[k] for k in np.argsort(-lead, kind="stable") if counts[inside, k].any())[:TYPICAL_VERBS]


def _passage(profile: CharacterProfile, verbs: Sequence[str], plot_at: PlotAt) -> MotifExample:
    """A sentence in which the character does the most typical thing, with an object if there is one."""
    plot, rank = plot_at(profile.book), {verb: index for index, verb in enumerate(verbs)}
    own = (a for a in plot.actions if a.subject_is_character and a.subject == profile.character.id and not a.negated)
    action = min(own, key=lambda a: (rank.get(a.verb, len(rank)), a.object is None))
    sentences = sentences_in(plot, plot.scenes[action.scene])
    around = index_at(action.start, sentences)
    return passage_at(
        profile.book_name, plot, action.scene, action if around is None else sentences[around], profile.character.name
    )
