"""Valence and arousal against people's ratings."""

import csv
import statistics

from evaluation.datasets.files import read
from evaluation.measures.bench import Bench


def measure(bench: Bench) -> dict[str, float]:
    """Pearson's r with people's ratings of words, from a list that was not trained on."""
    figures = {}
    for lang in ("en", "de"):
        table = read(bench.data / "affect" / f"{bench.split}-{lang}.tsv.gz")
        gold = list(csv.DictReader(table.splitlines(), delimiter="\t"))
        words = bench.work / f"words-{lang}.txt"
        words.write_text("".join(row["word"] + "\n" for row in gold), encoding="utf-8")
        rated = [line.split("\t") for line in bench.call("affect", words, "--lang", lang).splitlines()]
        for column, scale in enumerate(("valence", "arousal"), start=1):
            true, found = [float(row[scale]) for row in gold], [float(row[column]) for row in rated]
            figures[f"{lang} {scale}"] = statistics.correlation(true, found)
    return figures
