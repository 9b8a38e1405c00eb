"""The model-labelled event graphs of `labels/stories`: whole stories and single chapters, for training."""

import json
from functools import cache
from pathlib import Path

from evaluation.datasets.files import LABELS, Record, read, records, table
from evaluation.datasets.texts import checksum, read_text

FIRST, SECOND = LABELS / "stories", LABELS / "second" / "stories"
STAC = {"S": "situation", "T": "task", "A": "action", "C": "consequence"}
INDEX = {
    "genericity": ("specific", "generic"),
    "eventivity": ("dynamic", "mental", "stative"),
    "boundedness": ("episodic", "habitual", "static"),
    "initiativity": ("initiate", "receive"),
    "time_start": ("past", "current"),
    "time_end": ("current", "future"),
    "impact": ("impactful", "resolved"),
}


@cache
def sources() -> dict[str, dict[str, str]]:
    """The rows of `labels/sources.csv` by id. Each says where a story's text lies in the data folder."""
    return {row["id"]: row for row in table(LABELS / "sources.csv")}


@cache
def _fairy_tales() -> dict[str, str]:
    return {tale["id"]: "\n\n".join(tale["sections"]) for tale in records("fairytaleqa", "train")}


def text_of(story: str) -> str:
    """The text of a story or chapter, into which the offsets of its labels point."""
    row = sources()[story]
    whole = _fairy_tales()[row["record"]] if row["record"] else read_text(row["file"])
    return whole[int(row["start"]) : int(row["end"])]


def labelled(folder: Path = FIRST) -> list[Record]:
    """The graphs of the first or the second labelling, each with its `text`."""
    stories = [json.loads(read(path)) for path in sorted(folder.glob("*.json"))]
    for story in stories:
        story["text"] = text_of(story["id"])
        if checksum(story["text"]) != story["sha256"]:
            raise SystemExit(f"{story['id']}: the data folder holds another text than the one that was labelled.")
    return stories


def second_classes() -> dict[str, list[Record]]:
    """For some stories, an independent second labelling of the `stac` and `index` of each event of the first graph."""
    rows = (line.split("\t") for line in read(LABELS / "second" / "classes.tsv").splitlines())
    return {
        story: [{"stac": STAC[code[0]], "index": decode_index(code[1:])} for code in codes.split()]
        for story, codes in rows
    }


def decode_index(letters: str) -> dict[str, str]:
    """The Expert Index from the first letters of its seven values, as in `guidelines/event-classes.md`."""
    return {
        feature: {value[0]: value for value in values}[letter]
        for (feature, values), letter in zip(INDEX.items(), letters, strict=True)
    }
