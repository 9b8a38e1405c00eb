"""Which folder each book gets. A book keeps the one that it has, and never takes another book's."""

import hashlib
import logging
import os
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain, count, islice
from pathlib import Path

from emplot.analysis.record import BookFolder, resolve_path
from emplot.analysis.remembered_settings import holds_work_of_user
from emplot.corpus.discovery import comparable, folders_in
from emplot.corpus.manifest import read_manifest
from emplot.corpus.source_book import SourceBook, book_at
from emplot.files.source import source_name
from emplot.model import progress
from emplot.output.shell import shell_word
from emplot.reading.book import book_name

SUFFIX_DIGITS = 6
PATH_SUFFIXES = 3  # How many of a book's names come from its path.

_SUFFIX = re.compile(rf"-[0-9a-f]{{{SUFFIX_DIGITS},}}$")

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class FolderAssignment:
    """A book and the folder that it gets. `wanted` is the folder's name if nothing stood in the way.

    `adopted` means that the book already has a folder under another name, and keeps it. `displaced` means that the
    wanted name has just been found taken.
    """

    book: SourceBook
    folder: BookFolder
    wanted: str
    adopted: bool = False
    displaced: bool = False


def assign_folders(
    books: Sequence[SourceBook], out: Path, name: str | None = None, taken: Collection[str] = ()
) -> list[FolderAssignment]:
    """Give each book a folder in `out`. `name` is that of a single book, and `taken` are the run's other folders."""
    return _Assigner(books, out, name, taken).assign()


class _ExistingFolder(BookFolder):
    """A folder in the output, with the file that it was made from."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.manifest = read_manifest(path)
        self.source = resolve_path(self.manifest.source, path) if self.manifest.source else None
        self.names = {comparable(path.name), comparable(_SUFFIX.sub("", path.name))}

    @cached_property
    def sha256(self) -> str | None:
        return self.stored.source_sha256 if self.stored else self.manifest.source_sha256 or self.record.source_sha256

    @cached_property
    def is_excerpt(self) -> bool:
        """Whether it holds some chapters under a name that the user chose. The whole book must not replace those."""
        is_chosen = not (self.manifest.adopted or (self.source and comparable(_plain_name(self.source)) in self.names))
        return is_chosen and bool(self.record.settings.get("chapters"))

    @cached_property
    def is_abandoned(self) -> bool:
        """Whether its file is gone, or holds another book by now."""
        if self.source is None or not os.path.exists(self.source):  # noqa: PTH110 - Path.exists may raise.
            return True
        now = book_at(self.source)
        return now.sha256 != self.sha256 and (text := now.fingerprint()) is not None and not self.likeness(text)

    @cached_property
    def is_vacant(self) -> bool:
        """Whether it belongs to no known book. It may still hold corrections, or results too damaged to identify."""
        return not (self.source or self.sha256 or self.knows_its_text or self.foreign_file())


class _Assigner:
    """Matches books to existing folders by path, name, hash and fingerprint, and gives the rest new ones.

    Each kind of evidence is tried for all books before a weaker one, so that no copy takes the folder of a file that is
    in the run.
    """

    def __init__(self, books: Sequence[SourceBook], out: Path, name: str | None, taken: Collection[str]) -> None:
        self._books, self._out, self._is_named = books, out, name is not None
        self._wanted = {book: name or _plain_name(book.path) for book in books}
        self._name_counts = Counter(map(comparable, self._wanted.values()))
        self._paths = {book: Path(os.path.realpath(book.file)) for book in books}
        self._fingerprint = cache(SourceBook.fingerprint)
        self._taken, self._assignments = set(taken), dict[SourceBook, FolderAssignment]()
        self._folders = [_read_folder(path) for path in folders_in(out)]
        self._by_source: dict[Path | None, list[_ExistingFolder]] = defaultdict(list)
        self._by_name: dict[str, list[_ExistingFolder]] = defaultdict(list)
        for folder in self._folders:
            self._by_source[folder.source].append(folder)
            for known in folder.names:
                self._by_name[known].append(folder)

    def assign(self) -> list[FolderAssignment]:
        self._claim(self._of_same_file, self._is_identical)
        self._claim(self._of_same_file, self._is_revised_in_place)
        self._claim(self._of_same_name, self._is_identical)
        self._claim(self._of_same_name, self._is_revised)
        if not self._is_named:
            self._claim(lambda book: self._by_hash.get(book.sha256, ()), self._is_identical)
            self._claim(lambda book: self._folders, self._is_renamed_and_revised)
        self._claim(self._of_same_file, self._is_overwritten)
        for book in self._unassigned():
            self._assign_new_folder(book)
            if not self._is_named:
                self._warn_of_similar_book(book)
        return [self._assignments[book] for book in self._books]

    def _claim(
        self,
        folders: Callable[[SourceBook], Iterable[_ExistingFolder]],
        likeness: Callable[[SourceBook, _ExistingFolder], float],
    ) -> None:
        """Give each book the best free one of its `folders` whose `likeness` is not 0. The best pairs go first."""
        candidates, books = [], self._unassigned()
        for done, book in enumerate(books, 1):
            for folder in folders(book):
                is_own = comparable(self._wanted[book]) in folder.names
                is_open = folder.path.name not in self._taken and (is_own or not (self._is_named or folder.is_excerpt))
                if is_open and (score := likeness(book, folder)):
                    candidates.append(((is_own, score, *self._named_after(book, folder)), book, folder))
            progress.report("Finding the books' folders", done, len(books))
        for (is_own, *_), book, folder in sorted(candidates, key=lambda candidate: candidate[0], reverse=True):
            if book not in self._assignments and folder.path.name not in self._taken:
                self._assignments[book] = FolderAssignment(book, folder, self._wanted[book], adopted=not is_own)
                self._taken.add(folder.path.name)

    def _named_after(self, book: SourceBook, folder: _ExistingFolder) -> tuple[bool, bool]:
        """Whether the folder has the book's plain name, and whether its suffix. This breaks ties between copies."""
        name, wanted = folder.path.name, self._wanted[book]
        return name == wanted, name in islice(_names_for(book, wanted, plain=False), PATH_SUFFIXES)

    def _unassigned(self) -> list[SourceBook]:
        return [book for book in self._books if book not in self._assignments]

    def _of_same_file(self, book: SourceBook) -> Sequence[_ExistingFolder]:
        return self._by_source.get(self._paths[book], ())

    def _of_same_name(self, book: SourceBook) -> Sequence[_ExistingFolder]:
        return self._by_name.get(comparable(self._wanted[book]), ())

    @cached_property
    def _by_hash(self) -> dict[str | None, list[_ExistingFolder]]:
        folders = defaultdict(list)
        for folder in self._folders:
            folders[folder.sha256].append(folder)
        return folders

    def _is_identical(self, book: SourceBook, folder: _ExistingFolder) -> float:
        return book.sha256 is not None and book.sha256 == folder.sha256

    def _is_revised(self, book: SourceBook, folder: _ExistingFolder) -> float:
        text = self._fingerprint(book) if folder.has_results else None
        return folder.likeness(text) if text else 0.0

    def _is_revised_in_place(self, book: SourceBook, folder: _ExistingFolder) -> float:
        """Where either text cannot be read, the path is all that there is to go by."""
        return self._is_revised(book, folder) if folder.knows_its_text and self._fingerprint(book) else 1.0

    def _is_renamed_and_revised(self, book: SourceBook, folder: _ExistingFolder) -> float:
        """While the folder's own file is still there, a much longer or shorter text may be a work that holds it."""
        text = self._fingerprint(book) if folder.has_results else None
        score = folder.likeness(text, throughout=True) if text else 0.0
        return score if text and score and (folder.is_as_long_as(text) or folder.is_abandoned) else 0.0

    def _is_overwritten(self, book: SourceBook, folder: _ExistingFolder) -> float:
        """Whether the folder may go to the new text in its file: only if it holds no work of the user's."""
        return comparable(self._wanted[book]) in folder.names and not holds_work_of_user(folder)

    def _assign_new_folder(self, book: SourceBook) -> None:
        wanted = self._wanted[book]
        is_shared = self._name_counts[comparable(wanted)] > 1
        for name in _names_for(book, wanted, plain=not is_shared):
            # Two names that differ in letter case are one folder on most laptops.
            rivals = [x for x in self._by_name[comparable(name)] if comparable(x.path.name) == comparable(name)]
            if all(x.path.name not in self._taken and x.is_vacant for x in rivals):
                break
        folder = rivals[0] if rivals else _ExistingFolder(self._out / name)
        if not rivals:
            folder.stamp = b""  # A run that has written there since the listing is noticed like any other.
            self._by_name[comparable(name)].append(folder)
        displaced = name != wanted and not is_shared and self._fingerprint(book) is not None
        self._assignments[book] = FolderAssignment(book, folder, wanted, displaced=displaced)
        self._taken.add(folder.path.name)

    def _warn_of_similar_book(self, book: SourceBook) -> None:
        for folder in self._folders:
            text = self._fingerprint(book) if folder.has_results and not folder.is_excerpt else None
            if text and folder.likeness(text, throughout=True):
                log.warning(
                    "%s shares much of its text with the book in %s, but gets %s, without that one's corrections. "
                    "If it replaces that book, delete the new folder and analyse it alone with --name %s.",
                    *(source_name(book.path), folder.path, self._assignments[book].folder.path),
                    shell_word(folder.path.name),
                )
                return


def _read_folder(path: Path) -> _ExistingFolder:
    """Read a folder as of one moment, though another run, or a worker that has outlived one, may be about to fill it.

    Its files are read on demand, so results that come later would seem to be of an unknown book. A vacant folder is
    therefore read at once. Any other gets a second look, which finds the record, since that is written first.
    """
    folder = _ExistingFolder(path)
    return folder if folder.stamp or (not folder.has_results and folder.is_vacant) else _ExistingFolder(path)


def _plain_name(path: Path) -> str:
    # Windows drops a last dot or space of a folder's name; a name that is not valid Unicode cannot be stored.
    return re.sub(r"[. ]+$", "", book_name(path)).encode(errors="replace").decode() or "book"


def _names_for(book: SourceBook, name: str, *, plain: bool) -> Iterator[str]:
    """Candidate folder names: the plain one, then with a hash of ever more of the path, then of the content."""
    parts = Path(os.path.realpath(book.path)).parts
    endings = [] if book.is_piped else ["/".join(parts[-depth:]) for depth in (2, 3, len(parts))]
    if plain:
        yield name
    for seed in chain(endings, (f"{book.sha256} {number}" for number in count())):
        yield f"{name}-{hashlib.sha256(os.fsencode(seed)).hexdigest()[:SUFFIX_DIGITS]}"
