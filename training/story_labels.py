"""Show a story with numbered sentences, and store a labeller's graph of it as offsets.

    python -m training.story_labels show ID
    python -m training.story_labels add ID < graph.txt
    python -m training.story_labels add-second ID < graph.txt      an independent labelling, to measure agreement

training/guidelines/story-graphs.md gives the format. labels/sources.csv says where each text lies in the data folder.
"""

import csv
import graphlib
import hashlib
import json
import re
import sys
from functools import cache
from pathlib import Path
from typing import Any

from training import data

LABELS = Path(__file__).parent / "labels"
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
SENTENCE_END = re.compile(
    r"(?<!\bMr)(?<!\bMrs)(?<!\bDr)(?<!\bSt)(?<!\b[A-Z])[.!?]+[\"'”’«»“)_]*(?=\s+[\"'“‘„»«(_]*[A-ZÄÖÜ])"
    r"|\S(?=[ \t]*\n\s*\n)"
)


@cache
def sources() -> dict[str, dict[str, str]]:
    with (LABELS / "sources.csv").open(encoding="utf-8") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


@cache
def _fairy_tales() -> dict[str, str]:
    return {tale["id"]: "\n\n".join(tale["sections"]) for tale in data.records("fairytaleqa", "train")}


def text_of(story: str) -> str:
    row = sources()[story]
    whole = _fairy_tales()[row["record"]] if row["record"] else data.read(row["file"])
    return whole[int(row["start"]) : int(row["end"])]


def labelled(folder: Path = FIRST) -> list[dict[str, Any]]:
    """Every stored graph, with its text read from the data folder."""
    stories = [json.loads(path.read_text(encoding="utf-8")) for path in sorted(folder.glob("*.json"))]
    for story in stories:
        story["text"] = text_of(story["id"])
        if _digest(story["text"]) != story["sha256"]:
            raise SystemExit(f"{story['id']}: the data folder holds another text than the one that was labelled")
    return stories


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def sentences(text: str) -> list[tuple[int, int]]:
    ends = [match.end() for match in SENTENCE_END.finditer(text)] + [len(text.rstrip())]
    pieces = [(start, text[start:end], end) for start, end in zip([0, *ends], ends, strict=False)]
    return [(end - len(piece.lstrip()), end) for _, piece, end in pieces if piece.strip()]


def decode_index(letters: str) -> dict[str, str]:
    return {
        feature: {value[0]: value for value in values}[letter]
        for (feature, values), letter in zip(INDEX.items(), letters, strict=True)
    }


def numbers(cell: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", cell)]


def graph_from(story: str, answer: str) -> dict[str, Any]:
    text = text_of(story)
    spans = sentences(text)
    scenes, *lines = [line for line in answer.splitlines() if line.strip()]
    events, edges = [], []
    for place, line in enumerate(lines):
        try:
            number, told, stac, index, causes, wording = (cell.strip() for cell in line.split("|"))
            if int(number) != place + 1 or not all(1 <= cause <= len(lines) for cause in numbers(causes)):
                raise ValueError("events count up from 1, and causes are among them")
            told_in = [spans[sentence] for sentence in numbers(told)]
            events.append({"text": wording, "spans": told_in, "stac": STAC[stac], "index": decode_index(index)})
        except (ValueError, KeyError, IndexError) as error:
            raise SystemExit(f"{story}: cannot read {line!r}: {error!r}") from None
        edges += [[cause - 1, place] for cause in numbers(causes)]
    try:
        graphlib.TopologicalSorter({i: [a for a, b in edges if b == i] for i in range(len(events))}).prepare()
    except graphlib.CycleError as error:
        raise SystemExit(f"{story}: events {[i + 1 for i in error.args[1]]} form a cycle") from None
    return {
        "id": story,
        "lang": sources()[story]["lang"],
        "sha256": _digest(text),
        "scene_starts": [spans[sentence][0] for sentence in numbers(scenes)],
        "events": events,
        "edges": edges,
    }


def main(command: str, story: str) -> None:
    if command == "show":
        text = text_of(story)
        for number, (start, end) in enumerate(sentences(text)):
            gap = "\n" if re.search(r"\n\s*\n\s*$", text[max(0, start - 12) : start]) else " "
            print(f"{gap}[{number}] {' '.join(text[start:end].split())}", end="")
        print()
    else:
        graph = graph_from(story, sys.stdin.read())
        path = {"add": FIRST, "add-second": SECOND}[command] / f"{story}.json"
        path.write_text(json.dumps(graph, ensure_ascii=False, separators=(",", ":")) + "\n", encoding="utf-8")
        print(f"{story}: {len(graph['events'])} events, {len(graph['edges'])} links")


if __name__ == "__main__":
    main(*sys.argv[1:])
