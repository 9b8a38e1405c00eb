"""From a probability for each sentence to a few boundaries."""

from collections.abc import Collection, Iterable

import numpy as np
from numpy.typing import NDArray

from emplot.language.encoder import Vectors

Places = NDArray[np.int64]

# Words, chosen on the development books. A change of scene often spreads over a few sentences, so a boundary
# gathers the probability within REACH, and allows no other within SPACING.
REACH = 35
SPACING = 60
MIN_WORDS = 50

# People cut a short story finer than a novel. Between these lengths the threshold moves from the one to the other.
STORY_WORDS, NOVEL_WORDS = 5_000, 20_000
STORY_THRESHOLD = 0.3  # On held-out model-labelled stories this gives as many scenes as their labels have.


def threshold_for(words: int, in_a_novel: float) -> float:
    return float(np.interp(words, (STORY_WORDS, NOVEL_WORDS), (min(STORY_THRESHOLD, in_a_novel), in_a_novel)))


def first_sentences(
    chances: Vectors, places: Places, breaks: Collection[int], threshold: float, min_words: int
) -> list[int]:
    """Where scenes begin: at 0, at the author's breaks, and where the chance passes the threshold."""
    likely = [row for row, chance in candidates(chances, places, breaks).items() if chance > threshold]
    return joined([*breaks, *likely], places, breaks, min_words)


def candidates(chances: Vectors, places: Places, breaks: Collection[int]) -> dict[int, float]:
    """The sentences that are likelier than their neighbours, each with the chance that a scene begins near it.

    `places` counts the words before each sentence, and ends with the total. Nothing lies close to one of the breaks.
    """
    starts, left = places[:-1], chances.copy()
    near, apart = (
        list(map(slice, np.searchsorted(starts, starts - words, "right"), np.searchsorted(starts, starts + words)))
        for words in (REACH, SPACING)
    )
    free, found = places[-1] - starts >= SPACING, {}
    for row in (0, *breaks):
        left[near[row]], free[apart[row]] = 0, False
    for row in np.argsort(-chances, kind="stable").tolist():
        if free[row]:
            found[row] = float(left[near[row]].sum())
            left[near[row]], free[apart[row]] = 0, False
    return found


def joined(rows: Iterable[int], places: Places, breaks: Collection[int], min_words: int) -> list[int]:
    """The first sentences of the scenes, once each that is too short has joined the next.

    At the end of a chapter or of the book it joins the one before, unless it is the whole chapter.
    """
    kept, end = [0], len(places) - 1
    for row in (*sorted(rows), end):
        if places[row] - places[kept[-1]] >= min_words:
            kept.append(row)
        elif kept[-1] and (row == end or (row in breaks and kept[-1] not in breaks)):
            kept[-1] = row
    return [row for row in kept if row != end]
