"""The folder that `emplot analyze` wrote, with an index in it, so that comparing never has to read all the texts.

The index is only a cache. Whatever in it is stale, damaged or cannot be written is computed again.
"""

import copy
import hashlib
import logging
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar, overload

import msgspec

from emplot.comparison.outline import Outline, outline_of
from emplot.model import progress
from emplot.model.errors import InputError, OutputError
from emplot.model.plot import Plot
from emplot.model.text import LanguageCode
from emplot.output import plot_json
from emplot.storage.atomic import is_private, write_whole
from emplot.storage.cache import code_fingerprint

INDEX = ".index"
HELD_OUTLINES = 200  # About a gigabyte of novels at most. Beyond that, an outline is read again when it is needed.

# The code, word lists and weights that fill the index. They can change within one version number.
_SOURCES = (
    "comparison/**/*.py",
    "model/story.py",
    "language/*/words/themes.txt",
    "language/*/words/stop-words.txt",
    "weights/comparison/*.npz",
    "corpus/index.py",
    "corpus/archives.py",
)

T = TypeVar("T")

log = logging.getLogger(__name__)


class IndexEntry(msgspec.Struct, frozen=True, array_like=True):
    """A book in the index. `stamp` changes when its plot.json does."""

    name: str
    stamp: str
    title: str
    author: str | None
    language: LanguageCode
    words: int
    scenes: int
    characters: int
    events: int
    has_story_order: bool
    first_person: bool


class Index(Sequence[Outline]):
    """The outlines of a folder's books, sorted by name. A book that cannot be read is left out, with a warning."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._outlines: dict[str, Outline] = {}
        stamps = _stamps(folder)
        self._is_private = any(is_private(folder / name / plot_json.FILE_NAME) for name in stamps)  # It quotes them.
        known = {
            entry.name: entry
            for entry in self._read("cards", "", msgspec.msgpack.Decoder(list[IndexEntry]).decode) or ()
        }
        self.entries = [entry for name, entry in known.items() if stamps.get(name) == entry.stamp]
        new = sorted(stamps.keys() - {entry.name for entry in self.entries})
        for done, name in enumerate(new, start=1):
            try:
                self.entries.append(_index_entry(self._outline(name, stamps[name]), stamps[name]))
            except InputError as error:
                log.warning("%s Until then it is left out.", error)
            progress.report("Indexing books", done, len(new))
        self.entries.sort(key=lambda entry: entry.name)
        if not self.entries:
            raise InputError(f"{folder}: none of its books can be read. Run `emplot analyze` on them again.")
        if self.entries != list(known.values()):
            self._write("cards", "", msgspec.msgpack.encode(self.entries))
        for gone in known.keys() - stamps.keys():
            with suppress(OSError):
                (folder / INDEX / _outline_file(gone)).unlink()
        self.fingerprint = hashlib.sha256(msgspec.msgpack.encode(self.entries)).hexdigest()

    def __len__(self) -> int:
        return len(self.entries)

    @overload
    def __getitem__(self, index: int) -> Outline: ...
    @overload
    def __getitem__(self, index: slice) -> list[Outline]: ...
    def __getitem__(self, index: int | slice) -> Outline | list[Outline]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        return self._outline(self.entries[index].name, self.entries[index].stamp)

    def subset(self, indices: Sequence[int]) -> "Index":
        """A view of these books alone. It caches into the same index, under the whole folder's fingerprint."""
        part = copy.copy(self)
        part.entries = [self.entries[index] for index in indices]
        return part

    def plot(self, index: int) -> Plot:
        return plot_json.load(self.folder / self.entries[index].name)

    def cached(
        self, file_name: str, key: str, make: Callable[[], T], dump: Callable[[T], bytes], load: Callable[[bytes], T]
    ) -> T:
        """The value in that file of the index, if this emplot made it under this key; otherwise make and store it."""
        value = self._read(file_name, key, load)
        if value is None:
            value = make()
            self._write(file_name, key, dump(value))
        return value

    def _outline(self, name: str, stamp: str) -> Outline:
        outline = self._outlines.get(name) or self.cached(
            _outline_file(name),
            stamp,
            lambda: outline_of(name, plot_json.load(self.folder / name)),
            msgspec.msgpack.encode,
            _decode_outline,
        )
        if len(self._outlines) < HELD_OUTLINES:
            self._outlines[name] = outline
        return outline

    def _read(self, file_name: str, key: str, load: Callable[[bytes], T]) -> T | None:
        with suppress(OSError, ValueError, msgspec.DecodeError), (self.folder / INDEX / file_name).open("rb") as file:
            if file.readline(200) == _header(key):
                return load(file.read())
        return None

    def _write(self, file_name: str, key: str, content: bytes) -> None:
        with suppress(OutputError):
            write_whole(self.folder / INDEX / file_name, _header(key) + content, private=self._is_private)


_decode_outline = msgspec.msgpack.Decoder(Outline).decode


def _stamps(folder: Path) -> dict[str, str]:
    stamps = {}
    try:
        with os.scandir(folder) as entries:
            for child in entries:
                with suppress(FileNotFoundError, NotADirectoryError, PermissionError):
                    status = Path(child.path, plot_json.FILE_NAME).stat()
                    stamps[child.name] = f"{status.st_size} {status.st_mtime_ns} {status.st_mode}"
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(f"{folder}: no such folder. Give the folder that `emplot analyze -o` wrote.") from None
    except OSError as error:
        raise InputError(f"{folder}: cannot be read ({error.strerror}). Check its permissions.") from None
    if not stamps and (folder / plot_json.FILE_NAME).exists():
        raise InputError(f"{folder}: is one book. Give the folder of all the books, {folder.resolve().parent}.")
    if not stamps:
        raise InputError(
            f"{folder}: holds no analysed book. Run `emplot analyze BOOKS -o DIR` first, and give that DIR."
        )
    return stamps


def _index_entry(book: Outline, stamp: str) -> IndexEntry:
    counts = book.word_count, len(book.scenes), len(book.characters), len(book.events)
    has_story_order, first_person = book.story_order is not None, any(x.narrator for x in book.characters)
    return IndexEntry(book.name, stamp, book.title, book.author, book.language, *counts, has_story_order, first_person)


def _outline_file(name: str) -> str:
    return f"books/{hashlib.sha256(os.fsencode(name)).hexdigest()[:24]}"


def _header(key: str) -> bytes:
    return hashlib.sha256(f"{code_fingerprint(*_SOURCES)} {key}".encode()).hexdigest().encode() + b"\n"
