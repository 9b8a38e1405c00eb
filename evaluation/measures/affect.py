"""Valence and arousal, against people's ratings of words."""

from statistics import correlation

from emplot.model.text import LANGUAGE_NAMES
from evaluation.datasets import files
from evaluation.measures.metrics import Score, Table, table
from evaluation.measures.runner import Runner


def measure(runner: Runner) -> Table:
    """Pearson's r, on a list that was not trained on."""
    scores = {}
    for language in LANGUAGE_NAMES:
        gold = files.table(f"affect/dev-{language}.tsv.gz")
        words = runner.work / f"words-{language}.txt"
        words.write_text("".join(row["word"] + "\n" for row in gold), encoding="utf-8")
        rated = [line.split("\t") for line in runner.call("affect", words, "--lang", language).splitlines()]
        for column, scale in enumerate(("valence", "arousal"), start=1):
            true, found = [float(row[scale]) for row in gold], [float(row[column]) for row in rated]
            scores[f"{language} {scale}"] = Score(correlation(true, found), len(gold))
    return table(emplot=scores)
