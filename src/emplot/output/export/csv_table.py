"""A table as CSV that is safe to open in a spreadsheet."""

import csv
from io import StringIO

from emplot.output.tables import Cell, Table

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def csv_text(table: Table) -> str:
    written = StringIO()
    csv.writer(written).writerows([escape_formula(cell) for cell in row] for row in (table.columns, *table.rows))
    return written.getvalue()


def escape_formula(cell: Cell) -> Cell:
    """An apostrophe keeps a spreadsheet from running text as a formula. Negative numbers stay numbers."""
    if isinstance(cell, bool):
        return str(cell).lower()
    is_formula = isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS)
    return f"'{cell}" if is_formula else cell
