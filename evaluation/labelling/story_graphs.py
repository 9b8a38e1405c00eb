"""Show a story with numbered sentences, and store a labeller's graph of it as offsets.

    python -m evaluation.labelling.story_graphs show ID
    python -m evaluation.labelling.story_graphs add ID < graph.txt
    python -m evaluation.labelling.story_graphs add-second ID < graph.txt    an independent labelling

evaluation/guidelines/story-graphs.md gives the format. labels/sources.csv says where each text lies in the data folder.
"""

import graphlib
import json
import re
import sys
from typing import Any

from evaluation.datasets.story_graphs import FIRST, SECOND, STAC, decode_index, sources, text_of
from evaluation.datasets.texts import checksum

SENTENCE_END = re.compile(
    r"(?<!\bMr)(?<!\bMrs)(?<!\bDr)(?<!\bSt)(?<!\b[A-Z])[.!?]+[\"'”’«»“)_]*(?=\s+[\"'“‘„»«(_]*[A-ZÄÖÜ])"
    r"|\S(?=[ \t]*\n\s*\n)"
)


def sentences(text: str) -> list[tuple[int, int]]:
    ends = [match.end() for match in SENTENCE_END.finditer(text)] + [len(text.rstrip())]
    pieces = [(start, text[start:end], end) for start, end in zip([0, *ends], ends, strict=False)]
    return [(end - len(piece.lstrip()), end) for _, piece, end in pieces if piece.strip()]


def numbers(cell: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", cell)]


def graph_from(story: str, answer: str) -> dict[str, Any]:
    text = text_of(story)
    spans = sentences(text)
    scenes, *lines = [line for line in answer.splitlines() if line.strip()]
    events, edges = [], []
    for position, line in enumerate(lines):
        try:
            number, told, stac, index, causes, wording = (cell.strip() for cell in line.split("|"))
            if int(number) != position + 1 or not all(1 <= cause <= len(lines) for cause in numbers(causes)):
                raise ValueError("events count up from 1, and causes are among them")
            told_in = [spans[sentence] for sentence in numbers(told)]
            events.append({"text": wording, "spans": told_in, "stac": STAC[stac], "index": decode_index(index)})
        except (ValueError, KeyError, IndexError) as error:
            raise SystemExit(f"{story}: cannot read {line!r}: {error!r}") from None
        edges += [[cause - 1, position] for cause in numbers(causes)]
    try:
        graphlib.TopologicalSorter({i: [a for a, b in edges if b == i] for i in range(len(events))}).prepare()
    except graphlib.CycleError as error:
        raise SystemExit(f"{story}: events {[i + 1 for i in error.args[1]]} form a cycle") from None
    return {
        "id": story,
        "lang": sources()[story]["lang"],
        "sha256": checksum(text),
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
