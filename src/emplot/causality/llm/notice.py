"""How a command learns that its run needs answers that are not stored, before anything is sent."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from threading import Lock

_notice: ContextVar[Callable[[], None]] = ContextVar("notice", default=lambda: None)


def current_notice() -> Callable[[], None]:
    """What to call before requests are sent, or written to a batch file. Any thread may call it, and often."""
    return _notice.get()


@contextmanager
def before_asking(tell: Callable[[], None]) -> Iterator[None]:
    """Have `tell` called once if this process asks anything meanwhile. No request leaves until it has returned."""
    lock, once = Lock(), cache(tell)

    def notice() -> None:
        with lock:
            once()

    token = _notice.set(notice)
    try:
        yield
    finally:
        _notice.reset(token)
