"""Whether the order of the cast shows who leads a third-person novel."""

from collections import defaultdict
from collections.abc import Iterable

from evaluation.measures.cast import identify, normalise
from evaluation.measures.floors import with_floors
from evaluation.measures.metrics import Scores, Table, share, table
from evaluation.measures.runner import Pair, Runner
from evaluation.measures.shelves import SHELVES

RANKS = {"protagonist": 1, "love_interest": 3}  # Among how many first characters each must be.


def measure(runner: Runner) -> Table:
    novels = [novel for name in ("english", "german") for novel in SHELVES[name].novels()]
    books = runner.analyze("leads", [novel for novel in novels if novel["narration"] == "third"], causal=False)
    return table(emplot=lead_scores(books), floor=lead_scores(with_floors(books)))


def lead_scores(books: Iterable[Pair]) -> Scores:
    """How often the protagonist is the first character, and a romance's love interest among the first three."""
    hits = defaultdict(list)
    for novel, plot in books:
        for role, rank in RANKS.items():
            if novel[role] and (role == "protagonist" or novel["genre"] == "romance"):
                names = {normalise(name): role for name in [novel[role], *novel[f"{role}_aliases"].split("|")] if name}
                hits[role].append(any(identify(character, names) for character in plot["characters"][:rank]))
    return {role: share(own) for role, own in hits.items()}
