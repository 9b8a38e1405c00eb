"""The events and links that emplot finds in raw text, against the model-labelled graphs of stories and novels."""

from collections import defaultdict
from collections.abc import Iterable

from evaluation.datasets.matching import match_events
from evaluation.datasets.reference_graphs import story_graphs
from evaluation.measures.floors import with_floors
from evaluation.measures.links import claimed_links
from evaluation.measures.metrics import Score, Scores, Table, f1, share, table
from evaluation.measures.novels import EVENTS, dev_graphs, untuned_graphs
from evaluation.measures.runner import Pair, Runner

STORY_EVENTS = 25


def measure(runner: Runner) -> Table:
    stories = runner.analyze("story", story_graphs(), events=STORY_EVENTS)
    rows = table("stories", emplot=story_scores(stories), floor=story_scores(with_floors(stories, STORY_EVENTS)))
    for split, novels in (("test", untuned_graphs(runner)), ("dev", dev_graphs(runner))):
        rows |= table(split, emplot=novel_scores(novels), floor=novel_scores(with_floors(novels, EVENTS)))
    return rows


def story_scores(stories: Iterable[Pair]) -> Scores:
    """The share of the key events that are found, and F1 of the links. A link to any other event is wrong."""
    key_events = []
    hits = predicted = labelled = 0
    for gold, plot in stories:
        matched, links = match_events(gold["events"], plot["events"]), claimed_links(plot)
        key_events += [index in matched.values() for index in range(len(gold["events"]))]
        hits += sum([matched.get(cause), matched.get(effect)] in gold["edges"] for cause, effect in links)
        predicted += len(links)
        labelled += len(gold["edges"])
    return {"key events": share(key_events), "links": Score(f1(hits, predicted, labelled), labelled)}


def novel_scores(novels: Iterable[Pair]) -> Scores:
    """The shares of key events, turning points and causes that are found, and of our turning points that are key.

    A cause is found if its two events are, and one link or a path of two leads from the one to the other.
    """
    hits = defaultdict(list)
    for gold, plot in novels:
        matched, links = match_events(gold["events"], plot["events"]), claimed_links(plot)
        found = set(matched.values())
        hits["key events"] += [index in found for index in range(len(gold["events"]))]
        hits["turning points"] += [index in found for index, x in enumerate(gold["events"]) if x["turning"]]
        hits["own turning points"] += [index in matched for index, x in enumerate(plot["events"]) if x["turning"]]
        paths = links | {(first, last) for first, middle in links for other, last in links if middle == other}
        joined = {(matched.get(cause), matched.get(effect)) for cause, effect in paths}
        hits["causes"] += [(cause, effect) in joined for cause, effect in gold["edges"]]
    return {name: share(own) for name, own in hits.items()}
