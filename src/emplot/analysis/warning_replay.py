"""Keeping the warnings that a stage logs, so that they can be given again when its result is reused."""

import logging
from collections.abc import Callable, Iterable
from threading import get_ident
from typing import NamedTuple, TypeVar

from emplot.model.log_capture import capture_log

T = TypeVar("T")


class LoggedWarning(NamedTuple):
    """A warning's text, and the name of its logger."""

    logger: str
    message: str


def record_warnings(compute: Callable[[], T]) -> tuple[T, list[LoggedWarning]]:
    """The result, and a copy of each warning that this thread logged meanwhile."""
    records: list[logging.LogRecord] = []
    with capture_log(records.append, keep_printing=True):
        result = compute()
    return result, [LoggedWarning(x.name, x.getMessage()) for x in records if x.thread == get_ident()]


def replay_warnings(warnings: Iterable[LoggedWarning]) -> None:
    for logger, message in warnings:
        logging.getLogger(logger).warning("%s", message)
