"""STAC and the Expert Index of the reference events."""

from collections import Counter
from statistics import mean

from evaluation.measures.bench import Bench, f1
from evaluation.measures.links import reference_graphs


def macro_f1(pairs: list[tuple[str, str]]) -> float:
    """Mean F1 over the gold labels, from (gold, predicted) pairs."""
    gold, predicted = Counter(g for g, _ in pairs), Counter(p for _, p in pairs)
    hits = Counter(g for g, p in pairs if g == p)
    return mean(f1(hits[label], predicted[label], gold[label]) for label in gold)


def measure(bench: Bench) -> dict[str, float]:
    """Macro F1 of STAC, and the mean macro F1 of the index, less genericity, which is constant there."""
    pairs = [x for gold, graph in reference_graphs(bench) for x in zip(gold["events"], graph["events"], strict=True)]
    features = [name for name in pairs[0][0]["index"] if name != "genericity"]
    return {
        "stac": macro_f1([(g["stac"], p["stac"]) for g, p in pairs]),
        "index": mean(macro_f1([(g["index"][name], p["index"][name]) for g, p in pairs]) for name in features),
    }
