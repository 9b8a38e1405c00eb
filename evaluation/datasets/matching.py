"""Matching labels, which are keyed by offsets, to the units that emplot finds in the same text today.

A unit is a sentence, a mention, a passage or an event. Its bounds move when a rule changes, and a label's never do.
"""

import sys
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Self

import numpy as np

from emplot.model.text import Span
from evaluation.datasets.files import Record

MOST_UNMATCHED = 0.05
FEWEST_UNMATCHED = 10  # So few may be chance in a small sample, and never stop a run.
EVENT_SPANS = 4  # The most sentences that are labelled for one event.

Compatible = Callable[[int, int], bool]


def match_spans(labels: Sequence[Span], units: Sequence[Span], compatible: Compatible | None = None) -> dict[int, int]:
    """For the index of each label, that of the unit which it overlaps most. Several labels may get the same unit.

    The two must share half of the shorter one, or the label is left out. Of units that share equally much, the
    shortest wins. `compatible` is given the indices of a label and a unit, and can rule the pair out.
    """
    starts, ends = np.array([(unit.start, unit.end) for unit in units], np.int64).reshape(-1, 2).T
    lengths, matches = ends - starts, {}
    for index, label in enumerate(labels):
        shared = np.minimum(ends, label.end) - np.maximum(starts, label.start)
        enough = (shared > 0) & (2 * shared >= np.minimum(lengths, label.end - label.start))
        candidates = [unit for unit in np.flatnonzero(enough).tolist() if not compatible or compatible(index, unit)]
        if candidates:
            matches[index] = max(candidates, key=lambda unit: (shared[unit], -lengths[unit]))
    return matches


def mostly_inside(units: Sequence[Span], labels: Sequence[Span]) -> np.ndarray:
    """Whether the labels, which must not overlap each other, together cover more than half of each unit."""
    starts, ends = np.array([(unit.start, unit.end) for unit in units], np.int64).reshape(-1, 2).T
    shared = sum((np.minimum(ends, label.end) - np.maximum(starts, label.start)).clip(0) for label in labels)
    return 2 * shared > ends - starts


class Coverage:
    """Counts the labels of each kind that found no unit, over all the texts of a run.

    At the end of a `with` block it prints the counts, and stops the program if more than `limit` of a kind are lost.
    """

    def __init__(self, limit: float = MOST_UNMATCHED) -> None:
        self.limit = limit
        self.labels: Counter[str] = Counter()
        self.unmatched: Counter[str] = Counter()

    def match(
        self, kind: str, labels: Sequence[Span], units: Sequence[Span], compatible: Compatible | None = None
    ) -> dict[int, int]:
        """`match_spans`, with the labels counted under `kind`."""
        matches = match_spans(labels, units, compatible)
        self.count(kind, len(labels), len(matches))
        return matches

    def count(self, kind: str, labels: int, matched: int) -> None:
        self.labels[kind] += labels
        self.unmatched[kind] += labels - matched

    def add(self, other: "Coverage") -> None:
        self.labels += other.labels
        self.unmatched += other.unmatched

    def __enter__(self) -> Self:
        return self

    def __exit__(self, error: object, *_: object) -> None:
        if error:
            return
        for kind, total in (+self.labels).items():
            lost = self.unmatched[kind]
            report = f"{kind}: {lost:,} of {total:,} labels ({lost / total:.1%}) match nothing that emplot finds."
            if lost > max(self.limit * total, FEWEST_UNMATCHED):
                raise SystemExit(f"{report} At most {self.limit:.0%} may. Mend the rule that lost them, or label anew.")
            print(report, file=sys.stderr)


def overlap(a: Record, b: Record) -> int:
    """How many characters two records with `start` and `end` share."""
    return max(0, min(a["end"], b["end"]) - max(a["start"], b["start"]))


def match_events(gold: Sequence[Record], found: Sequence[Record]) -> dict[int, int]:
    """For the index of each found event, that of the labelled event which it tells.

    This is for scoring, and so stricter than `match_spans`: events are paired one to one, best sentences first, and
    half of the found span or more must lie in a sentence that tells the labelled event.
    """
    matches: dict[int, int] = {}
    for rank in range(EVENT_SPANS):
        for gold_index, labelled in enumerate(gold):
            for start, end in labelled["spans"][rank : rank + 1]:
                for index, event in enumerate(found):
                    inside = 0 < event["end"] - event["start"] <= 2 * overlap(event, {"start": start, "end": end})
                    if inside and index not in matches and gold_index not in matches.values():
                        matches[index] = gold_index
    return matches
