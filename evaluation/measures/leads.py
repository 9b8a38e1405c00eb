"""Whether the cast's order shows who leads a third-person novel."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import mean

from evaluation.datasets.files import Record
from evaluation.measures.bench import Bench
from evaluation.measures.cast import identify, plain

PLACES = {"protagonist": 1, "love_interest": 3}


def measure(bench: Bench) -> dict[str, float]:
    """How often the protagonist is the first character, and a romance's love interest among the first three."""
    hits = defaultdict(list)
    for lang in ("en", "de"):
        for row, plot in bench.novels(lang):
            for role, found in leads_found(row, plot):
                hits[f"{lang} {role.replace('_', ' ')}"].append(found)
    return {name: mean(values) for name, values in hits.items()}


def leads_found(row: Record, plot: Record) -> Iterator[tuple[str, bool]]:
    for role, places in PLACES.items():
        if row["narration"] == "third" and row[role] and (role == "protagonist" or row["genre"] == "romance"):
            known = {plain(name): role for name in [row[role], *row[f"{role}_aliases"].split("|")] if name}
            yield role, any(identify(character, known) for character in plot["characters"][:places])
