"""English horror against romance, by each representation."""

import csv
import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from emplot.comparison.experiments import distance_margin
from emplot.comparison.significance import auc
from evaluation.datasets.files import Record, read
from evaluation.measures.bench import Bench

REPRESENTATIONS = ("tfidf", "global", "series", "series+topics", "graph", "plot")


def shelf(bench: Bench, lang: str, genres: Sequence[str] = ("horror", "romance")) -> tuple[Path, Path, list[Record]]:
    """The folder of the analysed novels of these genres, a meta.csv for it, and the rows of b0, b1 and so on."""
    source = bench.data / f"novels-{lang}"
    rows = [row for row in csv.DictReader(read(source / "meta.csv").splitlines()) if row["genre"] in genres]
    job = source.name if "horror" in genres else f"{source.name}-{genres[0]}"
    bench.analyze(job, [read(source / row["file"]) for row in rows], lang)
    meta = bench.work / f"{job}.csv"
    meta.write_text("file,genre\n" + "".join(f"b{i}.txt,{row['genre']}\n" for i, row in enumerate(rows)))
    return bench.work / job, meta, rows


def measure(bench: Bench) -> dict[str, float]:
    """AUC of a book's mean distance to the romances less that to the horror novels; and, by `plot`, the share of
    books closer to their genre than their shuffled copies."""
    folder, meta, rows = shelf(bench, "en")
    figures = {}
    for by in REPRESENTATIONS:
        _, *table = csv.reader(bench.call("compare", folder, "--by", by).splitlines())
        is_horror = np.array([rows[int(name[1:])]["genre"] == "horror" for name, *_ in table])
        distances = np.array([cells for _, *cells in table], dtype=float)
        lean = distance_margin(distances, np.flatnonzero(is_horror), np.flatnonzero(~is_horror))
        figures[by] = auc(lean[is_horror], lean[~is_horror])
    shuffle = json.loads(bench.call("evaluate", "shuffle", folder, "--meta", meta, "--json"))
    return figures | {"shuffle": shuffle["closer_than_altered"]}
