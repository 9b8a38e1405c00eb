"""The folder that `emplot analyze` wrote, with an index in it, so that comparing never has to read all the texts.

The index is only a cache. Whatever in it is stale, damaged or cannot be written is computed again.
"""

import copy
import hashlib
import logging
import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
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

INDEX = ".index"
HELD_OUTLINES = 200  # About a gigabyte of novels at most. Beyond that, an outline is read again when it is needed.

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
    """The outlines of a folder's books, by name. A book that cannot be read is named and left out."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._held: dict[str, Outline] = {}
        stamps = _stamps(folder)
        self._is_private = any(is_private(folder / name / plot_json.FILE_NAME) for name in stamps)  # It quotes them.
        known = {
            card.name: card for card in self._read("cards", "", msgspec.msgpack.Decoder(list[IndexEntry]).decode) or ()
        }
        self.entries = [card for name, card in known.items() if stamps.get(name) == card.stamp]
        new = sorted(stamps.keys() - {card.name for card in self.entries})
        for done, name in enumerate(new, start=1):
            try:
                self.entries.append(_card(self._outline(name, stamps[name]), stamps[name]))
            except InputError as error:
                log.warning("%s Until then it is left out.", error)
            progress.report("Indexing books", done, len(new))
        self.entries.sort(key=lambda card: card.name)
        if not self.entries:
            raise InputError(f"{folder}: none of its books can be read. Run `emplot analyze` on them again.")
        if self.entries != list(known.values()):
            self._write("cards", "", msgspec.msgpack.encode(self.entries))
        for gone in known.keys() - stamps.keys():
            with suppress(OSError):
                (folder / INDEX / _entry_of(gone)).unlink()
        self.fingerprint = hashlib.sha256(msgspec.msgpack.encode(self.entries)).hexdigest()

    def __len__(self) -> int:
        return len(self.entries)

    @overload
    def __getitem__(self, place: int) -> Outline: ...
    @overload
    def __getitem__(self, place: slice) -> list[Outline]: ...
    def __getitem__(self, place: int | slice) -> Outline | list[Outline]:
        if isinstance(place, slice):
            return [self[each] for each in range(len(self))[place]]
        return self._outline(self.entries[place].name, self.entries[place].stamp)

    def subset(self, places: Sequence[int]) -> "Index":
        """These books alone. What they keep goes into the same index, under the whole folder's fingerprint."""
        part = copy.copy(self)
        part.entries = [self.entries[place] for place in places]
        return part

    def plot(self, place: int) -> Plot:
        return plot_json.load(self.folder / self.entries[place].name)

    def cached(
        self, entry: str, key: str, make: Callable[[], T], dump: Callable[[T], bytes], load: Callable[[bytes], T]
    ) -> T:
        """The value in the index, if it was made under this key by this emplot; otherwise a new one, which is kept."""
        value = self._read(entry, key, load)
        if value is None:
            value = make()
            self._write(entry, key, dump(value))
        return value

    def _outline(self, name: str, stamp: str) -> Outline:
        outline = self._held.get(name) or self.cached(
            _entry_of(name),
            stamp,
            lambda: outline_of(name, plot_json.load(self.folder / name)),
            msgspec.msgpack.encode,
            _decode_outline,
        )
        if len(self._held) < HELD_OUTLINES:
            self._held[name] = outline
        return outline

    def _read(self, entry: str, key: str, load: Callable[[bytes], T]) -> T | None:
        with suppress(OSError, ValueError, msgspec.DecodeError), (self.folder / INDEX / entry).open("rb") as file:
            if file.readline(200) == _heading(key):
                return load(file.read())
        return None

    def _write(self, entry: str, key: str, content: bytes) -> None:
        with suppress(OutputError):
            write_whole(self.folder / INDEX / entry, _heading(key) + content, private=self._is_private)


_decode_outline = msgspec.msgpack.Decoder(Outline).decode


def _stamps(folder: Path) -> dict[str, str]:
    stamps = {}
    try:
        with os.scandir(folder) as entries:
            for entry in entries:
                with suppress(FileNotFoundError, NotADirectoryError, PermissionError):
                    status = Path(entry.path, plot_json.FILE_NAME).stat()
                    stamps[entry.name] = f"{status.st_size} {status.st_mtime_ns} {status.st_mode}"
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


def _card(book: Outline, stamp: str) -> IndexEntry:
    counts = book.word_count, len(book.scenes), len(book.characters), len(book.events)
    told = book.story_order is not None, any(character.narrator for character in book.characters)
    return IndexEntry(book.name, stamp, book.title, book.author, book.language, *counts, *told)


def _entry_of(name: str) -> str:
    return f"books/{hashlib.sha256(os.fsencode(name)).hexdigest()[:24]}"


def _heading(key: str) -> bytes:
    return hashlib.sha256(f"{_method()} {key}".encode()).hexdigest().encode() + b"\n"


@cache
def _method() -> str:
    """A hash of the code, word lists and weights that fill the index, which can change within one version number."""
    package = Path(__file__).parent.parent
    sources = [
        "comparison/**/*.py",
        "model/story.py",
        "language/*/words/themes.txt",
        "language/*/words/stop-words.txt",
        "weights/comparison/*.npz",
        "corpus/index.py",
        "corpus/archives.py",
    ]
    files = [file for source in sources for file in sorted(package.glob(source))]
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()
