"""Causal links between events that are given."""

from evaluation.datasets.files import Record
from evaluation.measures.bench import Bench, set_f1


def causal_links(graph: Record) -> set[tuple[int, int]]:
    place = {event["id"]: i for i, event in enumerate(graph["events"])}
    return {(place[x["cause"]], place[x["effect"]]) for x in graph["links"] if x["kind"] != "sequence"}


def reference_graphs(bench: Bench) -> list[tuple[Record, Record]]:
    """Each reference graph, with emplot's graph over the same events."""
    gold = bench.records("story-graphs")
    found = bench.causal("stories", [(x["lang"], [event["text"] for event in x["events"]]) for x in gold])
    return list(zip(gold, found, strict=True))


def link_f1(pairs: list[tuple[Record, set[tuple[int, int]]]]) -> tuple[float, float]:
    """F1 over the judged pairs of all stories, and over those that are not neighbours."""
    true = {(i, a, b) for i, (gold, _) in enumerate(pairs) for a, b in gold["edges"]}
    found = {(i, *x) for i, (gold, links) in enumerate(pairs) for x in links if [*x] in gold.get("judged", [[*x]])}
    return set_f1(found, true), set_f1(*({x for x in edges if abs(x[1] - x[2]) > 1} for edges in (found, true)))


def measure(bench: Bench) -> dict[str, float]:
    sets, figures = {"stories": reference_graphs(bench)}, {}
    for name, folder in (("copes", "copes"), ("cyoa", "cyoa-paths")):
        gold = bench.records(folder)
        sets[name] = list(zip(gold, bench.causal(name, [("en", x["events"]) for x in gold]), strict=True))
    for name, pairs in sets.items():
        figures[name], figures[f"{name} distant"] = link_f1([(gold, causal_links(graph)) for gold, graph in pairs])
    return figures
