"""The requests about one book: its page, how its results stand, and corrections."""

import asyncio
from typing import Literal, TypeVar
from urllib.parse import quote

import msgspec

from emplot.editing import history
from emplot.editing.corrections import AnyCorrection
from emplot.server.guard import GuardedHandler, Refusal
from emplot.server.open_book import OpenBook

T = TypeVar("T")


class _CorrectionRequest(msgspec.Struct, forbid_unknown_fields=True):
    """`text` is the version of the text in which the correction's passages were chosen."""

    text: str
    correction: AnyCorrection


class _HistoryRequest(msgspec.Struct, forbid_unknown_fields=True):
    """`label` is that of the step which the page offers to undo or redo."""

    do: Literal["undo", "redo", "put back", "leave out", "read again", "ask"]
    label: str = ""


class _BookHandler(GuardedHandler):
    def book(self, name: str) -> OpenBook:
        if book := self.library.book(name):
            return book
        raise Refusal(404, "This book is not on the shelf. Its folder may have been moved or deleted.")

    def decoded(self, kind: type[T]) -> T:
        try:
            return msgspec.json.decode(self.request.body, type=kind)
        except (msgspec.DecodeError, ValueError, RecursionError) as error:
            raise Refusal(400, f"The request is not understood ({error}).") from None


class ReportHandler(_BookHandler):
    """Serves a book's editable page."""

    async def get(self, name: str) -> None:
        book = self.book(name)
        page = await asyncio.to_thread(book.page, has_shelf=not self.library.only)
        self.library.focus_on(book)
        self.finish(page)


class RemovalHandler(_BookHandler):
    """Takes a book off the shelf."""

    def delete(self, name: str) -> None:
        if self.library.only:
            raise Refusal(405, "Open the folder that holds the books' folders to remove a book.")
        self.library.remove(self.book(name))
        self.finish({})


class DownloadHandler(_BookHandler):
    """Serves a book's report as a file to save."""

    async def get(self, name: str) -> None:
        content = await asyncio.to_thread(self.book(name).file)
        self.set_header("Content-Disposition", f"attachment; filename*=UTF-8''{quote(name, safe='')}.html")
        self.finish(content)


class StatusHandler(_BookHandler):
    """Says how a book's results stand."""

    async def get(self, name: str) -> None:
        self.finish(await self.book(name).status())


class CorrectionsHandler(_BookHandler):
    """Makes a correction."""

    async def post(self, name: str) -> None:
        book, asked = self.book(name), self.decoded(_CorrectionRequest)
        await asyncio.to_thread(book.correct, asked.correction, asked.text)
        self.finish(await book.status())


class HistoryHandler(_BookHandler):
    """Undoes or redoes a correction, and restores or forgets those that were overwritten."""

    async def post(self, name: str) -> None:
        book, asked = self.book(name), self.decoded(_HistoryRequest)
        match asked.do:
            case "undo" | "redo":
                await asyncio.to_thread(history.undo if asked.do == "undo" else history.redo, book.folder, asked.label)
            case "put back" | "leave out":
                await asyncio.to_thread(
                    history.restore_overwritten if asked.do == "put back" else history.forget_overwritten, book.folder
                )
            case "read again" | "ask":
                book.update(force=True, ask=asked.do == "ask")
        self.finish(await book.status())
