"""Who may ask the server, and how it says no.

The token is the first part of every path. A cookie would also go to every other server on this computer.
"""

import os
import secrets
from dataclasses import dataclass, field
from types import TracebackType
from typing import Any

from tornado.web import HTTPError, RequestHandler

from emplot.model.errors import EmplotError, describe_error
from emplot.output.page import page_html
from emplot.server.library import Library

HOST = "127.0.0.1"
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(slots=True)
class Access:
    """The server's port and secrets.

    `ticket` leads to the address once. It is what the browser is started with, which other users can see.
    """

    port: int
    token: str = field(default_factory=lambda: secrets.token_hex(24))
    ticket: str | None = field(default_factory=lambda: secrets.token_hex(24))

    @property
    def address(self) -> str:
        return f"http://{HOST}:{self.port}/{self.token}/"

    @property
    def first_address(self) -> str:
        return f"http://{HOST}:{self.port}/{self.ticket}/"


class Refusal(HTTPError):
    """An HTTP error with a `message` for the user."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(status)
        self.message = message


class GuardedHandler(RequestHandler):
    """Answers only a request that has the token, names this server as its host, and comes from no other site."""

    def initialize(self, access: Access, library: Library) -> None:
        self.access, self.library, self._is_admitted = access, library, False

    def set_default_headers(self) -> None:
        for name, value in _HEADERS.items():
            self.set_header(name, value)

    def prepare(self) -> None:
        request, access = self.request, self.access
        if request.headers.get("Host") not in (f"{HOST}:{access.port}", f"localhost:{access.port}"):
            raise Refusal(403, "emplot answers only at the address that it has printed.")
        origin = request.headers.get("Origin")
        if origin != f"http://{request.host}" and (origin is not None or request.method != "GET"):
            raise Refusal(403, "emplot answers only its own pages.")
        given = request.path.removeprefix("/").partition("/")[0].encode(errors="replace")
        if access.ticket and request.method == "GET" and secrets.compare_digest(given, access.ticket.encode()):
            access.ticket = None
            self.redirect(f"/{access.token}/")
        elif not secrets.compare_digest(given, access.token.encode()):
            raise Refusal(403, "Open the whole address that emplot open has printed. It is new after each start.")
        else:
            self._is_admitted = True

    def write_error(self, status_code: int, **details: Any) -> None:
        """Write the error as a page where the browser asked for one, and as JSON for a script."""
        error = details["exc_info"][1] if "exc_info" in details else None
        if isinstance(error, EmplotError):
            self.set_status(409)
            message = str(error)
        elif isinstance(error, Refusal):
            message = error.message
        else:
            message = describe_error(error) if error and not isinstance(error, HTTPError) else "There is no such page."
        if "text/html" not in self.request.headers.get("Accept", ""):
            self.finish({"error": message})
            return
        shelf = f"/{self.access.token}/" if getattr(self, "_is_admitted", False) else None
        page = page_html(
            __package__, "error.html", styles=("shelf",), scripts=(), data=None, message=message, shelf=shelf
        )
        self.finish(page)

    def log_exception(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if os.environ.get("EMPLOT_DEBUG"):
            super().log_exception(kind, error, trace)
