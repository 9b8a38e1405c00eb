"""Keeping the warnings that a stage logs, so that they can be given again when its result is reused."""

import logging
from collections.abc import Callable, Iterable
from logging.handlers import QueueHandler
from queue import SimpleQueue
from threading import get_ident
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Logged(NamedTuple):
    logger: str
    message: str


def with_warnings(compute: Callable[[], T]) -> tuple[T, list[Logged]]:
    """The result, and a copy of each warning that this thread logged meanwhile."""
    log, records, thread = logging.getLogger("emplot"), SimpleQueue[logging.LogRecord](), get_ident()
    copier = QueueHandler(records)
    copier.addFilter(lambda record: record.thread == thread and record.levelno >= logging.WARNING)
    # Any handler would silence the one that prints for a program which has set up none.
    handlers = [copier] if log.hasHandlers() or not logging.lastResort else [copier, logging.lastResort]
    for handler in handlers:
        log.addHandler(handler)
    try:
        result = compute()
    finally:
        for handler in handlers:
            log.removeHandler(handler)
    copies = [records.get() for _ in range(records.qsize())]
    return result, [Logged(record.name, record.getMessage()) for record in copies]


def warn_again(warnings: Iterable[Logged]) -> None:
    for logger, message in warnings:
        logging.getLogger(logger).warning("%s", message)
