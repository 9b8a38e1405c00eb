"""Progress and warnings on standard error, for every command."""

import logging
import re
import shutil
import signal
import sys
import textwrap
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import TYPE_CHECKING

from emplot.model import progress
from emplot.model.log_capture import capture_log

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

QUIET_SECONDS = 0.5  # Work that ends sooner gets no bar: it would only flicker.
LOG_SECONDS = 30.0  # Where there is no screen to draw on, a line this often shows that the run is alive.
WIDEST, NARROWEST = 110, 40  # Columns of running text.

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]+")


def printable(line: str) -> str:
    """The line without control characters: a book's title must not steer the terminal."""
    return _CONTROL.sub(" ", line)


def hanging_indent(margin: str, text: str) -> str:
    """The text beside its margin: wrapped on a screen, and on one line in a file or a pipe."""
    margin, text = printable(margin), printable(text)
    if not sys.stdout.isatty():
        return margin + text
    width = max(min(shutil.get_terminal_size().columns - 1, WIDEST), NARROWEST)
    return textwrap.fill(text, width, initial_indent=margin, subsequent_indent=" " * len(margin))


def print_stderr(line: str) -> None:
    with suppress(OSError):  # Nobody is left to tell.
        print(printable(line), file=sys.stderr, flush=True)


@contextmanager
def terminal() -> Iterator[None]:
    """Show what emplot logs and reports meanwhile, and let Ctrl-C reach the threads that report."""
    display = _ProgressBars() if sys.stderr.isatty() else _ProgressLines()
    interrupted = threading.Event()

    def interrupt(number: int, frame: FrameType | None) -> None:
        interrupted.set()
        raise KeyboardInterrupt

    def watch(work: str, done: int, total: int) -> None:
        if interrupted.is_set():
            raise KeyboardInterrupt
        display.show(work, done, total)

    listening = threading.current_thread() is threading.main_thread()
    listening = listening and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if listening:
        signal.signal(signal.SIGINT, interrupt)
    try:
        with capture_log(_MessagePrinter().show, logging.INFO), progress.watched_by(watch):
            yield
    finally:
        display.close()
        if listening:
            signal.signal(signal.SIGINT, signal.default_int_handler)


class _MessagePrinter:
    """Prints each logged message once. A warning says which book it is about."""

    def __init__(self) -> None:
        self._printed: set[str] = set()

    def show(self, record: logging.LogRecord) -> None:
        line, book = record.getMessage(), progress.current_book.get()
        if record.levelno >= logging.WARNING:
            line = f"warning: {book}: {line}" if book and book not in line else f"warning: {line}"
        if line not in self._printed:
            self._printed.add(line)
            print_stderr(line)


class _ProgressLines:
    def __init__(self) -> None:
        self._last = time.monotonic()

    def show(self, work: str, done: int, total: int) -> None:
        if done < total and time.monotonic() - self._last > LOG_SECONDS:
            self._last, book = time.monotonic(), progress.current_book.get()
            print_stderr(f"{f'{book}: ' if book else ''}{work}: {done / total:.0%}")

    def close(self) -> None:
        pass


class _ProgressBars:
    """A bar for each piece of work under way. Nothing stays on the screen."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._began: dict[tuple[str | None, str], float] = {}
        self._tasks: dict[tuple[str | None, str], TaskID] = {}
        self._bars: Progress | None = None

    def show(self, work: str, done: int, total: int) -> None:
        book = progress.current_book.get()
        with self._lock:
            for left in [key for key in self._began if key[0] not in (None, book)]:
                self._end(left)  # Its book failed halfway.
            key = (book, work)
            if done >= total:
                self._end(key)
            elif time.monotonic() - self._began.setdefault(key, time.monotonic()) >= QUIET_SECONDS or not done:
                bars = self._bars = self._bars or _start_bars()
                if key not in self._tasks:
                    self._tasks[key] = bars.add_task(printable(work))
                bars.update(self._tasks[key], completed=done, total=total)

    def close(self) -> None:
        with self._lock:
            for key in list(self._began):
                self._end(key)

    def _end(self, key: tuple[str | None, str]) -> None:
        self._began.pop(key, None)
        if self._bars and key in self._tasks:
            self._bars.remove_task(self._tasks.pop(key))
            if not self._tasks:
                self._bars.stop()
                self._bars = None


def _start_bars() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    bars = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        refresh_per_second=4,
        redirect_stdout=sys.stdout.isatty(),  # Results must not follow the bars onto standard error.
    )
    bars.start()
    return bars
