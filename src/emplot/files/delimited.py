"""The rows of a CSV or TSV file."""

import csv
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from emplot.files.decoding import read_text_file
from emplot.model.errors import InputError

HEADER_ROWS = 200  # A title and notes may stand above the header.

_DELIMITERS = "\t;,|"  # Where a line has several, the first is the separator: a comma may be a decimal one.
_EXCEL_HINT = re.compile(r'"?sep=([^ "])"?[,;]*$', re.IGNORECASE)
_ANY_DELIMITER = re.compile(f"[{_DELIMITERS}]")


def read_delimited(path: Path, is_header: Callable[[Sequence[str]], bool]) -> list[list[str]]:
    """The rows of the file, split at the delimiter that its header uses.

    Raises `InputError` if an unclosed quotation mark would join two rows.
    """
    # With an empty line at the end, a mark that the last row leaves open spans lines as any other does.
    lines = [f"{line}\n" for line in [*read_text_file(path).split("\n"), ""]]
    if hint := _EXCEL_HINT.match(lines[0]):
        lines[0], delimiter = "\n", hint[1]
    else:
        delimiter = _sniff_delimiter(lines[:HEADER_ROWS], is_header)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows, lines_read = [], 0
    try:
        for row in reader:
            row_lines = lines[lines_read : reader.line_num]
            if (len(row_lines) > 1 or delimiter == "\t") and not _is_one_row(row_lines, delimiter):
                raise csv.Error
            rows.append(row)
            lines_read = reader.line_num
    except csv.Error:
        if delimiter == "\t":  # Such files are often written with no quoting at all.
            return [_split_at_tabs(line) for line in lines]
        raise InputError(
            f"{path}, line {lines_read + 1}: a quotation mark is never closed in this line. "
            "Close it, or take the line break out of the cell."
        ) from None
    return rows


def _sniff_delimiter(lines: Sequence[str], is_header: Callable[[Sequence[str]], bool]) -> str:
    """The delimiter of the header, or else of the first row. A title above or short rows below would mislead."""
    rows = [line for line in lines if not line.startswith("#")]
    headers = [line for line in rows if is_header(_ANY_DELIMITER.split(line))]
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_DELIMITERS)
    try:
        return sniffer.sniff(next(iter(headers or filter(_ANY_DELIMITER.search, rows)), ""), _DELIMITERS).delimiter
    except csv.Error:
        return "\t"  # There is only one column.


def _split_at_tabs(line: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter="\t", strict=True))
    except csv.Error:
        return line.split("\t")


def _is_one_row(lines: Sequence[str], delimiter: str) -> bool:
    """Whether the lines are one row whose quoted cell spans them, and not rows joined by a stray quotation mark."""
    try:
        (cells,) = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    except csv.Error:
        return False
    # In the prose of a cell, a space follows a comma.
    separators = [line.count(delimiter) - line.count(f"{delimiter} ") for line in lines]
    width = len(cells) - 1
    return not (width and sum(count >= width for count in separators) > 1)
