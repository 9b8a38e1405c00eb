"""The three experiments of `emplot evaluate`, and the check of the topics, on each shelf."""

import csv
import json
from collections import defaultdict
from pathlib import Path

from evaluation.datasets.files import Record
from evaluation.measures.metrics import Table
from evaluation.measures.runner import Runner
from evaluation.measures.shelves import SHELVES

SEEING_ORDER = ("plot", "series", "series+topics")


def measure(runner: Runner) -> Table:
    """One column for each shelf. A row is named by its experiment, its representation and any cut."""
    rows: Table = defaultdict(dict)
    for name, shelf in SHELVES.items():
        folder, novels = shelf.analyze(runner)
        meta = _write_meta(runner.work / f"{name}.csv", novels)
        rows["topics"][name] = json.loads(runner.call("topics", folder, "--json"))["accuracy"]
        evaluated = json.loads(runner.call("evaluate", "genre", folder, "--meta", meta, "--variants", "--json"))
        results = evaluated["variants"] + [
            json.loads(runner.call("evaluate", experiment, folder, "--meta", meta, "--by", by, "--json"))
            for experiment in ("shuffle", "reorder")
            for by in SEEING_ORDER
        ]
        for result in results:
            for row, value in figures_of(result).items():
                rows[row][name] = value
    return dict(rows)


def figures_of(result: Record) -> dict[str, float]:
    """The score of one variant. For whole books by `plot` also the low end of its interval, and the confounds."""
    row = " ".join(filter(None, [result["experiment"], result["by"], result["keep"]]))
    figures = {row: result["auc" if result["experiment"] == "genre" else "closer_than_altered"]}
    if result["by"] == "plot" and not result["keep"]:
        figures[f"{row} low"] = result["interval"][0]
        figures |= {f"confound {x['trait']}": x["auc"] for x in result["confounds"] if x["auc"] is not None}
    return {name: float(value) for name, value in figures.items()}


def _write_meta(path: Path, novels: dict[str, Record]) -> Path:
    columns = ("genre", "author", "narration")
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = [[f"{name}.txt", *(novel[column] for column in columns)] for name, novel in novels.items()]
        csv.writer(file).writerows([["file", *columns], *rows])
    return path
