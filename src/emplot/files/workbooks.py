"""The sheets of an Excel or OpenDocument workbook."""

import io
from datetime import datetime, time
from pathlib import Path

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, PasswordError, SheetVisibleEnum

from emplot.files.decoding import normalized
from emplot.files.source import read_bytes
from emplot.model.errors import InputError

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def read_sheets(path: Path) -> dict[str, list[list[str]]]:
    """The rows of each sheet that is not hidden, by its name. A formula gives the value that was saved with it."""
    if path.suffix.lower() == ".numbers":
        raise InputError(f"{path}: emplot does not read Numbers files. In Numbers, choose File > Export To > Excel.")
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(read_bytes(path)))
        shown = [sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        return {name: _sheet_rows(workbook.get_sheet_by_name(name)) for name in shown}
    except PasswordError:
        raise InputError(f"{path}: the workbook has a password. Save a copy without one.") from None
    except CalamineError:
        raise InputError(f"{path}: this is no workbook, or a damaged one. Save it again, as .xlsx or CSV.") from None


def _sheet_rows(sheet: CalamineSheet) -> list[list[str]]:
    """The sheet's rows as text. A cell that is merged over several rows is repeated in each."""
    rows = [[_cell_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in rows[top + 1 : bottom + 1]:
            row[column : column + 1] = rows[top][column : column + 1]
    return rows


def _cell_text(cell: object) -> str:
    """The cell as its user sees it. A workbook stores the year 1872 as 1872.0, and a day as its midnight."""
    if isinstance(cell, str):
        return cell if cell.isascii() else normalized(cell)
    if isinstance(cell, float):
        return f"{cell:.15g}"
    return str(cell.date() if isinstance(cell, datetime) and cell.time() == time() else cell)
