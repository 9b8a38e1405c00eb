"""The three experiments in every variant, and the check of the topics, on three shelves of novels."""

import json

from evaluation.measures.bench import Bench
from evaluation.measures.genre import shelf

SHELVES = {
    "en": ("en", ("horror", "romance")),
    "en detective": ("en", ("detective", "adventure")),
    "de": ("de", ("horror", "romance")),
}


def measure(bench: Bench) -> dict[str, float]:
    """Each whole outcome, with its gap, effect size and p-value, is left in the work folder as JSON."""
    figures = {}
    for name, (lang, genres) in SHELVES.items():
        folder, meta, _ = shelf(bench, lang, genres)
        figures[f"{name} topics"] = json.loads(bench.call("topics", folder, "--json"))["accuracy"]
        for experiment in ("genre", "shuffle", "reorder"):
            printed = bench.call("evaluate", experiment, folder, "--meta", meta, "--variants", "--json")
            (bench.work / f"{name} {experiment}.json").write_text(printed, encoding="utf-8")
            for outcome in json.loads(printed)["variants"]:
                label = " ".join(filter(None, [name, experiment, outcome["by"], outcome["keep"]]))
                figures[label] = outcome["auc" if experiment == "genre" else "closer_than_altered"]
    return figures
