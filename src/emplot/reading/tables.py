"""CSV and TSV files as people and spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from emplot.model.errors import InputError
from emplot.reading.decoding import read_text_file

_DELIMITERS = "\t,;|"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;]*\n', re.IGNORECASE)
_ROWS_SAMPLED = 200


def read_table(path: Path, required: Sequence[str] = ()) -> list[dict[str, str]]:
    """The rows below the header, by column name in lower case. A missing cell is an empty string.

    The header is the first row that has all the `required` columns, so a title above it does no harm.
    """
    rows = read_rows(path)
    names = [[" ".join(cell.lower().split()) for cell in row] for row in rows[:_ROWS_SAMPLED]]
    width = min(2, max(sum(map(bool, row)) for row in names))
    fitting = (
        i for i, row in enumerate(names) if set(required) <= set(row) and (required or sum(map(bool, row)) >= width)
    )
    if (place := next(fitting, None)) is None:
        raise InputError(f"{path}: no header row with the columns {', '.join(required)}. Add one above the first row.")
    header = names[place]
    if twice := [name for name, count in Counter(header).items() if name and count > 1]:
        raise InputError(f'{path}: two columns are called "{twice[0]}". Rename or remove one.')
    table = []
    for row in rows[place + 1 :]:
        if any(row[len(header) :]):
            raise InputError(
                f'{path}: the row of "{row[0][:40]}" has more cells than the header. '
                "Put quotation marks around a cell that holds the separator."
            )
        if row != rows[place]:
            table.append({name: row[i] if i < len(row) else "" for i, name in enumerate(header) if name})
    return table


def read_rows(path: Path) -> list[list[str]]:
    """All rows with their cells trimmed, less empty rows and `#` comments. The separator is detected."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise InputError(f"{path}: emplot does not read spreadsheet files. Save the sheet as CSV.")
    text = read_text_file(path)
    if hint := _EXCEL_HINT.match(text):
        text, delimiter = text[hint.end() :], hint[1]
    else:
        delimiter = max(_DELIMITERS, key=lambda candidate: _regularity(text, candidate))
    try:
        rows = _split(text, delimiter)
    except csv.Error:
        raise InputError(
            f"{path}: a quotation mark is never closed. Close it, or save the table as CSV again."
        ) from None
    if not rows:
        raise InputError(f"{path}: the table is empty. Check that it is the right file.")
    return rows


def _split(text: str, delimiter: str, most: int | None = None) -> list[list[str]]:
    def rows(*, quoting: bool, strict: bool) -> list[list[str]]:
        reader = csv.reader(
            io.StringIO(text),
            delimiter=delimiter,
            skipinitialspace=True,
            quoting=csv.QUOTE_MINIMAL if quoting else csv.QUOTE_NONE,
            strict=strict,
        )
        trimmed = ([cell.strip() for cell in row] for row in islice(reader, most))
        return [row for row in trimmed if any(row) and not (row[0].startswith("#") and not any(row[1:]))]

    try:
        return rows(quoting=True, strict=True)
    except csv.Error as error:
        # Tab-separated files are often written with no quoting at all, and people leave spaces after a closing mark.
        if delimiter != "\t" and "expected after" not in str(error):
            raise
        return rows(quoting=delimiter != "\t", strict=False)


def _regularity(text: str, delimiter: str) -> tuple[int, bool]:
    """How many rows this separator cuts into the same number of cells. Commas lose a tie: they may be decimal ones."""
    try:
        widths = Counter(len(row) for row in _split(text, delimiter, _ROWS_SAMPLED) if len(row) > 1)
    except csv.Error:
        widths = Counter(line.count(delimiter) for line in text.split("\n")[:_ROWS_SAMPLED] if delimiter in line)
    return max(widths.values(), default=0), delimiter in "\t;"
