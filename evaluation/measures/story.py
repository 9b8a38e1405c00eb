"""The causal graph from raw text, against the reference graphs."""

from collections import Counter

from evaluation.datasets.files import read
from evaluation.datasets.matching import match_events
from evaluation.measures.bench import Bench, f1
from evaluation.measures.links import causal_links

EVENTS = 25


def measure(bench: Bench) -> dict[str, float]:
    """With 25 events a story: the share of reference events found, and F1 of all causal links."""
    counts: Counter[str] = Counter()
    for lang in ("en", "de"):
        golds = [x for x in bench.records("story-graphs") if x["lang"] == lang]
        plots = bench.analyze(f"story-{lang}", [read(bench.data / x["file"]) for x in golds], lang, "--events", EVENTS)
        for gold, plot in zip(golds, plots, strict=True):
            matched, found = match_events(gold["events"], plot["events"]), causal_links(plot)
            counts.update(matched=len(matched), events=len(gold["events"]), found=len(found), true=len(gold["edges"]))
            counts.update(right=sum([matched.get(a), matched.get(b)] in gold["edges"] for a, b in found))
    links = f1(counts["right"], counts["found"], counts["true"])
    return {"key events": counts["matched"] / counts["events"], "links": links}
