"""The passages of `labels/flashbacks.jsonl`, labelled as `guidelines/flashbacks.md` says."""

from collections import defaultdict

from evaluation.datasets.files import LABELS, Record, json_lines


def labelled_passages() -> dict[str, list[Record]]:
    """The passages of each book of `labels/novels`. One has `start`, `end`, and its `earlier` and `mixed` spans."""
    passages = defaultdict(list)
    for passage in json_lines(LABELS / "flashbacks.jsonl"):
        passages[passage["book"]].append(passage)
    return dict(passages)
