"""How much changes at the start of each sentence: what comes before it, against what follows."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from emplot.language.encoder import Vectors, unit
from emplot.narrative.scenes.sentences import PERSONS, SentenceFeatures

REACHES = (40, 120, 300)  # Words on either side: a few sentences, a short scene, a usual one.
UNBROKEN = 1000  # Words a paragraph. A text that averages more has lost its paragraph breaks.
MANNER = ("spoken", "past", "past_perfect", "present", "habit", "saying", "date", "length")
LAYOUT_COLUMNS = 5

Rows = NDArray[np.intp]


def changes(sentences: SentenceFeatures) -> Vectors:
    """A row for each sentence: shifts of topic, cast and manner of telling, over each of the reaches."""
    centred = sentences.meanings - sentences.meanings.mean(axis=0)
    lengths = np.diff(sentences.places)[:, None].astype(np.float32)
    meanings = _running(centred * np.sqrt(lengths))
    persons = _running(np.column_stack([sentences.trait(person) for person in PERSONS]))
    manner = _running(np.column_stack([sentences.trait(trait) for trait in MANNER]))
    here, columns = np.arange(len(centred)), []
    for reach in REACHES:
        first, last = _window(sentences.places, reach)
        before, after = unit(meanings[here] - meanings[first]), unit(meanings[last] - meanings[here])
        likeness = (before * after).sum(axis=1)
        columns += [likeness, likeness - likeness.mean(), (unit(centred) * (after - before)).sum(axis=1)]
        columns.append((unit(persons[here] - persons[first]) * unit(persons[last] - persons[here])).sum(axis=1))
        columns += list(((manner[here] - manner[first]) / np.maximum(here - first, 1)[:, None]).T)
        columns += list(((manner[last] - manner[here]) / (last - here)[:, None]).T)
        for words in (sentences.names, sentences.nouns):
            columns += _turnover(words, first, last)
    for words in (sentences.names, sentences.nouns):
        columns += _absences(words, sentences.places)
    edges = (sentences.places[:-1], sentences.places[-1] - sentences.places[:-1])
    columns += [np.log1p(np.minimum(edge, REACHES[-1])) for edge in edges]
    return np.column_stack(columns).astype(np.float32)


def layout(sentences: SentenceFeatures) -> Vectors:
    """Whether each sentence opens a paragraph, and how long the paragraphs are. All zero for a text without any."""
    paragraphs, lengths = sentences.paragraphs, np.diff(sentences.places)
    opens = np.diff(paragraphs, prepend=-1) > 0
    usual = sentences.places[-1] / opens.sum()
    if usual > UNBROKEN or opens.sum() == 1:
        return np.zeros((len(lengths), LAYOUT_COLUMNS), np.float32)
    sizes = np.bincount(paragraphs, lengths)
    own, previous = np.log(sizes[paragraphs]), np.log(sizes[np.roll(paragraphs, 1)])
    return np.column_stack([opens, ~opens, own, previous, np.full(len(lengths), np.log(usual))]).astype(np.float32)


def _running(rows: Vectors) -> Vectors:
    """Sums from the start, so that the sum over any window is one difference."""
    return np.cumsum(np.pad(rows, ((1, 0), (0, 0))), axis=0, dtype=np.float32)


def _window(places: NDArray[np.int64], reach: int) -> tuple[Rows, Rows]:
    """For each sentence, the first one within reach before it, and the first one beyond reach after it."""
    first = np.maximum(np.searchsorted(places, places[:-1] - reach, side="right") - 1, 0)
    return first, np.minimum(np.searchsorted(places, places[:-1] + reach), len(places) - 1)


def _turnover(words: Sequence[list[str]], first: Rows, last: Rows) -> list[Vectors]:
    """How many of the words stay, go and come at each sentence."""
    counts = []
    for here, (start, stop) in enumerate(zip(first.tolist(), last.tolist(), strict=True)):
        before, after = set[str]().union(*words[start:here]), set[str]().union(*words[here:stop])
        staying = len(before & after)
        counts.append((staying, len(before) - staying, len(after) - staying))
    staying_, going, coming = np.array(counts, np.float32).T
    return [staying_ / (staying_ + np.minimum(going, coming) + 1), np.log1p(going), np.log1p(coming)]


def _absences(words: Sequence[list[str]], places: NDArray[np.int64]) -> Iterator[Vectors]:
    """For how long the sentence's words had been absent, and for how long they will be: the least and the most."""
    for order in (range(len(words)), range(len(words) - 1, -1, -1)):
        seen: dict[str, float] = defaultdict(lambda: np.inf)
        gaps = np.zeros((2, len(words)), np.float32)
        for row in order:
            place = int(places[row])
            if own := [min(abs(place - seen[word]), 4 * REACHES[-1]) for word in words[row]]:
                gaps[:, row] = min(own), max(own)
            seen.update(dict.fromkeys(words[row], place))
        yield from np.log1p(gaps)
