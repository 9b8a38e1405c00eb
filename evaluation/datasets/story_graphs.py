"""The model-labelled event graphs of stories and single chapters, with their texts."""

import csv
import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Any

from evaluation.datasets import files
from evaluation.datasets.files import LABELS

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
    with (LABELS / "sources.csv").open(encoding="utf-8") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


@cache
def _fairy_tales() -> dict[str, str]:
    return {tale["id"]: "\n\n".join(tale["sections"]) for tale in files.records("fairytaleqa", "train")}


def text_of(story: str) -> str:
    row = sources()[story]
    whole = _fairy_tales()[row["record"]] if row["record"] else files.read(row["file"])
    return whole[int(row["start"]) : int(row["end"])]


def labelled(folder: Path = FIRST) -> list[dict[str, Any]]:
    """Every stored graph, with its text read from the data folder."""
    stories = [json.loads(path.read_text(encoding="utf-8")) for path in sorted(folder.glob("*.json"))]
    for story in stories:
        story["text"] = text_of(story["id"])
        if checksum(story["text"]) != story["sha256"]:
            raise SystemExit(f"{story['id']}: the data folder holds another text than the one that was labelled")
    return stories


def checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def decode_index(letters: str) -> dict[str, str]:
    return {
        feature: {value[0]: value for value in values}[letter]
        for (feature, values), letter in zip(INDEX.items(), letters, strict=True)
    }
