"""The requests about the whole folder: the shelf, a new book, and the corpus report."""

import asyncio
import shutil
import tempfile
from pathlib import Path, PureWindowsPath
from typing import IO, Any, cast
from urllib.parse import quote

from tornado.web import stream_request_body

from emplot.analysis.settings import check_language
from emplot.files import limits
from emplot.model.errors import InputError
from emplot.model.text import LANGUAGE_NAMES, LanguageCode
from emplot.output.page import page_html
from emplot.server.guard import GuardedHandler, Refusal

LONGEST_NAME = 200  # Bytes. File systems allow 255, and a book's folder may get a suffix.


class ShelfHandler(GuardedHandler):
    """Serves the shelf, or leads to the book if only one is served."""

    def get(self) -> None:
        if name := self.library.only:
            self.redirect(f"/{self.access.token}/{quote(name)}/report.html")
            return
        self.finish(
            page_html(
                __package__,
                "shelf.html",
                styles=("shelf",),
                scripts=("emplot.output.report:dom", "emplot.output.report:editing/requests", "shelf"),
                data={"most_bytes": limits.MOST_BYTES},
                languages=LANGUAGE_NAMES,
                folder=str(self.library.root).encode(errors="replace").decode(),
            )
        )


class BooksHandler(GuardedHandler):
    """Lists the books and the uploads."""

    async def get(self) -> None:
        uploads = self.library.uploads()  # First, so that a book that is done is among the covers.
        self.finish({"uploads": uploads, "books": await asyncio.to_thread(self.library.covers)})


@stream_request_body
class UploadHandler(GuardedHandler):
    """Takes a new book. The body is the file, which is kept in a private folder until it has been analysed."""

    _file: IO[bytes] | None = None

    def prepare(self) -> None:
        super().prepare()
        if self.request.method != "PUT" or self.library.only:
            raise Refusal(405, "Open the folder that holds the books' folders to add a book.")
        name, language = _file_name(self.get_query_argument("name", "")), self.get_query_argument("language", "")
        if language:
            check_language(language)
        if (size := self.request.headers.get("Content-Length", "")).isdecimal():
            try:
                limits.check_size(int(size), name)
            except InputError as error:
                raise Refusal(413, str(error)) from None
        cast(Any, self.request.connection).set_max_body_size(limits.MOST_BYTES)
        self._language = cast(LanguageCode | None, language or None)
        self._file = Path(tempfile.mkdtemp(prefix="emplot-"), name).open("wb")  # noqa: SIM115 - It outlasts this call.

    def data_received(self, chunk: bytes) -> None:
        if self._file:
            self._file.write(chunk)

    def write_error(self, status_code: int, **details: Any) -> None:
        self.set_header("Connection", "close")  # The rest of the body is not read.
        super().write_error(status_code, **details)

    def put(self) -> None:
        assert self._file
        self._file.close()
        self.library.add(Path(self._file.name), self._language)
        self._file = None
        self.finish({})

    def on_connection_close(self) -> None:
        super().on_connection_close()
        self.on_finish()

    def on_finish(self) -> None:
        if self._file:
            self._file.close()
            shutil.rmtree(Path(self._file.name).parent, ignore_errors=True)


class DismissalHandler(GuardedHandler):
    """Cancels an upload, or forgets one that is over."""

    def delete(self, number: str) -> None:
        self.library.dismiss(int(number))
        self.finish({})


class CorpusHandler(GuardedHandler):
    """Serves the corpus report."""

    async def get(self) -> None:
        if self.library.only:
            raise Refusal(404, "Open the folder that holds the books' folders to compare them.")
        self.finish(await self.library.corpus_report())


def _file_name(given: str) -> str:
    """The last part of a path from any system. A first dot would hide the book's folder."""
    name = PureWindowsPath(given).name.lstrip(". ")
    if not name or any(letter < " " for letter in name) or len(name.encode()) > LONGEST_NAME:
        raise InputError(f"{given[:60]!r} cannot be the name of a book's file. Rename it.")
    return name
