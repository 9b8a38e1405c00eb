"""Reading CSV files and workbooks in the forms in which people, spreadsheets, R and pandas save them."""

from collections import Counter
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from pathlib import Path

from emplot.files.delimited import HEADER_ROWS, read_delimited
from emplot.files.headers import ColumnNames, correct_header, normalize_header
from emplot.files.workbooks import is_workbook, read_sheets
from emplot.model.errors import InputError

# Letter case counts, since "Nan" and "Na" are names.
_MISSING = frozenset(
    {"", "NA", "<NA>", "N/A", "n/a", "#N/A", "#NV", "NaN", "NAN", "nan", "NULL", "null", "NONE", "None", "none"}
    | {"k.A.", "k. A.", "\\N", "-", "--", "–", "—", "?", ".", "#VALUE!", "#WERT!", "#REF!", "#BEZUG!", "#DIV/0!"}
)


def is_missing(cell: str) -> bool:
    """Whether the cell is empty, or holds what R, pandas, a spreadsheet or a person writes for "not known"."""
    return cell in _MISSING


def read_table(path: Path, required: Sequence[str], names: ColumnNames | None = None) -> list[dict[str, str]]:
    """The rows below the header, by column name in lower case. A missing value is an empty string.

    The header is the first row that has all the `required` columns, so a title above it does no harm. `names` gives
    the other names by which columns are known; such a column can then be looked up by both.
    """
    known: ColumnNames = {**dict.fromkeys(required, ()), **(names or {})}

    def is_header(row: Sequence[str]) -> bool:
        return set(required) <= set(normalize_header(row, known))

    rows = read_rows(path, is_header)
    opening = rows[:HEADER_ROWS]
    if (
        header_index := next((header_index for header_index, row in enumerate(opening) if is_header(row)), None)
    ) is None:
        raise _missing_header_error(path, required, opening)
    header = correct_header(rows[header_index], known, path)
    if duplicates := [name for name, count in Counter(header).items() if name and count > 1]:
        raise InputError(f'{path}: two columns are called "{duplicates[0]}". Rename or remove one.')
    table, columns = [], [*enumerate(normalize_header(rows[header_index], {})), *enumerate(header)]
    for row in rows[header_index + 1 :]:
        if any(row[len(header) :]):
            raise InputError(
                f'{path}: the row of "{row[0][:40]}" has more cells than the header. '
                "Put quotation marks around a cell that holds the separator."
            )
        if row != rows[header_index]:
            cells = ["" if is_missing(cell) else cell for cell in row] + [""] * len(header)
            table.append({name: cells[column] for column, name in columns if name})
    return table


def read_rows(path: Path, is_header: Callable[[Sequence[str]], bool]) -> list[list[str]]:
    """All rows with their cells trimmed, without empty rows and `#` comments.

    The row that `is_header` accepts shows which delimiter is used, or which of a workbook's sheets is meant.
    """
    sheets = read_sheets(path) if is_workbook(path) else {"": read_delimited(path, is_header)}
    nonempty = {name: kept for name, rows in sheets.items() if (kept := _trim_rows(rows))}
    if not nonempty:
        raise InputError(f"{path}: the table is empty. Check that it is the right file.")
    with_header = [name for name, rows in nonempty.items() if any(map(is_header, rows[:HEADER_ROWS]))]
    if len(with_header) > 1:
        raise InputError(
            f'{path}: the sheets "{with_header[0]}" and "{with_header[1]}" could both be meant. Hide or remove one.'
        )
    return nonempty[next(iter(with_header or nonempty))]


def _trim_rows(rows: list[list[str]]) -> list[list[str]]:
    trimmed = ([cell.strip() for cell in row] for row in rows)
    return [row for row in trimmed if any(row) and not (row[0].startswith("#") and not any(row[1:]))]


def _missing_header_error(path: Path, required: Sequence[str], rows: Sequence[Sequence[str]]) -> InputError:
    cells = {cell.lower() for row in rows for cell in row} - set(required)
    near = [(name, found[0]) for name in required if (found := get_close_matches(name, cells, 1, 0.75))]
    advice = f'Should "{near[0][1]}" be "{near[0][0]}"?' if near else "Add one above the first row."
    return InputError(f"{path}: no header row with the columns {', '.join(required)}. {advice}")
