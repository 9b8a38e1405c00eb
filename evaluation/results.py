"""The measured figures in `results.json`, and the rows of the docs' tables that show them.

A row names its figures in a comment, as in `| Scenes <!-- scenes: de --> | German | 0.29 | 0.58 |`. Each of its cells
is filled from the column of the results that has the heading of the cell, in lower case and without punctuation.
"""

import json
import re
from pathlib import Path

from evaluation.measures.metrics import Table

ROOT = Path(__file__).parent.parent
RESULTS = ROOT / "evaluation" / "results.json"
NOT_MEASURED = "not measured"
MARKER = re.compile(r"<!-- ([\w-]+): (.+?) -->")

Results = dict[str, Table]  # By task.


def load() -> Results:
    return json.loads(RESULTS.read_text(encoding="utf-8"))


def pages() -> list[Path]:
    return [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def store(task: str, table: Table) -> None:
    """Replace the task's figures in `results.json`, and bring the docs up to date."""
    rounded = {row: {column: round(value, 4) for column, value in cells.items()} for row, cells in table.items()}
    RESULTS.write_text(dump(load() | {task: rounded}), encoding="utf-8", newline="\n")
    update_pages()


def dump(results: Results) -> str:
    """JSON with one row to a line, so that a change is easy to read."""
    tasks = []
    for task, table in sorted(results.items()):
        rows = ",\n".join(f"    {json.dumps(row)}: {json.dumps(cells)}" for row, cells in table.items())
        tasks.append(f"  {json.dumps(task)}: {{\n{rows}\n  }}")
    return "{\n" + ",\n".join(tasks) + "\n}\n"


def update_pages() -> None:
    results = load()
    for page in pages():
        text = page.read_text(encoding="utf-8")
        if (filled := fill(text, results)) != text:
            page.write_text(filled, encoding="utf-8", newline="\n")


def fill(page: str, results: Results) -> str:
    """The page with the results in its marked rows."""
    lines, headings = page.split("\n"), []
    for number, line in enumerate(lines):
        if line.startswith("|---"):
            headings = [re.sub(r"[^\w ]", "", cell).lower() for cell in _cells(lines[number - 1])]
        elif line.startswith("|") and (marker := MARKER.search(line)):
            cells = zip(headings, _cells(line), strict=True)
            figures = results.get(marker[1], {}).get(marker[2])
            lines[number] = "|" + "|".join(f" {_fill_cell(*cell, figures)} ".replace("  ", " ") for cell in cells) + "|"
    return "\n".join(lines)


def describe(table: Table) -> str:
    """The table as lines for the terminal."""
    cells = {row: ", ".join(f"{name} {format_figure(x)}" for name, x in own.items()) for row, own in table.items()}
    return "\n".join(f"  {row}: {line}" for row, line in cells.items())


def format_figure(value: float) -> str:
    return f"{value:,}" if isinstance(value, int) else f"{value:.2f}"


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.strip().removeprefix("|").removesuffix("|").split("|")]


def _fill_cell(heading: str, cell: str, figures: dict[str, float] | None) -> str:
    """A figure that the results do not hold is taken out."""
    if figures and heading in figures:
        return format_figure(figures[heading])
    return NOT_MEASURED if re.fullmatch(r"-?[\d,.]+", cell) else cell
