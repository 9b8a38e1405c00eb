"""A model's verdicts on emplot's own events and links, as `guidelines/verdicts.md` asks for them."""

from collections import defaultdict
from collections.abc import Iterator
from zlib import crc32

from evaluation.datasets.files import LABELS, Record, json_lines


def digest(wording: str) -> int:
    """The checksum of an event's wording. A verdict holds for one wording, which is the book's and so is not stored."""
    return crc32(wording.encode())


def judged_sheets() -> Iterator[tuple[str, list[Record], list[Record]]]:
    """For each file of `labels/verdicts` and each work in it: the work's id, its judged events and its judged links.

    An event has its offsets under `event`, and a link those of its cause and its effect under `link`.
    """
    for path in sorted((LABELS / "verdicts").glob("*.jsonl")):
        by_work = defaultdict(list)
        for item in json_lines(path):
            by_work[item["work"]].append(item)
        for work, items in by_work.items():
            yield work, [item for item in items if "event" in item], [item for item in items if "link" in item]
