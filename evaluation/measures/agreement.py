"""How well two independent model labellings of the training stories agree."""

from collections.abc import Mapping, Sequence

from emplot.causality.judging.statistics import agreement
from evaluation.datasets import story_graphs
from evaluation.datasets.files import Record
from evaluation.datasets.story_graphs import INDEX
from evaluation.measures.metrics import Score, Scores, Table, f1, set_f1, table
from evaluation.measures.runner import Pair, Runner


def measure(runner: Runner) -> Table:
    first = {story["id"]: story for story in story_graphs.labelled()}
    pairs = [(first[story["id"]], story) for story in story_graphs.labelled(story_graphs.SECOND)]
    return table(agreement=graph_agreement(pairs) | _class_agreement(first))


def graph_agreement(stories: Sequence[Pair]) -> Scores:
    """F1 of the key events, and of the links between the events that both labellings chose."""
    shared, first_links, second_links = 0, set(), set()
    for number, (first, second) in enumerate(stories):
        same = _same_events(first["events"], second["events"])
        shared += len(same)
        first_links |= {(number, a, b) for a, b in first["edges"] if {a, b} <= set(same.values())}
        second_links |= {(number, same[a], same[b]) for a, b in second["edges"] if a in same and b in same}
    first_count, second_count = (sum(len(pair[side]["events"]) for pair in stories) for side in (0, 1))
    events = Score(f1(shared, second_count, first_count), first_count)
    return {"key events": events, "links": set_f1(second_links, first_links)}


def _same_events(first: Sequence[Record], second: Sequence[Record]) -> dict[int, int]:
    """For each event of the second list, the one of the first that shares a sentence. Best sentences count first."""
    candidates = sorted(
        (rank + other["spans"].index(span), a, b)
        for a, one in enumerate(first)
        for b, other in enumerate(second)
        for rank, span in enumerate(one["spans"])
        if span in other["spans"]
    )
    same: dict[int, int] = {}
    for _, a, b in candidates:
        if b not in same and a not in same.values():
            same[b] = a
    return same


def _class_agreement(first: Mapping[str, Record]) -> Scores:
    """Cohen's kappa for STAC, and its lowest value for a feature of the index. Genericity is constant there."""
    one, other = [], []
    for story, events in story_graphs.second_classes().items():
        one += [{"stac": event["stac"], **event["index"]} for event in first[story]["events"]]
        other += [{"stac": event["stac"], **event["index"]} for event in events]
    kappas = {name: agreement([x[name] for x in one], [x[name] for x in other])["kappa"] for name in ("stac", *INDEX)}
    lowest = min(kappas[name] for name in INDEX if name != "genericity")
    return {"stac": Score(kappas["stac"], len(one)), "index": Score(lowest, len(one))}
