"""The arithmetic that the tasks share, and the form of their results."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence, Set
from statistics import fmean
from typing import NamedTuple

from evaluation.datasets.files import Record

Table = dict[str, dict[str, float]]  # By row, then by column. A count is an int.


class Score(NamedTuple):
    """A figure, and the number of labelled cases that it rests on."""

    value: float
    cases: int


Scores = dict[str, Score]


def table(prefix: str = "", **columns: Mapping[str, Score]) -> Table:
    """One row for each score of the first column, which also gives the row's `cases`. Other columns may lack a row."""
    first = next(iter(columns.values()))
    return {
        f"{prefix} {row}".strip(): {"cases": score.cases}
        | {name: float(column[row].value) for name, column in columns.items() if row in column}
        for row, score in first.items()
    }


def share(hits: Iterable[float]) -> Score:
    """The mean of the hits, or 0 if there are none."""
    values = list(hits)
    return Score(fmean(values) if values else 0.0, len(values))


def f1(hits: int, predicted: int, gold: int) -> float:
    return 2 * hits / (predicted + gold) if hits else 0.0


def set_f1(predicted: Set[Hashable], gold: Set[Hashable]) -> Score:
    return Score(f1(len(predicted & gold), len(predicted), len(gold)), len(gold))


def macro_f1(pairs: Sequence[tuple[str, str]]) -> Score:
    """The mean F1 of the gold classes, from pairs of a gold and a predicted class."""
    gold, predicted = Counter(true for true, _ in pairs), Counter(found for _, found in pairs)
    hits = Counter(true for true, found in pairs if true == found)
    return Score(fmean(f1(hits[label], predicted[label], gold[label]) for label in gold), len(pairs))


def word_starts(text: str) -> list[int]:
    return [match.start() for match in re.finditer(r"\w+", text)]


def words_in(starts: list[int], span: Record) -> range:
    """The indices of the words that start in the span."""
    return range(bisect_left(starts, span["start"]), bisect_left(starts, span["end"]))


def span_at(spans: Sequence[Record], offset: int) -> Record:
    """The span that holds the offset, or an empty record. The spans are in order and do not overlap."""
    index = bisect_right(spans, offset, key=lambda span: span["start"]) - 1
    return spans[index] if index >= 0 and offset < spans[index]["end"] else {}


def words_of(text: str, span: Record) -> str:
    """The span's text on one line."""
    return " ".join(text[span["start"] : span["end"]].split())
