"""The passages of `labels/flashbacks.jsonl`, labelled as `guidelines/flashbacks.md` says."""

import json
from collections import defaultdict
from pathlib import Path

LABELS = Path(__file__).parent.parent / "labels" / "flashbacks.jsonl"


def labelled_passages() -> dict[str, list[dict]]:
    """By the book's name in `labels/novels`. A passage has `start`, `end`, and its `earlier` and `mixed` spans."""
    passages = defaultdict(list)
    for passage in map(json.loads, LABELS.read_text(encoding="utf-8").splitlines()):
        passages[passage["book"]].append(passage)
    return dict(passages)
