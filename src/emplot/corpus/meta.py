"""meta.csv: what a user knows about each book, such as its title, genre and narrator."""

import json
import logging
import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PureWindowsPath

from emplot.analysis.record import META
from emplot.analysis.settings import Settings
from emplot.corpus.discovery import comparable
from emplot.corpus.manifest import source_of
from emplot.files.tables import is_missing, read_table
from emplot.model.errors import InputError
from emplot.model.text import LANGUAGE_NAMES
from emplot.reading.book import book_name
from emplot.storage.atomic import write_whole

Row = Mapping[str, str]
"""A book's filled cells, by column name in lower case."""
MatchRank = tuple[int, bool, bool]
"""How well a row's `file` matches a book. See `_match_rank`."""

COLUMNS = {
    "file": ("filename", "datei", "dateiname"),
    "title": ("titel",),
    "author": ("authors", "autor", "autorin", "autoren", "verfasser", "verfasserin"),
    "narrator": ("narrators", "erzähler", "erzählerin", "erzaehler"),
    "language": ("lang", "sprache"),
    "genre": ("gattung",),
}
ROWS_NAMED = 20  # A warning that names more than this is no longer read.

log = logging.getLogger(__name__)


def read_meta(path: Path, books: Mapping[str, Path | None]) -> dict[str, Row]:
    """Read meta.csv, and return the row of each book that has one. `books` maps names to files, where known.

    The `file` column holds a book's name or its file's, in any letter case. Folders before it must be the book's, and
    the extension tells apart two books of one name. Rows that match no book are named in a warning.
    """
    books_by_name: dict[str, list[str]] = defaultdict(list)
    for name, source in books.items():
        for known in {comparable(name), comparable(book_name(source) if source else name)}:
            books_by_name[known].append(name)
    rows = list(map(_filled_cells, read_table(path, ["file"], COLUMNS)))
    candidates: dict[str, list[tuple[MatchRank, Row]]] = defaultdict(list)
    for row in rows:
        if (file := Path(row.get("file", "").replace("\\", "/"))).name:
            names = books_by_name.get(comparable(file.name)) or books_by_name.get(comparable(book_name(file)), [])
            names = [name for name in names if _may_lie_in(file.parent, books[name], path.parent)]
            ranks = {name: _match_rank(file, books[name], path.parent) for name in names}
            for name in names:
                if ranks[name] == max(ranks.values()):
                    candidates[name].append((ranks[name], row))
    found = {name: _best_row(path, name, ranked_rows) for name, ranked_rows in candidates.items()}
    _refuse_shared_rows(path, found, books)
    used = {row["file"] for row in found.values()}
    if unmatched := [row.get("file", "a row with no file") for row in rows if row.get("file") not in used]:
        more = f" and {len(unmatched) - ROWS_NAMED} more" if len(unmatched) > ROWS_NAMED else ""
        log.warning("%s: no book matches %s%s.", path, ", ".join(unmatched[:ROWS_NAMED]), more)
    return found


def rows_of_books(folders: Iterable[Path], meta: Path | None = None) -> dict[str, Row]:
    """A row, perhaps empty, for each analysed book by its folder's name: from `meta`, or else as it was stored."""
    named = {folder.name: folder for folder in folders}
    given = read_meta(meta, {name: source_of(folder) for name, folder in named.items()}) if meta else {}
    return {name: given.get(name) or stored_row(folder) for name, folder in named.items()}


def unify_spelling(rows: Sequence[Row]) -> list[Row]:
    """Cells of one column that differ only in letter case get the most frequent spelling, and of equals the first."""
    uses = Counter((column, cell) for row in rows for column, cell in row.items() if column not in ("file", "title"))
    usual: dict[tuple[str, str], str] = {}
    for (column, cell), _ in uses.most_common():
        usual.setdefault((column, comparable(cell)), cell)
    return [{column: usual.get((column, comparable(cell)), cell) for column, cell in row.items()} for row in rows]


def stored_row(folder: Path) -> Row:
    """The row in a book's meta.json. Empty if that is missing or damaged."""
    with suppress(OSError, ValueError, AttributeError):
        stored = json.loads((folder / META).read_bytes())
        return {column: str(cell) for column, cell in stored.items() if not is_missing(str(cell))}
    return {}


def store_row(folder: Path, row: Row) -> None:
    if row and row != stored_row(folder):
        write_whole(folder / META, json.dumps(row, ensure_ascii=False, indent=2) + "\n")


def with_row(settings: Settings, row: Row) -> Settings:
    """The settings, with what they leave open filled from the row."""
    narrator, code = row.get("narrator", ""), (row.get("language") or row.get("lang", "")).lower()
    return replace(
        settings,
        language=settings.language or next((known for known in LANGUAGE_NAMES if known == code), None),
        title=settings.title or row.get("title"),
        author=settings.author or row.get("author"),
        # Of several narrators, "A|B", none is the "I" of the whole book.
        narrator=settings.narrator or (narrator if narrator and "|" not in narrator else None),
    )


def _filled_cells(row: Row) -> Row:
    """The cells that are not empty. Spaces are normalised, so that a pasted no-break space makes no second genre."""
    return {column: cell if column == "file" else " ".join(cell.split()) for column, cell in row.items() if cell}


def _may_lie_in(folder: Path, source: Path | None, table_folder: Path) -> bool:
    """Whether a row's folder can be the book's. Of a whole path from another computer, only the last name can hold."""
    names = [part for part in folder.parts if part != ".."]
    if source is None or not names or _is_same(table_folder / folder, source.parent):
        return True
    if PureWindowsPath(folder).anchor or names[0] == "~":
        with suppress(OSError):
            if folder.is_dir():
                return False
        return _common_suffix_length(folder, source.parent) > 0
    return _common_suffix_length(folder, source.parent) == len(names)


def _match_rank(file: Path, source: Path | None, table_folder: Path) -> MatchRank:
    """How many folders agree, whether the whole file name does, and whether the row leads to that very file."""
    if source is None:
        return 0, False, False
    same_name = comparable(file.name) == comparable(source.name)
    return _common_suffix_length(file.parent, source.parent), same_name, _is_same(table_folder / file, source)


def _is_same(one: Path, other: Path) -> bool:
    with suppress(OSError, ValueError, RuntimeError):
        return one.samefile(other)
    return False


def _common_suffix_length(named: Path, folder: Path) -> int:
    """In how many names, from the last upwards, the two paths agree."""
    pairs = zip(reversed(named.parts), reversed(Path(os.path.normpath(folder.absolute())).parts), strict=False)
    agreeing = [comparable(one) == comparable(other) for one, other in pairs]
    return [*agreeing, False].index(False)


def _refuse_shared_rows(path: Path, found: Mapping[str, Row], books: Mapping[str, Path | None]) -> None:
    """Raise if a row fits books in two folders. In one folder, emma.txt and emma.epub are the same work."""
    source_by_row: dict[str, Path] = {}
    for name, row in found.items():
        if (source := books[name]) and (first := source_by_row.setdefault(row["file"], source)).parent != source.parent:
            raise InputError(
                f'{path}: the row "{row["file"]}" fits both {first} and {source}. Give the file with its folder.'
            )


def _best_row(path: Path, name: str, candidates: list[tuple[MatchRank, Row]]) -> Row:
    closest = max(rank for rank, _ in candidates)
    best, *others = (row for rank, row in candidates if rank == closest)
    if rival := next((row for row in others if row != best), None):
        raise InputError(
            f'{path}: the rows "{best["file"]}" and "{rival["file"]}" both describe the book {name}. '
            "Remove one, or give each file with its folder."
        )
    return best
