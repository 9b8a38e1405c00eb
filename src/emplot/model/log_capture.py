"""Receiving the messages that emplot logs."""

import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

Receiver = Callable[[logging.LogRecord], None]


@contextmanager
def capture_log(receive: Receiver, level: int = logging.WARNING, *, keep_printing: bool = False) -> Iterator[None]:
    """Pass each record of at least `level` to `receive`, in the thread that logs it, until the block ends.

    Python prints warnings only while a program has no handler at all. With `keep_printing` it still does so.
    """
    logger = logging.getLogger("emplot")
    handlers: list[logging.Handler] = [_Forwarder(receive, level)]
    if keep_printing and logging.lastResort and not logger.hasHandlers():
        handlers.append(logging.lastResort)
    with ExitStack() as undo:
        if level < logging.WARNING:  # By default a logger drops these.
            undo.callback(logger.setLevel, logger.level)
            logger.setLevel(level)
        for handler in handlers:
            logger.addHandler(handler)
            undo.callback(logger.removeHandler, handler)
        yield


class _Forwarder(logging.Handler):
    def __init__(self, receive: Receiver, level: int) -> None:
        super().__init__(level)
        self._receive = receive

    def emit(self, record: logging.LogRecord) -> None:
        self._receive(record)
