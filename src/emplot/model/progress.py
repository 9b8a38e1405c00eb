"""Progress reports from long work, for whoever displays them."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[str, int, int], None]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)

current_book: ContextVar[str | None] = ContextVar("book", default=None)
"""The name of the book that progress and warnings are about."""


def report(work: str, done: int, total: int) -> None:
    """Say that `done` of `total` units of the named work are finished."""
    if watcher := _watcher.get():
        watcher(work, done, total)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    """Send the progress reports inside the block to `watcher`, as (work, done, total)."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def working_on(book: str) -> Iterator[None]:
    """Set `current_book` inside the block."""
    token = current_book.set(book)
    try:
        yield
    finally:
        current_book.reset(token)
