"""The causal graph from raw text, against the reference graphs."""

from collections import Counter

from benchmarks.accuracy.bench import Bench, Record, f1, overlap, read
from benchmarks.accuracy.links import causal_links

EVENTS = 25


def match_events(gold: list[Record], found: list[Record]) -> dict[int, int]:
    """Pair events one to one where half of the found span or more is in a sentence that tells the reference event."""
    matched: dict[int, int] = {}
    for rank in range(4):
        for i, key in enumerate(gold):
            for start, end in key["spans"][rank : rank + 1]:
                for j, event in enumerate(found):
                    inside = 0 < event["end"] - event["start"] <= 2 * overlap(event, {"start": start, "end": end})
                    if inside and j not in matched and i not in matched.values():
                        matched[j] = i
    return matched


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
