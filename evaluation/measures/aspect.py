"""Three features of the Expert Index against people's labels."""

from evaluation.measures.bench import Bench
from evaluation.measures.stac import macro_f1


def measure(bench: Bench) -> dict[str, float]:
    """Macro F1 on the fiction clauses of SitEnt, which has no `mental`: that counts as `stative`."""
    gold = [x for x in bench.records("sitent") if x["genre"] in ("fiction", "ficlets") and x["eventivity"]]
    graphs = bench.causal("sitent", [("en", [x["text"] for x in gold[i : i + 10]]) for i in range(0, len(gold), 10)])
    pairs = list(zip(gold, (event["index"] for graph in graphs for event in graph["events"]), strict=True))
    return {
        name: macro_f1([(g[name], p[name].replace("mental", "stative")) for g, p in pairs if g[name]])
        for name in ("genericity", "eventivity", "boundedness")
    }
