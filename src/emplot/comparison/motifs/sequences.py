"""Kinds of scene that follow one another more often than they would in shuffled books."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import poisson

from emplot.comparison.arrays import Floats, Integers
from emplot.comparison.significance import q_values

UNMARKED = -1
LENGTHS = (2, 3)
MOST_SKIPPED = 3  # Unmarked scenes between two steps. After more, a reader would not say "then".
SHUFFLES = 200
LEAST_BOOKS = 3  # One author's habit is no motif.
FALSE_DISCOVERIES = 0.1  # The usual rate for exploration.


@dataclass(frozen=True, slots=True)
class Recurrence:
    """A sequence of labels that recurs. `occurrences` has the book and the scenes of each time that it does."""

    steps: tuple[int, ...]
    expected: float
    backwards: int
    q_value: float
    occurrences: tuple[tuple[int, tuple[int, ...]], ...]


def recurrences(books: Sequence[Integers]) -> list[Recurrence]:
    """Find the sequences that recur more often than chance in the books' scene labels, the lowest q-value first.

    A run of one label is one step. Chance is the same steps shuffled within each book, so that what a book or a genre
    simply has much of is not taken for a sequence.
    """
    if not sum(map(len, books)):
        return []
    labels = np.concatenate(books)
    book_indices = np.repeat(np.arange(len(books)), [len(book) for book in books])
    scenes = np.concatenate([np.arange(len(book)) for book in books])
    marked = labels != UNMARKED
    labels, book_indices, scenes = labels[marked], book_indices[marked], scenes[marked]
    follows = (np.diff(book_indices, prepend=-1) == 0) & (np.diff(scenes, prepend=0) <= MOST_SKIPPED + 1)
    begins = ~follows | (np.diff(labels, prepend=UNMARKED) != 0)
    steps = _Steps(labels[begins], book_indices[begins], scenes[begins], np.cumsum(~follows)[begins])
    found = [each for length in LENGTHS for each in _of_length(steps, length)] if begins.any() else []
    return sorted(found, key=lambda each: (each.q_value, -len(each.occurrences), each.steps))


@dataclass(frozen=True, slots=True)
class _Steps:
    """Steps with the same `chains` number follow one another without a break."""

    labels: Integers
    books: Integers
    scenes: Integers
    chains: Integers


def _of_length(steps: _Steps, length: int) -> list[Recurrence]:
    starts = np.flatnonzero(steps.chains[: 1 - length] == steps.chains[length - 1 :])
    windows = starts[:, None] + np.arange(length)
    shape = (int(steps.labels.max()) + 1,) * length
    codes = np.ravel_multi_index(tuple(steps.labels[windows].T), shape)
    counts = np.bincount(codes, minlength=int(np.prod(shape)))
    if not len(starts):
        return []
    mean, variance = _shuffled_counts(steps, windows, shape)
    # The tail is Poisson's, widened where the shuffles vary more: 200 of them could not show a p-value under 0.005.
    width = np.maximum(1, variance / mean)
    first, *_, last = np.unravel_index(np.arange(len(counts)), shape)
    # A, B, A shows only that a subject stays in the air for a while.
    tried = np.flatnonzero(((mean > 1 / SHUFFLES) | (counts > 0)) & (first != last))
    p_values = poisson.sf(np.floor(counts / width) - 1, mean / width)[tried]
    found = []
    for code, q_value in zip(tried, q_values(p_values), strict=True):
        if q_value <= FALSE_DISCOVERIES:
            occurrences = tuple(
                (int(steps.books[at[0]]), tuple(steps.scenes[at].tolist())) for at in windows[codes == code]
            )
            sequence = tuple(map(int, np.unravel_index(code, shape)))
            if len({book for book, _ in occurrences}) >= LEAST_BOOKS:
                backwards = int(counts[np.ravel_multi_index(sequence[::-1], shape)])
                found.append(Recurrence(sequence, float(mean[code]), backwards, float(q_value), occurrences))
    return found


def _shuffled_counts(steps: _Steps, windows: Integers, shape: tuple[int, ...]) -> tuple[Floats, Floats]:
    """The mean and variance of each sequence's count over the shuffles."""
    rng = np.random.default_rng(0)
    book_indices = steps.books[windows[:, 0]]
    real = np.bincount(book_indices)
    sums, squares = np.ones(int(np.prod(shape))), np.ones(int(np.prod(shape)))  # Nothing is taken to be impossible.
    for _ in range(SHUFFLES):
        grams = steps.labels[np.argsort(steps.books + rng.random(len(steps.books)))][windows]
        # No real step repeats the one before. Such windows are dropped, and the book's others make up for them.
        valid = (np.diff(grams, axis=1) != 0).all(axis=1)
        weights = (real / np.bincount(book_indices, valid).clip(min=1))[book_indices]
        counts = np.bincount(np.ravel_multi_index(tuple(grams.T), shape), weights * valid, len(sums))
        sums += counts
        squares += counts**2
    return sums / SHUFFLES, squares / SHUFFLES - (sums / SHUFFLES) ** 2
