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

from emplot.analysis.record import BookFolder, end_of
from emplot.analysis.remembered import holds_work_of_user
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
    """A book and its folder. `wanted` is the name that it would have on its own.

    An `adopted` folder is the book's under another name. A `displaced` book has just found its name taken.
    """

    book: SourceBook
    folder: BookFolder
    wanted: str
    adopted: bool = False
    displaced: bool = False


def assign_folders(
    books: Sequence[SourceBook], out: Path, name: str | None = None, taken: Collection[str] = ()
) -> list[FolderAssignment]:
    """A place for each book, in order. `name` is that of a single book, and `taken` are the run's other folders."""
    return _Placing(books, out, name, taken).places()


class _Earlier(BookFolder):
    """A folder in the output, with the file that it was made from."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.receipt = read_manifest(path)
        self.source = end_of(self.receipt.source, path) if self.receipt.source else None
        self.names = {comparable(path.name), comparable(_SUFFIX.sub("", path.name))}

    @cached_property
    def sha256(self) -> str | None:
        return self.stored.source_sha256 if self.stored else self.receipt.source_sha256 or self.record.source_sha256

    @cached_property
    def is_excerpt(self) -> bool:
        """Some chapters under a name of the user's choice, which the whole book must leave alone."""
        is_chosen = not (self.receipt.adopted or (self.source and comparable(_plain_name(self.source)) in self.names))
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
        """It may hold corrections that wait for their book, or results too damaged to tell which book they were of."""
        return not (self.source or self.sha256 or self.knows_its_text or self.foreign_file())


class _Placing:
    """The surer evidence goes first for all books, so that no copy takes the folder of a file that is in the run."""

    def __init__(self, books: Sequence[SourceBook], out: Path, name: str | None, taken: Collection[str]) -> None:
        self._books, self._out, self._is_named = books, out, name is not None
        self._wanted = {book: name or _plain_name(book.path) for book in books}
        self._sharing = Counter(map(comparable, self._wanted.values()))
        self._paths = {book: Path(os.path.realpath(book.file)) for book in books}
        self._fingerprint = cache(SourceBook.fingerprint)
        self._taken, self._places = set(taken), dict[SourceBook, FolderAssignment]()
        self._folders = [_look_at(path) for path in folders_in(out)]
        self._by_source: dict[Path | None, list[_Earlier]] = defaultdict(list)
        self._by_name: dict[str, list[_Earlier]] = defaultdict(list)
        for folder in self._folders:
            self._by_source[folder.source].append(folder)
            for known in folder.names:
                self._by_name[known].append(folder)

    def places(self) -> list[FolderAssignment]:
        self._claim(self._of_same_file, self._is_identical)
        self._claim(self._of_same_file, self._is_revised_in_place)
        self._claim(self._of_same_name, self._is_identical)
        self._claim(self._of_same_name, self._is_revised)
        if not self._is_named:
            self._claim(lambda book: self._by_hash.get(book.sha256, ()), self._is_identical)
            self._claim(lambda book: self._folders, self._is_renamed_and_revised)
        self._claim(self._of_same_file, self._is_overwritten)
        for book in self._unplaced():
            self._place_anew(book)
            if not self._is_named:
                self._tell_of_twin(book)
        return [self._places[book] for book in self._books]

    def _claim(
        self, folders: Callable[[SourceBook], Iterable[_Earlier]], likeness: Callable[[SourceBook, _Earlier], float]
    ) -> None:
        """Give each book the best of those folders that is like it. The best pairs go first."""
        offers, books = [], self._unplaced()
        for done, book in enumerate(books, 1):
            for folder in folders(book):
                is_own = comparable(self._wanted[book]) in folder.names
                is_open = folder.path.name not in self._taken and (is_own or not (self._is_named or folder.is_excerpt))
                if is_open and (score := likeness(book, folder)):
                    offers.append(((is_own, score, *self._named_after(book, folder)), book, folder))
            progress.report("Finding the books' folders", done, len(books))
        for (is_own, *_), book, folder in sorted(offers, key=lambda offer: offer[0], reverse=True):
            if book not in self._places and folder.path.name not in self._taken:
                self._places[book] = FolderAssignment(book, folder, self._wanted[book], adopted=not is_own)
                self._taken.add(folder.path.name)

    def _named_after(self, book: SourceBook, folder: _Earlier) -> tuple[bool, bool]:
        """Whether it has the book's plain name, and whether its suffix: all that tells copies apart with no receipt."""
        name, wanted = folder.path.name, self._wanted[book]
        return name == wanted, name in islice(_names_for(book, wanted, plain=False), PATH_SUFFIXES)

    def _unplaced(self) -> list[SourceBook]:
        return [book for book in self._books if book not in self._places]

    def _of_same_file(self, book: SourceBook) -> Sequence[_Earlier]:
        return self._by_source.get(self._paths[book], ())

    def _of_same_name(self, book: SourceBook) -> Sequence[_Earlier]:
        return self._by_name.get(comparable(self._wanted[book]), ())

    @cached_property
    def _by_hash(self) -> dict[str | None, list[_Earlier]]:
        folders = defaultdict(list)
        for folder in self._folders:
            folders[folder.sha256].append(folder)
        return folders

    def _is_identical(self, book: SourceBook, folder: _Earlier) -> float:
        return book.sha256 is not None and book.sha256 == folder.sha256

    def _is_revised(self, book: SourceBook, folder: _Earlier) -> float:
        text = self._fingerprint(book) if folder.has_results else None
        return folder.likeness(text) if text else 0.0

    def _is_revised_in_place(self, book: SourceBook, folder: _Earlier) -> float:
        """Where either text cannot be read, the path is all that there is to go by."""
        return self._is_revised(book, folder) if folder.knows_its_text and self._fingerprint(book) else 1.0

    def _is_renamed_and_revised(self, book: SourceBook, folder: _Earlier) -> float:
        """While the folder's own file is still there, a much longer or shorter text may be a work that holds it."""
        text = self._fingerprint(book) if folder.has_results else None
        score = folder.likeness(text, throughout=True) if text else 0.0
        return score if text and score and (folder.is_as_long_as(text) or folder.is_abandoned) else 0.0

    def _is_overwritten(self, book: SourceBook, folder: _Earlier) -> float:
        """A plain result follows its file, even to another text: nothing of the user's is lost or passed on."""
        return comparable(self._wanted[book]) in folder.names and not holds_work_of_user(folder)

    def _place_anew(self, book: SourceBook) -> None:
        wanted = self._wanted[book]
        is_shared = self._sharing[comparable(wanted)] > 1
        for name in _names_for(book, wanted, plain=not is_shared):
            # Two names that differ in letter case are one folder on most laptops.
            rivals = [x for x in self._by_name[comparable(name)] if comparable(x.path.name) == comparable(name)]
            if all(x.path.name not in self._taken and x.is_vacant for x in rivals):
                break
        folder = rivals[0] if rivals else _Earlier(self._out / name)
        if not rivals:
            folder.stamp = b""  # A run that has written there since the listing is noticed like any other.
            self._by_name[comparable(name)].append(folder)
        displaced = name != wanted and not is_shared and self._fingerprint(book) is not None
        self._places[book] = FolderAssignment(book, folder, wanted, displaced=displaced)
        self._taken.add(folder.path.name)

    def _tell_of_twin(self, book: SourceBook) -> None:
        for folder in self._folders:
            text = self._fingerprint(book) if folder.has_results and not folder.is_excerpt else None
            if text and folder.likeness(text, throughout=True):
                log.warning(
                    "%s shares much of its text with the book in %s, but gets %s, without that one's corrections. "
                    "If it replaces that book, delete the new folder and analyse it alone with --name %s.",
                    *(source_name(book.path), folder.path, self._places[book].folder.path),
                    shell_word(folder.path.name),
                )
                return


def _look_at(path: Path) -> _Earlier:
    """The folder as of one moment, though another run, or a worker that has outlived one, may be about to fill it.

    Its files are read on demand, so results that come later would seem to be of an unknown book. A vacant folder is
    therefore read at once. Any other gets a second look, which finds the record, since that is written first.
    """
    folder = _Earlier(path)
    return folder if folder.stamp or (not folder.has_results and folder.is_vacant) else _Earlier(path)


def _plain_name(path: Path) -> str:
    # Windows drops a last dot or space of a folder's name; a name that is not valid Unicode cannot be stored.
    return re.sub(r"[. ]+$", "", book_name(path)).encode(errors="replace").decode() or "book"


def _names_for(book: SourceBook, name: str, *, plain: bool) -> Iterator[str]:
    """The name with a suffix from ever more of the file's path, which no other book affects, then from its content."""
    parts = Path(os.path.realpath(book.path)).parts
    endings = [] if book.is_piped else ["/".join(parts[-depth:]) for depth in (2, 3, len(parts))]
    if plain:
        yield name
    for seed in chain(endings, (f"{book.sha256} {number}" for number in count())):
        yield f"{name}-{hashlib.sha256(os.fsencode(seed)).hexdigest()[:SUFFIX_DIGITS]}"
