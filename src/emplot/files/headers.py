"""Matching a table's column names to those that emplot uses, despite synonyms and typing errors."""

import logging
import re
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from pathlib import Path

ColumnNames = Mapping[str, Sequence[str]]
"""Each column that emplot uses, with its synonyms in lower-case letters."""

SHORTEST_MISTYPED = 5  # Letters. One typing error away from "file" or "lang" lie "film" and "land".
LEAST_SIMILARITY = 0.75  # By difflib. "narater" has that much of "narrator", and "gender" less of "genre".
_NOT_TYPOS = frozenset({"actor", "date", "daten", "narration", "subtitle", "untertitel", "subgenre", "stars"})

_log = logging.getLogger(__name__)


def normalize_header(header: Sequence[str], names: ColumnNames) -> list[str]:
    """The header in lower case, with each synonym in `names` replaced by emplot's name for the column.

    A table that has both `genre` and `Gattung` keeps both.
    """
    normalized = [" ".join(cell.lower().split()) for cell in header]
    for name, others in names.items():
        letters = [_letters(cell) for cell in normalized]
        columns = [letters.index(spelling) for spelling in (name, *others) if spelling in letters]
        if columns and name not in normalized:
            normalized[columns[0]] = name
    return normalized


def correct_header(header: Sequence[str], names: ColumnNames, path: Path) -> list[str]:
    """Normalizes the header, and takes a name with one typing error for the missing column.

    Warns of each such guess.
    """
    corrected = normalize_header(header, names)
    for name, others in names.items():
        if name in corrected:
            continue
        spellings = [spelling for spelling in (name, *others) if len(spelling) >= SHORTEST_MISTYPED]
        unused = [
            cell for cell in corrected if cell not in names and cell not in _NOT_TYPOS and not re.search(r"\d", cell)
        ]
        typos = [
            cell
            for cell in unused
            if any(_deletion_variants(_letters(cell)) & _deletion_variants(spelling) for spelling in spellings)
        ]
        if len(typos) == 1:
            _log.warning('%s: the column "%s" is read as "%s".', path, typos[0], name)
            corrected[corrected.index(typos[0])] = name
        elif near := typos or get_close_matches(name, unused, 1, LEAST_SIMILARITY):
            _log.warning('%s: the column "%s" is not read as "%s". If it should be, rename it.', path, near[0], name)
    return corrected


def _letters(cell: str) -> str:
    """The cell without punctuation, so that `Autor*in` or `file_name` is one word."""
    return re.sub(r"[\W_]", "", cell)


def _deletion_variants(word: str) -> set[str]:
    """The word, and each way to delete one letter. Two words that differ by one typing error share a variant."""
    return {word, *(word[:index] + word[index + 1 :] for index in range(len(word)))}
