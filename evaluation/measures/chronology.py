"""Flashbacks and story order: against people's labels of German stories, and in novels that nothing was trained on."""

import os
from collections.abc import Iterator, Sequence
from itertools import combinations
from statistics import fmean

from emplot.model.text import Span
from emplot.narrative.story import Story
from emplot.world.chronology import with_flashbacks
from emplot.world.chronology.timeline import story_times
from evaluation.datasets import books
from evaluation.datasets.files import Record
from evaluation.datasets.flashbacks import labelled_passages
from evaluation.datasets.matching import match_events
from evaluation.datasets.plots import labelled_novels
from evaluation.datasets.texts import analyse_story
from evaluation.measures.bench import Bench, f1, set_f1, word_starts, words_in
from evaluation.measures.novel import EVENTS

Verdict = tuple[bool, bool]  # Ours, and the label.


def measure(bench: Bench) -> dict[str, float]:
    """`given` is the order of the labelled events, each at its best sentence, and `found` that of emplot's own."""
    os.environ["EMPLOT_DATA"] = str(bench.data)
    golds, passages = {gold["id"]: gold for gold in labelled_novels("test")}, labelled_passages()
    sentences, given, found = [], [], []
    for book in books.novels("test"):
        story = with_flashbacks(analyse_story(book.content, book.language))
        sentences += _sentences(story, passages[book.name])
        if book.name in golds:
            told = sorted((event["spans"][0], event["order"]) for event in golds[book.name]["events"])
            times = story_times(story, [Span(*span) for span, _ in told])
            given += _pairs([(time, order) for time, (_, order) in zip(times, told, strict=True)])
    for lang in ("en", "de"):
        own = [gold for gold in golds.values() if gold["lang"] == lang]
        plots = bench.analyze(f"novel-{lang}", [gold["text"] for gold in own], lang, "--events", EVENTS)
        for gold, plot in zip(own, plots, strict=True):
            matched = sorted(match_events(gold["events"], plot["events"]).items())
            found += _pairs([(plot["events"][ours]["order"], gold["events"][true]["order"]) for ours, true in matched])
    hits, marked, earlier = (sum(map(count, sentences)) for count in (all, lambda x: x[0], lambda x: x[1]))
    return {
        "stories": fmean(_word_f1(gold, plot) for gold, plot in bench.annotated("flashbacks-de", "de")),
        "sentences": len(sentences),
        "precision": hits / marked,
        "recall": hits / earlier,
        "f1": f1(hits, marked, earlier),
        **_order_figures("given", given),
        **_order_figures("found", found),
    }


def _word_f1(gold: Record, plot: Record) -> float:
    starts = word_starts(gold["text"])
    found, true = ({i for x in spans for i in words_in(starts, x)} for spans in (plot["flashbacks"], gold["earlier"]))
    return set_f1(found, true)


def _sentences(story: Story, labelled: Sequence[Record]) -> Iterator[Verdict]:
    """A sentence counts as marked if most of it is."""
    for x in (sentence for sentence in labelled if not sentence["mixed"]):
        marked = sum(max(0, min(x["end"], span.end) - max(x["start"], span.start)) for span in story.flashbacks)
        yield 2 * marked > x["end"] - x["start"], bool(x["earlier"])


def _pairs(times: Sequence[tuple[float, float]]) -> list[Verdict]:
    """For each two events in the order told, whether the second happens first."""
    return [(second[0] < first[0], second[1] < first[1]) for first, second in combinations(times, 2)]


def _order_figures(name: str, pairs: Sequence[Verdict]) -> dict[str, float]:
    """The mean of two shares of pairs that are ranked rightly: those told in story order, and those told against it."""
    kept, turned = [not ours for ours, true in pairs if not true], [ours for ours, true in pairs if true]
    return {
        f"{name} order": (fmean(kept) + fmean(turned)) / 2,
        f"{name} told in order": fmean(kept),
        f"{name} told out of order": fmean(turned),
        f"{name} pairs": len(pairs),
        f"{name} pairs out of order": len(turned),
    }
