"""The causal graph of whole novels, against the model-labelled plots of books that nothing was tuned on."""

import os
from collections import defaultdict
from statistics import fmean

from evaluation.datasets.matching import match_events
from evaluation.datasets.plots import labelled_novels
from evaluation.measures.bench import Bench

EVENTS = 60


def measure(bench: Bench) -> dict[str, float]:
    """The shares of key events and turning points that are found, and of our turning points that are key events."""
    os.environ["EMPLOT_DATA"] = str(bench.data)
    hits = defaultdict(list)
    for lang in ("en", "de"):
        golds = [gold for gold in labelled_novels("test") if gold["lang"] == lang]
        plots = bench.analyze(f"novel-{lang}", [gold["text"] for gold in golds], lang, "--events", EVENTS)
        for gold, plot in zip(golds, plots, strict=True):
            matched = match_events(gold["events"], plot["events"])
            hits["key events"] += [i in matched.values() for i in range(len(gold["events"]))]
            hits["turning points"] += [i in matched.values() for i, x in enumerate(gold["events"]) if x["turning"]]
            hits["first screen"] += [j in matched for j, x in enumerate(plot["events"]) if x["turning"]]
    return {name: fmean(own) for name, own in hits.items()}
