"""The names of a table's columns, as people write and mistype them."""

import logging
import re
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path

ColumnNames = Mapping[str, Sequence[str]]
"""Each column that emplot uses, with its other names in lower-case letters."""

SHORTEST_MISTYPED = 5  # Letters. One slip away from "file" or "lang" lie "film" and "land".
LEAST_SIMILARITY = 0.75  # By difflib. "narater" has that much of "narrator", and "gender" less of "genre".
_NOT_TYPOS = frozenset({"actor", "date", "daten", "narration", "subtitle", "untertitel", "subgenre", "stars"})

_log = logging.getLogger(__name__)


def normalize_header(header: Sequence[str], names: ColumnNames) -> list[str]:
    """The header in lower case, with emplot's name for each column that has one of the other names.

    A table that has both `genre` and `Gattung` keeps them apart.
    """
    found = [" ".join(cell.lower().split()) for cell in header]
    for name, others in names.items():
        letters = [_letters(cell) for cell in found]
        places = [letters.index(spelling) for spelling in (name, *others) if spelling in letters]
        if places and name not in found:
            found[places[0]] = name
    return found


def correct_header(header: Sequence[str], names: ColumnNames, path: Path) -> list[str]:
    """As `named`, and a column whose name is one slip away from a missing one's stands for it. The user is told."""
    found = normalize_header(header, names)
    for name, others in names.items():
        if name in found:
            continue
        spellings = [spelling for spelling in (name, *others) if len(spelling) >= SHORTEST_MISTYPED]
        free = [cell for cell in found if cell not in names and cell not in _NOT_TYPOS and not re.search(r"\d", cell)]
        slips = [
            cell for cell in free if any(_deletion_variants(_letters(cell)) & _deletion_variants(x) for x in spellings)
        ]
        if len(slips) == 1:
            _log.warning('%s: the column "%s" is read as "%s".', path, slips[0], name)
            found[found.index(slips[0])] = name
        elif near := slips or get_close_matches(name, free, 1, LEAST_SIMILARITY):
            _log.warning('%s: the column "%s" is not read as "%s". If it should be, rename it.', path, near[0], name)
    return found


def _letters(cell: str) -> str:
    """Makes one word of `Autor*in` or `file_name`."""
    return re.sub(r"[\W_]", "", cell)


def _deletion_variants(word: str) -> set[str]:
    """Two words share one of these if a letter was dropped, added, changed or moved."""
    return {word, *(word[:place] + word[place + 1 :] for place in range(len(word)))}
