"""Which request goes where, and running the server until it is stopped."""

import asyncio
import signal
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application

from emplot.model.errors import InputError
from emplot.server import report, shelf
from emplot.server.guard import HOST, Access, GuardedHandler, Refusal
from emplot.server.library import Library
from emplot.server.tasks import CORPUS_REPORT

MOST_REQUEST_BYTES = 100_000  # Of any but an upload.

_ROUTES: dict[str, type[GuardedHandler]] = {
    "/": shelf.ShelfHandler,
    "/books": shelf.BooksHandler,
    "/uploads": shelf.UploadHandler,
    r"/uploads/(\d{1,9})": shelf.DismissalHandler,
    f"/{CORPUS_REPORT}": shelf.CorpusHandler,
    "/([^/]+)/report.html": report.ReportHandler,
    "/([^/]+)/folder": report.RemovalHandler,
    "/([^/]+)/download": report.DownloadHandler,
    "/([^/]+)/status": report.StatusHandler,
    "/([^/]+)/corrections": report.CorrectionsHandler,
    "/([^/]+)/history": report.HistoryHandler,
}


class _NotFoundHandler(GuardedHandler):
    def get(self) -> None:
        if self.request.path != f"/{self.access.token}":
            raise Refusal(404, "There is no such page.")
        self.redirect(f"/{self.access.token}/")


async def serve(folder: Path, port: int, started: Callable[[Access], None]) -> None:
    """Serve the folder until cancelled or terminated. Port 0 is any free one. `started` gets the address."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder}: is a file. Give a folder of results, and drop the book on the page that opens.")
    try:
        sockets = bind_sockets(port, HOST)
    except OSError as error:
        raise InputError(
            f"Port {port} cannot be used ({error.strerror}). Choose another, or leave --port out."
        ) from None
    access, library, stopped = Access(sockets[0].getsockname()[1]), Library(folder), asyncio.Event()
    shared = {"access": access, "library": library}
    application = Application(
        [(f"/[^/]+{path}", handler, shared) for path, handler in _ROUTES.items()],
        default_handler_class=_NotFoundHandler,
        default_handler_args=shared,
        log_function=lambda handler: None,  # A log of the paths would be one of the token.
    )
    server = HTTPServer(application, max_body_size=MOST_REQUEST_BYTES)
    server.add_sockets(sockets)
    with suppress(NotImplementedError):  # On Windows, Ctrl-C raises KeyboardInterrupt.
        for ending in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(ending, stopped.set)
    try:
        started(access)
        await stopped.wait()
    finally:
        server.stop()
        await library.close()
        await server.close_all_connections()
