"""Flashbacks and story order: in model-labelled novels, and against people's labels of German stories."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from emplot.model.text import Span
from emplot.world.chronology import with_flashbacks
from emplot.world.chronology.timeline import estimate_story_times
from evaluation.datasets.files import Record
from evaluation.datasets.flashbacks import labelled_passages
from evaluation.datasets.matching import match_events, overlap
from evaluation.datasets.texts import analyse_story
from evaluation.measures.floors import with_floors
from evaluation.measures.metrics import Score, Scores, Table, set_f1, share, table, word_starts, words_in
from evaluation.measures.novels import LabelledPlot, dev_graphs, untuned_graphs, untuned_novels
from evaluation.measures.runner import Pair, Runner

Times = Sequence[tuple[float, float]]  # For a book's events in the order told, the predicted and the labelled time.


def measure(runner: Runner) -> Table:
    novels, graphs, dev = untuned_novels(runner), untuned_graphs(runner), dev_graphs(runner)
    stories = runner.analyze_set("flashbacks-de", "de")
    return (
        table("test flashback", emplot=sentence_scores(novels), floor=sentence_scores(with_floors(novels)))
        | table("dev", emplot=probe_scores(dev), floor=probe_scores(with_floors(dev)))
        | table("stories", emplot=word_scores(stories), floor=word_scores(with_floors(stories)))
        | _order_table("test labelled", [_labelled_event_times(gold) for gold, _ in graphs])
        | _order_table("test found", [found_event_times(gold, plot) for gold, plot in graphs])
        | _order_table("dev found", [found_event_times(gold, plot) for gold, plot in dev])
    )


def sentence_scores(novels: Iterable[LabelledPlot]) -> Scores:
    """Precision, recall and F1 of flashbacks over labelled sentences. A sentence is marked if most of it is."""
    passages, true, found = labelled_passages(), set(), set()
    for labels, plot in novels:
        for sentence in (x for x in passages[labels.name] if not x["mixed"]):
            marked = sum(overlap(sentence, flashback) for flashback in plot["flashbacks"])
            if 2 * marked > sentence["end"] - sentence["start"]:
                found.add((labels.name, sentence["start"]))
            if sentence["earlier"]:
                true.add((labels.name, sentence["start"]))
    return {
        "precision": share(sentence in true for sentence in found),
        "recall": share(sentence in found for sentence in true),
        "f1": set_f1(found, true),
    }


def probe_scores(novels: Iterable[Pair]) -> Scores:
    """F1 of flashbacks over the points that a reference graph labels."""
    true, found = set(), set()
    for number, (gold, plot) in enumerate(novels):
        for probe in gold["probes"]:
            if probe["earlier"]:
                true.add((number, probe["at"]))
            if any(span["start"] <= probe["at"] < span["end"] for span in plot["flashbacks"]):
                found.add((number, probe["at"]))
    return {"flashbacks": set_f1(found, true)}


def word_scores(stories: Iterable[Pair]) -> Scores:
    """The mean over the stories of the F1 of flashbacks over words."""
    values = []
    for gold, plot in stories:
        starts = word_starts(gold["text"])
        true = {word for span in gold["earlier"] for word in words_in(starts, span)}
        found = {word for span in plot["flashbacks"] for word in words_in(starts, span)}
        values.append(set_f1(found, true).value)
    return {"flashbacks": share(values)}


def found_event_times(gold: Record, plot: Record) -> Times:
    """The times of those of the plot's events that are key events."""
    matched = sorted(match_events(gold["events"], plot["events"]).items())
    return [(plot["events"][found]["order"], gold["events"][true]["order"]) for found, true in matched]


def order_scores(books: Iterable[Times]) -> Scores:
    """The share ranked rightly of the pairs of events told in story order, and of those told against it; their mean."""
    in_order, out_of_order = [], []
    for times in books:
        for (found, true), (later_found, later_true) in combinations(times, 2):
            if later_true < true:
                out_of_order.append(later_found < found)
            else:
                in_order.append(later_found >= found)
    kept, turned = share(in_order), share(out_of_order)
    mean = Score((kept.value + turned.value) / 2, kept.cases + turned.cases)
    return {"order": mean, "in order": kept, "out of order": turned}


def _order_table(prefix: str, books: Sequence[Times]) -> Table:
    as_told = [[(index, true) for index, (_, true) in enumerate(times)] for times in books]
    return table(prefix, emplot=order_scores(books), floor=order_scores(as_told))


def _labelled_event_times(gold: Record) -> Times:
    """The story time that emplot gives the best sentence of each labelled event."""
    told = sorted((event["spans"][0], event["order"]) for event in gold["events"])
    times = estimate_story_times(
        with_flashbacks(analyse_story(gold["text"], gold["lang"])), [Span(*span) for span, _ in told]
    )
    return [(time, order) for time, (_, order) in zip(times, told, strict=True)]
