"""meta.csv: what a user knows about each book, such as its title, genre and narrator."""

import json
import logging
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import get_args

from emplot.analysis.settings import Settings
from emplot.corpus.receipt import source_of
from emplot.corpus.shelf import comparable
from emplot.model.errors import InputError
from emplot.model.text import Language
from emplot.reading.book import book_name
from emplot.reading.tables import read_table
from emplot.storage.atomic import write_whole

Row = Mapping[str, str]
"""A book's filled cells, by column name in lower case."""

STORED = "meta.json"
ROWS_NAMED = 20  # A warning that names more than this is no longer read.

log = logging.getLogger(__name__)


def read_meta(path: Path, books: Mapping[str, Path | None]) -> dict[str, Row]:
    """The row of each book that has one. `books` gives each book's file, where it is known, by the book's name.

    The `file` column holds a book's name or its file's, in any letter case; the extension and the folders before it
    tell apart two books of one name. Rows that match no book are named in a warning.
    """
    called: dict[str, list[str]] = defaultdict(list)
    for name, source in books.items():
        for known in {comparable(name), comparable(book_name(source) if source else name)}:
            called[known].append(name)
    rows = list(map(_filled, read_table(path, required=["file"])))
    offers: dict[str, list[tuple[int, Row]]] = defaultdict(list)
    for row in rows:
        if (file := Path(row.get("file", "").replace("\\", "/"))).name:
            names = called.get(comparable(file.name)) or called.get(comparable(book_name(file)), [])
            likeness = {name: _shared_ending(file, books[name]) for name in names}
            for name in names:
                if likeness[name] == max(likeness.values()):
                    offers[name].append((likeness[name], row))
    found = {name: _best_row(path, name, offered) for name, offered in offers.items()}
    used = {row["file"] for row in found.values()}
    if unmatched := [row.get("file", "a row with no file") for row in rows if row.get("file") not in used]:
        more = f" and {len(unmatched) - ROWS_NAMED} more" if len(unmatched) > ROWS_NAMED else ""
        log.warning("%s: no book matches %s%s.", path, ", ".join(unmatched[:ROWS_NAMED]), more)
    return found


def meta_of(folders: Iterable[Path], meta: Path | None = None) -> dict[str, Row]:
    """A row, perhaps empty, for each analysed book by its folder's name: from `meta`, or else as it was stored."""
    named = {folder.name: folder for folder in folders}
    given = read_meta(meta, {name: source_of(folder) for name, folder in named.items()}) if meta else {}
    return {name: given.get(name) or stored_row(folder) for name, folder in named.items()}


def stored_row(folder: Path) -> Row:
    with suppress(OSError, ValueError, AttributeError):
        return {column: str(cell) for column, cell in json.loads((folder / STORED).read_bytes()).items()}
    return {}


def store_row(folder: Path, row: Row) -> None:
    if row and row != stored_row(folder):
        write_whole(folder / STORED, json.dumps(row, ensure_ascii=False, indent=2) + "\n")


def with_row(settings: Settings, row: Row) -> Settings:
    """The settings, with what they leave open filled from the row."""
    narrator, code = row.get("narrator", ""), (row.get("language") or row.get("lang", "")).lower()
    return replace(
        settings,
        language=settings.language or next((known for known in get_args(Language) if known == code), None),
        title=settings.title or row.get("title"),
        author=settings.author or row.get("author"),
        # Of several narrators, "A|B", none is the "I" of the whole book.
        narrator=settings.narrator or (narrator if narrator and "|" not in narrator else None),
    )


def _filled(row: Row) -> Row:
    """A pasted no-break space must not make another genre or narrator. A file's name is left as it is."""
    return {column: cell if column == "file" else " ".join(cell.split()) for column, cell in row.items() if cell}


def _shared_ending(file: Path, source: Path | None) -> int:
    """In how many parts, from the file's name upwards, the two paths agree."""
    pairs = zip(reversed(file.parts), reversed(source.absolute().parts if source else ()), strict=False)
    agreeing = [comparable(one) == comparable(other) for one, other in pairs]
    return [*agreeing, False].index(False)


def _best_row(path: Path, name: str, offered: list[tuple[int, Row]]) -> Row:
    closest = max(likeness for likeness, _ in offered)
    best, *others = (row for likeness, row in offered if likeness == closest)
    if rival := next((row for row in others if row != best), None):
        raise InputError(
            f'{path}: the rows "{best["file"]}" and "{rival["file"]}" both describe the book {name}. '
            "Remove one, or give each file with its folder."
        )
    return best
