"""Choosing scene boundaries from the probability that a scene begins at each sentence.

`words_before` always counts the words before each sentence, and ends with the total. `breaks` are the sentences before
which the author marked a break.
"""

from collections.abc import Collection, Iterable

import numpy as np
from numpy.typing import NDArray

from emplot.language.encoder import Vectors

CumulativeWords = NDArray[np.int64]

# Words, chosen on the development books. A change of scene often spreads over a few sentences, so a boundary
# gathers the probability within REACH, and allows no other within SPACING.
REACH = 35
SPACING = 60
MIN_WORDS = 50

# People cut a short story finer than a novel. Between these lengths the threshold moves from the one to the other.
STORY_WORDS, NOVEL_WORDS = 5_000, 20_000
STORY_THRESHOLD = 0.3  # On held-out model-labelled stories this gives as many scenes as their labels have.


def threshold_for(words: int, in_a_novel: float) -> float:
    """The probability that a boundary needs in a text of so many words, given the threshold for a novel."""
    return float(np.interp(words, (STORY_WORDS, NOVEL_WORDS), (min(STORY_THRESHOLD, in_a_novel), in_a_novel)))


def first_sentences(
    probabilities: Vectors, words_before: CumulativeWords, breaks: Collection[int], threshold: float, min_words: int
) -> list[int]:
    """The sentences at which scenes begin: the first, those at breaks, and the peaks that pass the threshold."""
    peaks = _peaks(probabilities, words_before, breaks)
    likely = [sentence for sentence, probability in peaks.items() if probability > threshold]
    return join_short_scenes([*breaks, *likely], words_before, breaks, min_words)


def join_short_scenes(
    boundaries: Iterable[int], words_before: CumulativeWords, breaks: Collection[int], min_words: int
) -> list[int]:
    """The first sentences of the scenes, once each that is too short has joined the next.

    At the end of a chapter or of the book it joins the one before, unless it is the whole chapter.
    """
    kept, end = [0], len(words_before) - 1
    for sentence in (*sorted(boundaries), end):
        if words_before[sentence] - words_before[kept[-1]] >= min_words:
            kept.append(sentence)
        elif kept[-1] and (sentence == end or (sentence in breaks and kept[-1] not in breaks)):
            kept[-1] = sentence
    return [sentence for sentence in kept if sentence != end]


def _peaks(probabilities: Vectors, words_before: CumulativeWords, breaks: Collection[int]) -> dict[int, float]:
    """The sentences that are likelier than their neighbours, each with the probability that a scene begins near it.

    None lies close to a break.
    """
    starts, unclaimed = words_before[:-1], probabilities.copy()

    def neighbours_within(words: int) -> list[slice]:
        firsts, stops = np.searchsorted(starts, starts - words, "right"), np.searchsorted(starts, starts + words)
        return list(map(slice, firsts, stops))

    gathered, excluded = neighbours_within(REACH), neighbours_within(SPACING)
    allowed, peaks = words_before[-1] - starts >= SPACING, {}
    for sentence in (0, *breaks):
        unclaimed[gathered[sentence]], allowed[excluded[sentence]] = 0, False
    for sentence in np.argsort(-probabilities, kind="stable").tolist():
        if allowed[sentence]:
            peaks[sentence] = float(unclaimed[gathered[sentence]].sum())
            unclaimed[gathered[sentence]], allowed[excluded[sentence]] = 0, False
    return peaks
