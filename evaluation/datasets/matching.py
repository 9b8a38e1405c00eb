"""Matching labels, which are keyed by offsets, to the units that emplot finds in the same text."""

from evaluation.datasets.files import Record


def overlap(a: Record, b: Record) -> int:
    """How many characters two spans share."""
    return max(0, min(a["end"], b["end"]) - max(a["start"], b["start"]))


def match_events(gold: list[Record], found: list[Record]) -> dict[int, int]:
    """Pair events one to one where half of the found span or more is in a sentence that tells the reference event."""
    matched: dict[int, int] = {}
    for rank in range(4):
        for i, key in enumerate(gold):
            for start, end in key["spans"][rank : rank + 1]:
                for j, event in enumerate(found):
                    inside = 0 < event["end"] - event["start"] <= 2 * overlap(event, {"start": start, "end": end})
                    if inside and j not in matched and i not in matched.values():
                        matched[j] = i
    return matched
