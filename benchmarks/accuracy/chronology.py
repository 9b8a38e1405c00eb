"""Flashbacks and story order: against people's labels of German stories, and in novels that nothing was tuned on."""

import os
from collections.abc import Iterator, Sequence
from itertools import combinations
from statistics import fmean

from benchmarks.accuracy.bench import Bench, Record, set_f1, word_starts, words_in
from benchmarks.accuracy.novel import EVENTS
from benchmarks.accuracy.story import match_events
from training.causality.stories import labelled_novels
from training.flashbacks.labels import labelled_passages


def measure(bench: Bench) -> dict[str, float]:
    os.environ["EMPLOT_DATA"] = str(bench.data)
    novels = []
    for lang in ("en", "de"):
        golds = [gold for gold in labelled_novels("test") if gold["lang"] == lang]
        plots = bench.analyze(f"novel-{lang}", [gold["text"] for gold in golds], lang, "--events", EVENTS)
        novels += zip(golds, plots, strict=True)
    stories = [_word_f1(gold, plot) for gold, plot in bench.annotated("flashbacks-de", "de")]
    return {"stories": fmean(stories)} | _sentence_figures(novels) | _order_figures(novels)


def _word_f1(gold: Record, plot: Record) -> float:
    starts = word_starts(gold["text"])
    found, true = ({i for x in spans for i in words_in(starts, x)} for spans in (plot["flashbacks"], gold["earlier"]))
    return set_f1(found, true)


def _sentence_figures(novels: Sequence[tuple[Record, Record]]) -> dict[str, float]:
    """Over random sentences. One counts as found if most of it is marked."""
    passages, true, found = labelled_passages(), set(), set()
    for gold, plot in novels:
        for x in (passage for passage in passages[gold["id"]] if not passage["mixed"]):
            marked = sum(max(0, min(x["end"], y["end"]) - max(x["start"], y["start"])) for y in plot["flashbacks"])
            true |= {(gold["id"], x["start"])} if x["earlier"] else set()
            found |= {(gold["id"], x["start"])} if 2 * marked > x["end"] - x["start"] else set()
    hits = len(true & found)
    return {"precision": hits / len(found), "recall": hits / len(true), "f1": set_f1(found, true), "earlier": len(true)}


def _order_figures(novels: Sequence[tuple[Record, Record]]) -> dict[str, float]:
    """Over pairs of found key events: how many are ranked rightly, of those told in story order and against it."""
    pairs = [pair for gold, plot in novels for pair in _pairs(gold, plot)]
    kept = [ours for ours, true in pairs if true]
    turned = [not ours for ours, true in pairs if not true]
    return {
        "order": (fmean(kept) + fmean(turned)) / 2,
        "told in order": fmean(kept),
        "told out of order": fmean(turned),
        "rightly reversed": fmean(not true for ours, true in pairs if not ours),
        "pairs": len(pairs),
        "pairs out of order": len(turned),
    }


def _pairs(gold: Record, plot: Record) -> Iterator[tuple[bool, bool]]:
    """For two events in the order told, whether the first happens first: by our ranks, and by the labels."""
    matched = sorted(match_events(gold["events"], plot["events"]).items())
    ranks = [(plot["events"][ours]["order"], gold["events"][true]["order"]) for ours, true in matched]
    return ((a[0] < b[0], a[1] < b[1]) for a, b in combinations(ranks, 2))
