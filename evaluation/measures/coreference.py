"""Whom names and pronouns refer to, against LitBank's annotators."""

from collections import Counter
from collections.abc import Iterable
from statistics import fmean, harmonic_mean

from evaluation.datasets.files import Record
from evaluation.datasets.matching import overlap
from evaluation.measures.floors import with_floors
from evaluation.measures.metrics import Score, Table, table, words_of
from evaluation.measures.runner import Pair, Runner

PLURALS = frozenset({"we", "us", "our", "ours", "ourselves", "they", "them", "their", "theirs", "themselves", "'em"})


def measure(runner: Runner) -> Table:
    books = runner.analyze_set("litbank", "en")
    return table(emplot={"b3": b_cubed(books)}, floor={"b3": b_cubed(with_floors(books))})


def b_cubed(books: Iterable[Pair]) -> Score:
    """B-cubed F1 (Bagga and Baldwin) over the names and singular pronouns of people.

    A labelled mention that the plot lacks is a character of its own.
    """
    precision, recall = [], []
    for gold, plot in books:
        mentions = [
            mention
            for mention in gold["mentions"]
            if mention["type"] == "PER"
            and mention["kind"] != "NOM"
            and words_of(gold["text"], mention).lower() not in PLURALS
        ]
        pairs = [(mention["entity"], _character_at(mention, plot) or index) for index, mention in enumerate(mentions)]
        both, true, found = Counter(pairs), Counter(x for x, _ in pairs), Counter(x for _, x in pairs)
        precision += [both[entity, character] / found[character] for entity, character in pairs]
        recall += [both[entity, character] / true[entity] for entity, character in pairs]
    return Score(harmonic_mean([fmean(precision), fmean(recall)]), len(recall))


def _character_at(span: Record, plot: Record) -> str | None:
    touching = (mention for mention in plot["mentions"] if overlap(mention, span))
    best = min(touching, key=lambda x: abs(x["start"] - span["start"]) + abs(x["end"] - span["end"]), default=None)
    return best["character"] if best else None
