"""A book that is to be analysed: its path, its file and its hash."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from emplot.analysis.fingerprint import Fingerprint, fingerprint_of
from emplot.analysis.settings import sha256_of
from emplot.files.source import STDIN, read_bytes, source_name
from emplot.model.errors import InputError
from emplot.reading.book import book_name, read_book
from emplot.storage.atomic import is_stream


@dataclass(frozen=True, slots=True)
class SourceBook:
    """A book's source file.

    `path` is what the user named. `file` is the same, or else a copy of what came through a pipe. `sha256` is None for
    a file that cannot be read.
    """

    path: Path
    file: Path
    sha256: str | None

    @property
    def is_piped(self) -> bool:
        return self.file != self.path

    def fingerprint(self) -> Fingerprint | None:
        """The fingerprint of the whole text, or None if it cannot be read. The analysis then reports the cause."""
        with suppress(Exception):
            return fingerprint_of(read_book(self.file, language="en").content)  # A language saves detecting one.
        return None

    def as_named(self, message: str) -> str:
        """The message, with the user's name for the book in place of the copy's."""
        return message.replace(str(self.file), source_name(self.path))


def book_at(path: Path, file: Path | None = None) -> SourceBook:
    """The book at `path`, with its hash. `file` is the copy to read in place of a pipe."""
    try:
        return SourceBook(path, file or path, sha256_of(file or path))
    except InputError:
        return SourceBook(path, file or path, None)


@contextmanager
def open_books(paths: Sequence[Path]) -> Iterator[list[SourceBook]]:
    """Yield the books. A pipe is copied, since a book is read once to find its folder and again to be analysed."""
    with tempfile.TemporaryDirectory(prefix="emplot-") as scratch:
        copies = {}
        for number, path in enumerate(filter(_is_pipe, paths)):
            copies[path] = Path(scratch, str(number), book_name(path) if path == STDIN else path.name)
            copies[path].parent.mkdir()
            copies[path].write_bytes(read_bytes(path))
        yield [book_at(path, copies.get(path)) for path in paths]


def _is_pipe(path: Path) -> bool:
    with suppress(OSError):
        return path == STDIN or is_stream(path)
    return False
