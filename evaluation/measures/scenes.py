"""Scene boundaries against those that people drew."""

from bisect import bisect_left
from collections.abc import Sequence

from evaluation.measures.bench import Bench, f1, word_starts

TOLERANCE = 50  # Words.


def measure(bench: Bench) -> dict[str, float]:
    """F1 of scene boundaries, matched one to one within 50 words, over all the books of a language."""
    figures = {}
    for lang in ("de", "en"):
        hits = predicted = wanted = 0
        for gold, plot in bench.annotated(f"scenes-{lang}", lang):
            starts = word_starts(gold["text"])
            true, found = ([bisect_left(starts, scene["start"]) for scene in x["scenes"][1:]] for x in (gold, plot))
            hits, predicted, wanted = hits + matches(true, found), predicted + len(found), wanted + len(true)
        figures[lang] = f1(hits, predicted, wanted)
    return figures


def matches(true: Sequence[int], found: Sequence[int]) -> int:
    """How many true boundaries have a found one of their own nearby. Both are word numbers, in order."""
    free = list(found)
    for boundary in true:
        if near := [x for x in free if abs(x - boundary) <= TOLERANCE]:
            free.remove(near[0])
    return len(found) - len(free)
