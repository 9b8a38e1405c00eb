"""Scene boundaries, against those that people drew."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

from emplot.model.text import LANGUAGE_NAMES
from evaluation.measures.floors import with_floors
from evaluation.measures.metrics import Score, Table, f1, table, word_starts
from evaluation.measures.runner import Pair, Runner

TOLERANCE = 50  # Words.


def measure(runner: Runner) -> Table:
    sets = {language: runner.analyze_set(f"scenes-{language}", language) for language in LANGUAGE_NAMES}
    return table(
        emplot={language: boundary_f1(books) for language, books in sets.items()},
        floor={language: boundary_f1(with_floors(books)) for language, books in sets.items()},
    )


def boundary_f1(books: Iterable[Pair]) -> Score:
    """F1 of the boundaries of all the books, which are matched one to one within the tolerance."""
    hits = predicted = labelled = 0
    for gold, plot in books:
        starts = word_starts(gold["text"])
        true, found = ([bisect_left(starts, scene["start"]) for scene in x["scenes"][1:]] for x in (gold, plot))
        hits += count_matches(true, found)
        predicted += len(found)
        labelled += len(true)
    return Score(f1(hits, predicted, labelled), labelled)


def count_matches(true: Sequence[int], found: Sequence[int]) -> int:
    """How many true boundaries have a found one of their own nearby. Both are indices of words, in order."""
    free = list(found)
    for boundary in true:
        if near := [index for index in free if abs(index - boundary) <= TOLERANCE]:
            free.remove(near[0])
    return len(found) - len(free)
