"""Finding the books in the files and folders that a user names."""

import logging
import os
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import filterfalse
from pathlib import Path

from emplot.analysis.record import CAST, EDITS, META, PLOT, REPORT, BookFolder, resolve_path
from emplot.corpus.manifest import source_of
from emplot.files.workbooks import is_workbook
from emplot.model.errors import InputError
from emplot.output.report_files import is_book_report, is_corpus_report
from emplot.output.shell import shell_word
from emplot.output.targets import is_export
from emplot.reading.book import is_book

SKIPPED_NAMED = 20  # A note that names more than this is no longer read.

log = logging.getLogger(__name__)


def find_books(paths: Iterable[Path], out: Path, others: Collection[Path] = ()) -> list[Path]:
    """Return each file named, and the books in and below each folder, once each. Other files are logged as skipped.

    Hidden files and what emplot wrote are never books, nor are the `others`, such as a list of norms, or such files
    that a folder in `out` remembers.
    """
    excluded = {path.resolve() for path in others}.union(_remembered_files(out))
    books: dict[Path, Path] = {}
    for path in paths:
        found = [path]
        if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises where it may not look.
            below = filterfalse(_is_written_by_emplot, _files_below(path, out.resolve(), excluded))
            files = {file: is_book(file) and file.is_file() for file in below}
            found = [file for file, book in files.items() if book]
            _log_skipped(path, [file for file, book in files.items() if not book])
            if not found:
                log.warning("%s: holds no book in a format that emplot reads.", path)
        for book in found:
            books.setdefault(Path(os.path.realpath(book)), book)
    if not books:
        raise InputError("There is no book to analyse. Name a book's file, or a folder of books.")
    return list(books.values())


def folders_in(out: Path) -> list[Path]:
    with suppress(OSError), os.scandir(out) as entries:
        return sorted(Path(entry.path) for entry in entries if entry.is_dir())
    return []


def comparable(name: str) -> str:
    """The form in which two names are equal if some file system takes them for one."""
    return unicodedata.normalize("NFC", name).casefold()


def _remembered_files(out: Path) -> Iterator[Path]:
    for folder in map(BookFolder, folders_in(out)):
        yield from (resolve_path(way, folder.path) for way in (folder.stored.paths.values() if folder.stored else ()))


def _files_below(folder: Path, out: Path, excluded: Collection[Path]) -> Iterator[Path]:
    """The files in and below the folder. Results may lie among books, so only a separate output folder is skipped."""

    def unreadable(error: OSError) -> None:
        log.warning("%s: cannot be read (%s), so its books are left out.", error.filename, error.strerror)

    def wanted(path: Path) -> bool:
        return not path.name.startswith(".") and Path(os.path.realpath(path)) not in excluded

    seen: set[Path] = set()
    for top, folders, files in os.walk(folder, onerror=unreadable, followlinks=True):
        real = Path(os.path.realpath(top))
        has_results = BookFolder(real).has_results
        if real in seen or (has_results and real.parent == out and _is_separate_output(real, out, folder)):
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if wanted(Path(top, name)))
        names = set(files) - {PLOT, REPORT, CAST, EDITS, META} if has_results else files
        yield from filter(wanted, (Path(top, name) for name in sorted(names)))


def _is_separate_output(results: Path, out: Path, books: Path) -> bool:
    """Whether a book's folder is in an output folder below the books, and is not where that book itself lies."""
    source = source_of(results)
    return books.resolve() in out.parents and not (source and source.is_relative_to(results))


def _is_written_by_emplot(file: Path) -> bool:
    return is_book(file) and file.is_file() and (is_book_report(file) or is_corpus_report(file) or is_export(file))


def _log_skipped(folder: Path, files: Sequence[Path]) -> None:
    if files:
        named = ", ".join(str(file.relative_to(folder)) for file in files[:SKIPPED_NAMED])
        more = f" and {len(files) - SKIPPED_NAMED} more" if len(files) > SKIPPED_NAMED else ""
        log.info("%s: skipped, as not books: %s%s.", folder, named, more)
    for table in files:
        if table.with_suffix("") == folder / "meta" and (table.suffix in (".csv", ".tsv") or is_workbook(table)):
            log.info("To use the titles, narrators and genres in %s, add: --meta %s", table.name, shell_word(table))
