"""Whom names and pronouns refer to, against LitBank's annotators."""

from collections import Counter
from collections.abc import Iterable
from statistics import harmonic_mean, mean

from evaluation.datasets.files import Record
from evaluation.datasets.matching import overlap
from evaluation.measures.bench import Bench

PLURALS = frozenset({"we", "us", "our", "ours", "ourselves", "they", "them", "their", "theirs", "themselves", "'em"})


def measure(bench: Bench) -> dict[str, float]:
    return {"b3": b_cubed(bench.annotated("litbank", "en"))}


def b_cubed(books: Iterable[tuple[Record, Record]]) -> float:
    """B-cubed F1 over the names and singular pronouns of people. A mention that emplot lacks stands alone."""
    precision, recall = [], []
    for gold, plot in books:
        pairs = [
            (mention["entity"], _character_at(mention, plot) or place)
            for place, mention in enumerate(gold["mentions"])
            if mention["type"] == "PER"
            and mention["kind"] != "NOM"
            and gold["text"][mention["start"] : mention["end"]].lower() not in PLURALS
        ]
        both, true, found = Counter(pairs), Counter(x for x, _ in pairs), Counter(x for _, x in pairs)
        precision += [both[pair] / found[pair[1]] for pair in pairs]
        recall += [both[pair] / true[pair[0]] for pair in pairs]
    return harmonic_mean([mean(precision), mean(recall)])


def _character_at(span: Record, plot: Record) -> str | None:
    touching = (mention for mention in plot["mentions"] if overlap(mention, span))
    best = min(touching, key=lambda x: abs(x["start"] - span["start"]) + abs(x["end"] - span["end"]), default=None)
    return best["character"] if best else None
