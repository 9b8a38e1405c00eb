"""Keeping the results of one book's stages in memory, for a caller that analyses it after each correction."""

import logging
from collections.abc import Callable
from logging.handlers import QueueHandler
from queue import SimpleQueue
from threading import get_ident
from typing import TypeVar

from emplot.storage.memo import Memo

T = TypeVar("T")


class Reuse(Memo):
    """Given to `plot_of` again and again, it lets that repeat only the stages whose inputs have changed.

    The plot is always that of a fresh call, and so are the warnings that are logged. It is not thread-safe.
    """

    def get(self, stage: str, inputs: object, compute: Callable[[], T]) -> T:
        is_new = False

        def computed() -> tuple[T, list[logging.LogRecord]]:
            nonlocal is_new
            is_new = True
            return _with_warnings(compute)

        result, warnings = super().get(stage, inputs, computed)
        for record in () if is_new else warnings:
            logging.getLogger(record.name).handle(record)
        return result


def _with_warnings(compute: Callable[[], T]) -> tuple[T, list[logging.LogRecord]]:
    """The result, and a copy of each warning that this thread logged meanwhile."""
    log, records, thread = logging.getLogger("emplot"), SimpleQueue[logging.LogRecord](), get_ident()
    copier = QueueHandler(records)
    copier.addFilter(lambda record: record.thread == thread and record.levelno >= logging.WARNING)
    # Any handler would silence the one that prints for a program which has set up none.
    handlers = [copier] if log.hasHandlers() or not logging.lastResort else [copier, logging.lastResort]
    for handler in handlers:
        log.addHandler(handler)
    try:
        return compute(), [records.get() for _ in range(records.qsize())]
    finally:
        for handler in handlers:
            log.removeHandler(handler)
