"""The rows of a CSV or TSV file."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path

from emplot.model.errors import InputError
from emplot.reading.decoding import read_text_file

_DELIMITERS = "\t,;|"
_EXCEL_HINT = re.compile(r'"?sep=([^ "])"?[,;]*$', re.IGNORECASE)
_LINES_SAMPLED = 200


def read_delimited(path: Path) -> list[list[str]]:
    """The separator is detected. A quotation mark that would join two rows is an error."""
    # With an empty line at the end, a mark that the last row leaves open spans lines as any other does.
    lines = [f"{line}\n" for line in [*read_text_file(path).split("\n"), ""]]
    if hint := _EXCEL_HINT.match(lines[0]):
        lines[0], delimiter = "\n", hint[1]
    else:
        delimiter = _delimiter_of(lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows, done = [], 0
    try:
        for row in reader:
            own = lines[done : reader.line_num]
            if (len(own) > 1 or delimiter == "\t") and not _is_one_row(own, delimiter):
                raise csv.Error
            rows.append(row)
            done = reader.line_num
    except csv.Error:
        if delimiter == "\t":  # Such files are often written with no quoting at all.
            return [_tab_separated(line) for line in lines]
        raise InputError(
            f"{path}, line {done + 1}: a quotation mark is never closed in this line. "
            "Close it, or take the line break out of the cell."
        ) from None
    return rows


def _delimiter_of(lines: Sequence[str]) -> str:
    from clevercsv import Detector  # Its import takes longer than all else that a small command does.

    dialect = Detector().detect("".join(lines[:_LINES_SAMPLED]), delimiters=list(_DELIMITERS))
    return str(dialect.delimiter) if dialect and dialect.delimiter else "\t"


def _tab_separated(line: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter="\t", strict=True))
    except csv.Error:
        return line.split("\t")


def _is_one_row(lines: Sequence[str], delimiter: str) -> bool:
    """Whether the quoting is sound, and no later line is a row in its own right. In prose a space follows a comma."""
    try:
        (cells,) = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    except csv.Error:
        return False
    separators = [line.count(delimiter) - line.count(f"{delimiter} ") for line in lines]
    width = len(cells) - 1
    return not (width and sum(count >= width for count in separators) > 1)
