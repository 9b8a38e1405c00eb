"""What the bonds and each pass add to the links between the reference events."""

from emplot.causality.bonds import bonded
from evaluation.datasets.files import Record, json_lines
from evaluation.measures.bench import Bench
from evaluation.measures.links import link_f1, reference_graphs


def links_of(graph: Record, steps: set[str], pruned_by: set[str]) -> set[tuple[int, int]]:
    """The links that these passes proposed, with those that were later taken out for these reasons."""
    place = {event["id"]: i for i, event in enumerate(graph["events"])}
    links = graph["links"] + [x for x in graph["pruned"] if x["pruned_by"] in pruned_by]
    return {(place[x["cause"]], place[x["effect"]]) for x in links if x["step"] in steps}


def measure(bench: Bench) -> dict[str, float]:
    """F1 of the links after each pass, and of all passes with `--bonds`; the share of true links the bonds allow."""
    pairs = reference_graphs(bench)
    strict = bench.work / "stories-graphs-bonds.jsonl"
    if not strict.exists():
        bench.call("causal", bench.work / "stories-events.jsonl", "-o", strict, "--bonds")
    enforced = {graph["id"]: graph for graph in json_lines(strict)}
    stages = {
        "proposed": ({"propose"}, {"counterfactual", "cycle"}),
        "pruned": ({"propose"}, {"cycle"}),
        "asked why": ({"propose", "why"}, {"cycle"}),
        "without cycles": ({"propose", "why"}, set()),
    }
    found = {name: [(gold, links_of(graph, *stage)) for gold, graph in pairs] for name, stage in stages.items()}
    found["all with bonds"] = [(g, links_of(enforced[x["id"]], {"propose", "why"}, set())) for g, x in pairs]
    figures = {}
    for name, links in found.items():
        figures[name], figures[f"{name} distant"] = link_f1(links)
    for name, side in (("labelled", 0), ("predicted", 1)):
        allowed = [
            bonded(pair[side]["events"][a]["stac"], pair[side]["events"][b]["stac"])
            for pair in pairs
            for a, b in pair[0]["edges"]
        ]
        figures[f"true links bonded, {name} classes"] = sum(allowed) / len(allowed)
    return figures
