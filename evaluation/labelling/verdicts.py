"""Verdicts on emplot's own events and links, as `guidelines/verdicts.md` asks for them: the sheets, and the answers.

python -m evaluation.labelling.verdicts SHEET.txt...    checks SHEET.answers, and stores it beside the sheet's items
"""

import json
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from emplot.model.causal import Event
from evaluation.datasets.verdicts import digest

BEFORE, AFTER = 500, 150  # Characters around an event.
VERDICTS = {"event": ("sound", "unclear", "untrue", "broken"), "link": ("yes", "no")}

Item = dict[str, Any]


def items_of(work: str, text: str, events: Sequence[Event], links: Sequence[tuple[int, int]]) -> tuple[str, list[Item]]:
    """A work's part of a sheet, and what it asks about. `links` hold indices in `events`."""
    lines, items = [f"# {work}\n"], []
    for index, event in enumerate(events):
        passage = f"{text[max(0, event.start - BEFORE) : event.start]}[[{text[event.start : event.end]}]]"
        lines.append(
            f"e{index + 1} {event.text}\n    {' '.join((passage + text[event.end : event.end + AFTER]).split())}"
        )
        items.append(
            {"work": work, "key": f"e{index + 1}", "event": [event.start, event.end], "wording": digest(event.text)}
        )
        for cause, effect in (link for link in links if max(link) == index):
            lines.append(key := f"e{cause + 1}>e{effect + 1}")
            spans = [[events[x].start, events[x].end] for x in (cause, effect)]
            items.append({"work": work, "key": key, "link": spans})
    return "\n".join(lines) + "\n\n", items


def write_sheet(path: Path, parts: Sequence[tuple[str, list[Item]]]) -> None:
    path.write_text("".join(text for text, _ in parts), encoding="utf-8")
    path.with_suffix(".items").write_text(json.dumps([item for _, own in parts for item in own]))


def answered(path: Path) -> list[Item]:
    """The sheet's items with their verdicts. The answers repeat the sheet's `#` lines."""
    answers, work = {}, ""
    for line in path.with_suffix(".answers").read_text(encoding="utf-8").splitlines():
        work = line[1:].strip() if line.startswith("#") else work
        answers |= {(work, key): verdict for key, verdict in re.findall(r"(e\d+(?:>e\d+)?) ([a-z]+)", line)}
    items = json.loads(path.with_suffix(".items").read_text())
    for item in items:
        item["verdict"] = answers.get((item["work"], key := item.pop("key")))
        if item["verdict"] not in VERDICTS["link" if "link" in item else "event"]:
            raise SystemExit(f"{path}: {key} of {item['work']} has no verdict.")
    return items


if __name__ == "__main__":
    for sheet in map(Path, sys.argv[1:]):
        rows = [json.dumps(item, separators=(",", ":")) + "\n" for item in answered(sheet)]
        sheet.with_suffix(".jsonl").write_text("".join(rows), encoding="utf-8")
        print(f"{sheet}: {len(rows)} verdicts")
