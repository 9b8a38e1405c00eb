"""The folder that is served: its books, and those that are being added."""

import asyncio
import re
import shutil
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain, count
from pathlib import Path
from typing import Any

import msgspec

from emplot.analysis.record import ANCHORS, CAST, EDITS, PLOT, RECORD, REPORT
from emplot.corpus.discovery import folders_in
from emplot.editing.history import HISTORY
from emplot.model.errors import InputError, OutputError
from emplot.model.text import LanguageCode
from emplot.server import tasks
from emplot.server.open_book import FileStamp, OpenBook, stamp_of
from emplot.server.worker import Worker, WorkerCall

LEADS_NAMED = 3
REMOVED = ".removed"
_READ = (PLOT, REPORT, CAST, EDITS, RECORD, ANCHORS, HISTORY)


class _Named(msgspec.Struct):
    name: str = ""


class _Cover(msgspec.Struct):
    """What the shelf shows of a plot.json."""

    title: str
    author: str | None = None
    characters: list[_Named] = []
    scenes: list[msgspec.Raw] = []
    events: list[msgspec.Raw] = []


@dataclass(frozen=True, slots=True)
class Upload:
    """A book that was added in the browser, and the call that analyses it."""

    name: str
    call: WorkerCall


class Library:
    """The books of a served folder, the uploads, and the two workers.

    `folder` holds the books' folders, or is one of them. Then that book is all that is served.
    """

    def __init__(self, folder: Path) -> None:
        folder = folder.resolve()
        self.only = folder.name if (folder / PLOT).is_file() else None
        self.root = folder.parent if self.only else folder
        # A novel that is being read must not hold up a correction of another.
        self._upload_worker, self._correction_worker = Worker(stays=False), Worker(stays=True)
        self._open: dict[str, OpenBook] = {}
        self._uploads: dict[int, Upload] = {}
        self._numbers, self._cleaning = count(1), set[asyncio.Task[None]]()

    def book(self, name: str) -> OpenBook | None:
        folder = next((folder for folder in self._folders() if folder.name == name), None)
        if folder is None or not _is_served(folder):
            return None
        return self._open.setdefault(name, OpenBook(folder, self._correction_worker))

    def focus_on(self, book: OpenBook) -> None:
        """Warm up for the book that is being shown, and stop doing so for any other."""
        self._cancel_warm_ups(but_for=book)
        book.warm_up()

    def covers(self) -> list[dict[str, Any]]:
        served = filter(_is_served, self._folders())
        covers = (_cover(folder, stamp_of(folder / PLOT)) for folder in served)
        return sorted(covers, key=lambda cover: (cover["title"].casefold(), cover["name"]))

    def remove(self, book: OpenBook) -> None:
        """Move the book's folder aside. It may hold hours of corrections, or a graph that was paid for."""
        book.close()
        del self._open[book.folder.name]
        aside = self.root / REMOVED
        names = chain([book.folder.name], (f"{book.folder.name}-{number}" for number in count(2)))
        try:
            aside.mkdir(exist_ok=True)
            book.folder.rename(next(aside / name for name in names if not (aside / name).exists()))
        except OSError as error:
            raise OutputError(f"{book.folder}: cannot be moved ({error.strerror}).") from None

    def add(self, file: Path, language: LanguageCode | None) -> None:
        """Analyse the file, and then delete the folder that holds it."""
        call = self._upload_worker.submit(partial(tasks.analyze_upload, file, self.root, language))
        self._uploads[next(self._numbers)] = Upload(file.name, call)

        async def clean_up() -> None:
            await call.ended.wait()
            shutil.rmtree(file.parent, ignore_errors=True)

        self._cleaning.add(task := asyncio.create_task(clean_up()))
        task.add_done_callback(self._cleaning.discard)

    def uploads(self) -> list[dict[str, Any]]:
        shown = ("state", "work", "share", "notes", "error", "result")
        return [
            {"number": number, "name": upload.name} | {name: getattr(upload.call, name) for name in shown}
            for number, upload in self._uploads.items()
        ]

    def dismiss(self, number: int) -> None:
        """Cancel an upload, or forget one that is over."""
        if upload := self._uploads.pop(number, None):
            self._upload_worker.cancel(upload.call)

    async def corpus_report(self) -> str:
        """The page that compares the books. It waits for corrections, but not for a mere warm-up."""
        if not all(map(_is_inside, self._folders())):
            raise InputError(f"{self.root} has a link to a book elsewhere. Compare its books with emplot report.")
        self._cancel_warm_ups()
        call = self._correction_worker.submit(partial(tasks.render_corpus_report, self.root))
        await call.ended.wait()
        if call.state != "done":
            raise InputError(call.error)
        return str(call.result)

    async def close(self) -> None:
        await asyncio.gather(self._upload_worker.close(), self._correction_worker.close(), *self._cleaning)

    def _cancel_warm_ups(self, but_for: OpenBook | None = None) -> None:
        for book in self._open.values():
            if book is not but_for:
                book.cancel_warm_up()

    def _folders(self) -> list[Path]:
        return [self.root / self.only] if self.only else folders_in(self.root)


def _is_served(folder: Path) -> bool:
    is_nameable = not re.search("[\ud800-\udfff]", folder.name)  # One that is not Unicode has no address.
    return is_nameable and stamp_of(folder / PLOT) is not None and _is_inside(folder)


def _is_inside(folder: Path) -> bool:
    """Whether neither the folder nor its files are links, which could lead to anything on the computer."""
    return not any(path.is_symlink() for path in (folder, *(folder / name for name in _READ)))


@lru_cache(maxsize=100_000)
def _cover(folder: Path, stamp: FileStamp) -> dict[str, Any]:
    """What the shelf shows of a book. A damaged one is listed too, and opening it says what is wrong."""
    try:
        cover = msgspec.json.decode((folder / PLOT).read_bytes().removeprefix(b"\xef\xbb\xbf"), type=_Cover)
    except (OSError, ValueError, RecursionError, msgspec.DecodeError):
        cover = _Cover(folder.name)
    return {
        "name": folder.name,
        "title": cover.title,
        "author": cover.author,
        "leads": [who.name for who in cover.characters[:LEADS_NAMED]],
        "scenes": len(cover.scenes),
        "events": len(cover.events),
    }
