"""How much changes at the start of each sentence: what comes before it, against what follows."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from emplot.language.encoder import Vectors, unit
from emplot.narrative.scenes.sentences import PERSONS, SentenceFeatures
from emplot.storage.features import Columns, FeatureTable

REACHES = (40, 120, 300)  # Words on either side: a few sentences, a short scene, a usual one.
LONGEST_ABSENCE = 4 * REACHES[-1]  # Words. A longer one counts as this long.
UNBROKEN = 1000  # Words a paragraph. A text that averages more has lost its paragraph breaks.
MANNER = ("spoken", "past", "past_perfect", "present", "habit", "saying", "date", "length")

Rows = NDArray[np.intp]


def change_features(sentences: SentenceFeatures) -> FeatureTable:
    """A row for each sentence: shifts of topic, cast and manner of telling, within each of REACHES."""
    words_before = sentences.words_before
    centred = sentences.meanings - sentences.meanings.mean(axis=0)
    lengths = np.diff(words_before)[:, None].astype(np.float32)
    meanings, own_meaning = _running_sums(centred * np.sqrt(lengths)), unit(centred)
    persons = _running_sums(np.column_stack([sentences.table.column(name) for name in PERSONS]))
    manner = _running_sums(np.column_stack([sentences.table.column(name) for name in MANNER]))
    lemmas = {"names": sentences.names, "nouns": sentences.nouns}
    here = np.arange(len(centred))
    columns: Columns = {}
    for reach in REACHES:
        first, stop = _window(words_before, reach)
        before, after = unit(meanings[here] - meanings[first]), unit(meanings[stop] - meanings[here])
        persons_before, persons_after = unit(persons[here] - persons[first]), unit(persons[stop] - persons[here])
        manner_before = (manner[here] - manner[first]) / np.maximum(here - first, 1)[:, None]
        manner_after = (manner[stop] - manner[here]) / (stop - here)[:, None]
        similarity = (before * after).sum(axis=1)
        shifts: Columns = {
            "topic similarity": similarity,
            "topic similarity less its mean": similarity - similarity.mean(),
            "nearer to the topic after": (own_meaning * (after - before)).sum(axis=1),
            "pronoun similarity": (persons_before * persons_after).sum(axis=1),
            **{f"{name} before": values for name, values in zip(MANNER, manner_before.T, strict=True)},
            **{f"{name} after": values for name, values in zip(MANNER, manner_after.T, strict=True)},
        }
        for kind, words in lemmas.items():
            shifts |= _turnover(kind, words, first, stop)
        columns |= {f"{name}, within {reach} words": values for name, values in shifts.items()}
    for kind, words in lemmas.items():
        columns |= _absences(kind, words, words_before)
    columns["words since the start"] = np.log1p(np.minimum(words_before[:-1], REACHES[-1]))
    columns["words to the end"] = np.log1p(np.minimum(words_before[-1] - words_before[:-1], REACHES[-1]))
    return FeatureTable.from_columns(columns)


def layout_features(sentences: SentenceFeatures) -> FeatureTable:
    """Whether each sentence opens a paragraph, and how long the paragraphs are. All zero for a text without any."""
    paragraphs = sentences.paragraphs
    opens = np.diff(paragraphs, prepend=-1) > 0
    mean_length = sentences.words_before[-1] / opens.sum()
    lengths = np.bincount(paragraphs, np.diff(sentences.words_before))
    columns: Columns = {
        "opens a paragraph": opens,
        "inside a paragraph": ~opens,
        "length of its paragraph": np.log(lengths[paragraphs]),
        "length of the last sentence's paragraph": np.log(lengths[np.roll(paragraphs, 1)]),
        "mean length of a paragraph": np.log(mean_length),
    }
    has_paragraphs = mean_length <= UNBROKEN and opens.sum() > 1
    return FeatureTable.from_columns(columns if has_paragraphs else dict.fromkeys(columns, 0), len(paragraphs))


def _running_sums(rows: Vectors) -> Vectors:
    """Sums from the start, so that the sum over any window is one difference."""
    return np.cumsum(np.pad(rows, ((1, 0), (0, 0))), axis=0, dtype=np.float32)


def _window(words_before: NDArray[np.int64], reach: int) -> tuple[Rows, Rows]:
    """For each sentence, the first one within reach before it, and the first one beyond reach after it."""
    first = np.maximum(np.searchsorted(words_before, words_before[:-1] - reach, side="right") - 1, 0)
    return first, np.minimum(np.searchsorted(words_before, words_before[:-1] + reach), len(words_before) - 1)


def _turnover(kind: str, words: Sequence[list[str]], first: Rows, stop: Rows) -> Columns:
    """How many of the different words in the window stay, go and come at each sentence."""
    counts = []
    for here, (start, end) in enumerate(zip(first.tolist(), stop.tolist(), strict=True)):
        before, after = set[str]().union(*words[start:here]), set[str]().union(*words[here:end])
        shared = len(before & after)
        counts.append((shared, len(before) - shared, len(after) - shared))
    staying, going, coming = np.array(counts, np.float32).T
    return {
        f"share of {kind} that stay": staying / (staying + np.minimum(going, coming) + 1),
        f"{kind} that go": np.log1p(going),
        f"{kind} that come": np.log1p(coming),
    }


def _absences(kind: str, words: Sequence[list[str]], words_before: NDArray[np.int64]) -> Columns:
    """For how long the sentence's words had been absent, and for how long they will be: the least and the most."""
    columns: Columns = {}
    for side, rows in (("before", range(len(words))), ("after", range(len(words) - 1, -1, -1))):
        last_seen: dict[str, float] = defaultdict(lambda: np.inf)
        absences = np.zeros((2, len(words)), np.float32)
        for row in rows:
            position = int(words_before[row])
            if gaps := [min(abs(position - last_seen[word]), LONGEST_ABSENCE) for word in words[row]]:
                absences[:, row] = min(gaps), max(gaps)
            last_seen.update(dict.fromkeys(words[row], position))
        shortest, longest = np.log1p(absences)
        columns |= {f"shortest absence of {kind} {side}": shortest, f"longest absence of {kind} {side}": longest}
    return columns
