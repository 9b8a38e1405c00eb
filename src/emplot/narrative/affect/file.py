"""Reading a user's own list of affective norms."""

import logging
import math
import re
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from emplot.files.headers import correct_header
from emplot.files.tables import is_missing, read_rows
from emplot.model.errors import InputError
from emplot.model.text import LanguageCode
from emplot.narrative.affect.norms import Affect, Norms, mean_of

NormScale = tuple[float, float]

LONG_LIST = 200  # Words. A list of this size uses most of its scale; a shorter one may miss both ends.
HEADER_ROWS = 20  # A title and notes may stand above the header.

# Names are compared without case and punctuation. Beside the plain ones stand those of Warriner et al., Köper and
# Schulte im Walde, ANEW, BAWL-R and the Glasgow Norms.
_WORD = re.compile(r"words?|lemmas?|wort|worte|wörter|begriff|terms?|description|item|wordlower")
_DIMENSIONS = {
    "valence": re.compile(r"(mean)?(valence|valenz|val|v|emo)(m|mn|mean|meansum)?"),
    "arousal": re.compile(r"(mean)?(arousal|erregung|arou|aro|a)(m|mn|mean|meansum)?"),
}
_MISTYPED = {"valence": ("valenz",), "arousal": ("erregung",)}
_PUBLISHED: dict[str, NormScale] = {"vmeansum": (1, 9), "ameansum": (1, 9)}
_KOEPER_COLUMN, _KOEPER_SCALE = "abstconc", (0, 10)
_STATED_SCALE = re.compile(r"[(\[]?\s*([-+−]?\d+)\s*(?:-|–|\.\.+|to|bis)\s*([-+−]?\d+)\s*[)\]]?\s*$")
_PRINTED = re.compile(r"(-?\d\.\d{4})?")  # A rating as `emplot affect` prints it.
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,2})?")
_FORM = "Give it the columns word, valence and arousal."

_log = logging.getLogger(__name__)


def read_norms(path: Path) -> Norms:
    """The list's ratings, moved onto -1 to 1. A word that is listed twice gets the mean."""
    rows = read_rows(path, _is_header)
    header, word_column, columns, body = _layout(rows, path)
    body = [row for row in body if row != header and len(row) > word_column and row[word_column]]
    for row in body:
        if any(row[len(header) :]):
            raise InputError(
                f'{path}: the row of "{row[word_column][:40]}" has more cells than the first. '
                "If commas part the cells, write numbers with a point."
            )
    values = {name: [_number(row, column, word_column, path) for row in body] for name, column in columns.items()}
    known = {name: found for name, cells in values.items() if (found := [x for x in cells if x is not None])}
    if not known:
        raise InputError(f"{path}: no word has a rating. {_FORM}")
    printed = not any(header) and all(_PRINTED.fullmatch(cell) for row in body for cell in row[1:])
    scales = _scales(known, header, columns, path, printed=printed)

    def rescaled(name: str, row: int) -> float | None:
        value = values[name][row] if name in scales else None
        return None if value is None else 2 * (value - scales[name][0]) / (scales[name][1] - scales[name][0]) - 1

    exact, folded = defaultdict(list), defaultdict(list)
    for index, row in enumerate(body):
        word = " ".join(row[word_column].split())
        affect = Affect(rescaled("valence", index), rescaled("arousal", index))
        if affect != Affect():
            exact[word].append(affect)
            folded[word.casefold()].append(affect)

    def rate(words: Sequence[str], language: LanguageCode) -> dict[str, Affect]:
        # Few lists have particle verbs, so "sit down" falls back on "sit".
        found = {x: exact.get(x) or folded.get(x.casefold()) or folded.get(x.casefold().split(" ")[0]) for x in words}
        return {word: mean_of(affects) for word, affects in found.items() if affects}

    return rate


def _column_key(name: str) -> str:
    return re.sub(r"[\W_]", "", _STATED_SCALE.sub("", name).casefold())


def _is_header(row: Sequence[str]) -> bool:
    names = [_column_key(cell) for cell in row]
    return any(map(_WORD.fullmatch, names)) and any(regex.fullmatch(x) for regex in _DIMENSIONS.values() for x in names)


def _layout(rows: list[list[str]], path: Path) -> tuple[list[str], int, dict[str, int], list[list[str]]]:
    """The header, the column of the words, those of the ratings, and the rows below the header."""
    for index, row in enumerate(rows[:HEADER_ROWS]):
        names = [_column_key(cell) for cell in row]
        word = next((i for i, name in enumerate(names) if _WORD.fullmatch(name)), None)
        if word is not None:
            absent = {key: _MISTYPED[key] for key, regex in _DIMENSIONS.items() if not any(map(regex.fullmatch, names))}
            names = correct_header(names, absent, path)
        found = {key: [i for i, x in enumerate(names) if regex.fullmatch(x)] for key, regex in _DIMENSIONS.items()}
        if word is not None and any(found.values()):
            if twice := [key for key, columns in found.items() if len(columns) > 1]:
                raise InputError(f"{path}: two columns hold {twice[0]}. Rename or remove one.")
            return row, word, {key: columns[0] for key, columns in found.items() if columns}, rows[index + 1 :]
    # What `emplot affect` prints has no header.
    if not any(rows[0][3:]) and len(rows[0]) >= 3 and all(_is_rating(cell) for cell in rows[0][1:3]):
        return ["", "", ""], 0, {"valence": 1, "arousal": 2}, rows
    raise InputError(f"{path}: no header row names a column of words and one of valence or arousal. {_FORM}")


def _number_text(cell: str) -> str:
    return cell.strip("'").lower().replace("−", "-").replace(",", ".")


def _is_empty(cell: str) -> bool:
    return is_missing(cell.strip("'").upper())


def _is_rating(cell: str) -> bool:
    return _is_empty(cell) or bool(_NUMBER.fullmatch(_number_text(cell)))


def _number(row: list[str], column: int, word_column: int, path: Path) -> float | None:
    cell = row[column] if column < len(row) else ""
    if not _is_rating(cell):
        raise InputError(
            f'{path}: the rating "{cell[:20]}" of "{row[word_column][:40]}" is not a number. Mend it or leave it empty.'
        )
    return None if _is_empty(cell) else float(_number_text(cell))


def _scales(
    values: dict[str, list[float]], header: list[str], columns: dict[str, int], path: Path, *, printed: bool
) -> dict[str, NormScale]:
    """Each column's scale: the one that the header states or implies, or else a guess, of which the user is told.

    A list that looks `printed` by `emplot affect` runs from -1 to 1, though it may have no rating below 0.
    """
    scales, guessed = {}, []
    together = [value for column in values.values() for value in column]
    for name, own in values.items():
        scale = _declared_scale(header[columns[name]], header)
        if scale is None:
            # Some lists rate valence from -3 to 3 and arousal from 1 to 5; most use one scale for both.
            is_bipolar = min(together) < (0 if len(own) >= LONG_LIST else -1)
            has_two_scales = is_bipolar and max(min(column) for column in values.values()) >= 0
            scale = _narrowest_scale(own if has_two_scales else together, len(own), path)
            if printed and scale == (0, 1):
                scale = (-1, 1)
            guessed += [f"{name} from {scale[0]:g} to {scale[1]:g}"] if scale != (-1, 1) or min(own) >= 0 else []
        elif outside := [value for value in own if not scale[0] <= value <= scale[1]]:
            raise InputError(
                f"{path}: the {name} {outside[0]:g} lies outside its scale, {scale[0]:g} to {scale[1]:g}. Mend it, or "
                f'state the scale in the header, as in "{name} (0-10)".'
            )
        scales[name] = scale
    if guessed:
        advice = 'If that is wrong, state the scale in the header, as in "valence (1-7)".'
        _log.warning("%s: taken to rate %s. %s", path, " and ".join(guessed), advice)
    return scales


def _declared_scale(name: str, header: list[str]) -> NormScale | None:
    if stated := _STATED_SCALE.search(name):
        low, high = sorted(float(_number_text(end)) for end in stated.groups())
        return (low, high) if low < high else None
    return _KOEPER_SCALE if _KOEPER_COLUMN in map(_column_key, header) else _PUBLISHED.get(_column_key(name))


def _narrowest_scale(values: list[float], words: int, path: Path) -> NormScale:
    """The narrowest usual scale that holds the values."""
    low, high = min(values), max(values)
    if low < 0:
        end = max(1, math.ceil(max(-low, high)))
        return -end, end
    usual: list[NormScale] = [(0, 1), *([(1, 5), (1, 7)] if words >= LONG_LIST else []), (1, 9), (0, 10)]
    if scale := next((scale for scale in usual if scale[0] <= low and high <= scale[1]), None):
        return scale
    raise InputError(
        f"{path}: ratings from {low:g} to {high:g} fit no usual scale. Check their decimal marks, or state the scale "
        'in the header, as in "valence (0-100)".'
    )
