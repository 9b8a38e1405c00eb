"""How a column of meta.csv colours the map: by its values, or by ranges if it holds numbers or years."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from emplot.output import palette

RANGES = 5  # As many as corpus.css has colours in its ramp.
MOST_VALUES = 6 * len(palette.CAST)  # map.js has six shapes.
NOT_GIVEN = "not given"

_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[, ]\d{3})+")
_NUMBER = re.compile(r"[-+]?\d{1,15}(?:[.,]\d+)?")
# A year as bibliographies give it: "c. 1790", "um 1790", "[1790?]", "1790s", "1794-96", "1816-05-03", "3 May 1816".
_YEAR = re.compile(r"(?<!\d)(?:1\d|20)\d\d(?!\d)")


@dataclass(frozen=True, slots=True)
class LegendEntry:
    """An entry of the legend. It has a `rank` among the values or among the ranges, or is what is left over."""

    label: str
    kind: str
    rank: int = 0


@dataclass(frozen=True, slots=True)
class Colouring:
    """The legend of a column, and each book's index in it. `note` says which cells were read as another number."""

    entries: tuple[LegendEntry, ...]
    books: tuple[int, ...]
    note: str = ""


def colouring_of(cells: Sequence[str | None]) -> Colouring:
    """Colour the books by their cells: as a scale if most are numbers, and there are more values than colours."""
    counts = Counter(cell for cell in cells if cell)
    numbers = {cell: number for cell in counts if (number := _number_in(cell)) is not None}
    if len(set(numbers.values())) > len(palette.CAST) and 2 * sum(counts[cell] for cell in numbers) > counts.total():
        entries, note = _ranges(numbers, counts), _note_on_numbers(numbers)
        rest = LegendEntry("no number", "rest")
    else:
        named = sorted(counts, key=lambda cell: (-counts[cell], cell.casefold()))[:MOST_VALUES]
        entries, note = {cell: LegendEntry(cell, "value", rank) for rank, cell in enumerate(named)}, ""
        rest = LegendEntry("other", "rest")
    own = [entries.get(cell, rest) if cell else LegendEntry(NOT_GIVEN, "none") for cell in cells]
    used = sorted(set(own), key=lambda entry: (entry.kind == "none", entry.kind == "rest", entry.rank))
    return Colouring(tuple(used), tuple(map(used.index, own)), note)


def _number_in(cell: str) -> float | None:
    if _GROUPED.fullmatch(cell):
        return float(re.sub("[, ]", "", cell))
    if _NUMBER.fullmatch(cell):
        return float(cell.replace(",", "."))
    year = _YEAR.search(cell)
    return float(year[0]) if year else None


def _ranges(numbers: dict[str, float], counts: Counter[str]) -> dict[str, LegendEntry]:
    """Each range has about as many books, so that one outlier does not crowd the others into one colour."""
    ordered = sorted(numbers[cell] for cell in counts.elements() if cell in numbers)
    starts = sorted({ordered[step * len(ordered) // RANGES] for step in range(RANGES)})
    ends = {bisect_right(starts, number) - 1: number for number in ordered}
    labels = [" to ".join(dict.fromkeys(f"{n:.15g}" for n in (start, ends[k]))) for k, start in enumerate(starts)]
    ranks = {cell: bisect_right(starts, number) - 1 for cell, number in numbers.items()}
    return {cell: LegendEntry(labels[rank], "range", rank) for cell, rank in ranks.items()}


def _note_on_numbers(numbers: dict[str, float]) -> str:
    read = [
        f"“{cell}” counts as {n:.15g}" for cell, n in numbers.items() if not re.fullmatch(r"[-+]?\d+(\.\d+)?", cell)
    ]
    return "; ".join(read[:2]) + (", and so on." if len(read) > 2 else "." if read else "")
