"""Which books a user means, and the name that each one's folder gets."""

import hashlib
import logging
import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from emplot.analysis.folder import PLOT
from emplot.analysis.settings import sha256_of
from emplot.corpus.receipt import RECEIPT, read_receipt, source_of
from emplot.model.errors import InputError
from emplot.reading.book import book_name, is_book

SKIPPED_NAMED = 20  # A note that names more than this is no longer read.
SUFFIX_DIGITS = 6

log = logging.getLogger(__name__)


def find_books(places: Iterable[Path], out: Path, others: Collection[Path] = ()) -> list[Path]:
    """Each file named, and the books in and below each folder, once each. Other files there are listed as skipped.

    Hidden files, earlier results and the `others`, such as a list of norms, are never books.
    """
    excluded = {path.resolve() for path in (out, *others)}
    books: dict[Path, Path] = {}
    for place in places:
        found = [place]
        if os.path.isdir(place):  # noqa: PTH112 - Path.is_dir raises where it may not look.
            files = {file: is_book(file) and file.is_file() for file in _files_below(place, excluded)}
            found = [file for file, book in files.items() if book]
            _list_skipped(place, [file for file, book in files.items() if not book])
            if not found:
                log.warning("%s: holds no book in a format that emplot reads.", place)
        for book in found:
            books.setdefault(Path(os.path.realpath(book)), book)
    if not books:
        raise InputError("There is no book to analyse. Name a book's file, or a folder of books.")
    return list(books.values())


def name_books(books: Sequence[Path], out: Path) -> dict[str, Path]:
    """The books by name. A book keeps the folder that it has, and never takes another's, whichever run wrote it."""
    alike: dict[str, list[Path]] = defaultdict(list)
    for book in books:
        alike[comparable(_plain_name(book))].append(book)
    names: dict[Path, str] = {}
    taken: set[str] = set()

    def claim(book: Path, choices: Iterable[str]) -> None:
        if book not in names and (name := next((x for x in choices if comparable(x) not in taken), None)):
            names[book] = name
            taken.add(comparable(name))

    suffixed = _suffixed_in(out)
    for belongs in (_is_made_from, _holds_copy):  # The second, as the corpus may have moved.
        for book in books:
            earlier = [_plain_name(book), *suffixed[comparable(_plain_name(book))]]
            claim(book, (name for name in earlier if belongs(out / name, book)))
    for book in books:
        choices = _names_for(book)[len(alike[comparable(_plain_name(book))]) > 1 :]
        claim(book, [*(name for name in choices if _is_vacant(out / name, book)), choices[-1]])
    return {names[book]: book for book in books}


def comparable(name: str) -> str:
    """The form in which two names are equal if some file system takes them for one."""
    return unicodedata.normalize("NFC", name).casefold()


def _files_below(folder: Path, excluded: Collection[Path]) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        log.warning("%s: cannot be read (%s), so its books are left out.", error.filename, error.strerror)

    def wanted(path: Path) -> bool:
        return not path.name.startswith(".") and Path(os.path.realpath(path)) not in excluded

    seen: set[str] = set()
    for top, folders, files in os.walk(folder, onerror=unreadable, followlinks=True):
        if (real := os.path.realpath(top)) in seen or (seen and (RECEIPT in files or PLOT in files)):
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if wanted(Path(top, name)))
        yield from filter(wanted, (Path(top, name) for name in sorted(files)))


def _list_skipped(folder: Path, files: Sequence[Path]) -> None:
    if files:
        named = ", ".join(str(file.relative_to(folder)) for file in files[:SKIPPED_NAMED])
        more = f" and {len(files) - SKIPPED_NAMED} more" if len(files) > SKIPPED_NAMED else ""
        log.info("%s: skipped, as not books: %s%s.", folder, named, more)
    if folder / "meta.csv" in files:
        log.info("To use the titles, narrators and genres in meta.csv, add: --meta %s", folder / "meta.csv")


def _plain_name(book: Path) -> str:
    # Windows drops a last dot or space of a folder's name; a name that is not valid Unicode cannot be stored.
    return re.sub(r"[. ]+$", "", book_name(book)).encode(errors="replace").decode() or "book"


def _names_for(book: Path) -> list[str]:
    """The plain name, then those with a suffix from ever more of the file's path, which no other book affects."""
    parts, plain = Path(os.path.realpath(book)).parts, _plain_name(book)
    endings = ["/".join(parts[-depth:]) for depth in (2, 3, len(parts))]
    hashes = [hashlib.sha256(os.fsencode(ending)).hexdigest() for ending in endings]
    return [plain, *(f"{plain}-{sha256[:SUFFIX_DIGITS]}" for sha256 in hashes), f"{plain}-{hashes[-1][:16]}"]


def _suffixed_in(out: Path) -> dict[str, list[str]]:
    """The names in the folder that end in a suffix, by what comes before it."""
    suffixed = defaultdict(list)
    with suppress(OSError):
        for name in sorted(folder.name for folder in out.iterdir()):
            if parts := re.fullmatch(rf"(.+)-[0-9a-f]{{{SUFFIX_DIGITS},}}", name):
                suffixed[comparable(parts[1])].append(name)
    return suffixed


def _is_made_from(folder: Path, book: Path) -> bool:
    return source_of(folder) == book.resolve()


def _holds_copy(folder: Path, book: Path) -> bool:
    known = read_receipt(folder).source_sha256
    try:
        return known is not None and known == sha256_of(book)
    except InputError:
        return False


def _is_vacant(folder: Path, book: Path) -> bool:
    """A folder whose book is gone passes to a file of the same name: most likely that book, moved and changed."""
    owner = source_of(folder)
    # A worker of a killed run may have finished this very book just now.
    return owner is None or owner == book.resolve() or (not owner.exists() and owner.name == book.resolve().name)
