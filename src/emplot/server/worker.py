"""A process that does long work for the server, which can then still answer, show progress, and cancel."""

import asyncio
import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing.process import BaseProcess
from typing import Any, Literal

from emplot.model import progress
from emplot.model.errors import EmplotError, describe_error
from emplot.model.log_capture import capture_log

CallState = Literal["waiting", "running", "done", "failed", "cancelled"]
Pipe = Any  # Its class differs on Windows.


@dataclass(eq=False, slots=True)
class WorkerCall:
    """A call of a function in a worker. `work` and `share` are its progress, and `notes` what it has warned of."""

    function: Callable[[], Any]
    state: CallState = "waiting"
    work: str = ""
    share: float | None = None
    notes: list[str] = field(default_factory=list)
    error: str = ""
    result: Any = None
    ended: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def is_over(self) -> bool:
        return self.state not in ("waiting", "running")


class Worker:
    """Runs calls one after the other. Unless it `stays`, its process ends with the last one, and frees its memory."""

    def __init__(self, *, stays: bool) -> None:
        self._stays, self._lock, self._tasks = stays, asyncio.Lock(), dict[WorkerCall, asyncio.Task[None]]()
        self._process: tuple[BaseProcess, Pipe] | None = None
        self.latest: WorkerCall | None = None

    def submit(self, function: Callable[[], Any]) -> WorkerCall:
        call = self.latest = WorkerCall(function)
        self._tasks[call] = asyncio.create_task(self._run(call))
        return call

    def cancel(self, call: WorkerCall) -> None:
        """Cancel a call. Every file is written in one step, so the process can be killed at any time."""
        if call.state == "running":
            self._stop()
        if not call.is_over:
            call.state = "cancelled"

    async def close(self) -> None:
        for call in self._tasks:
            self.cancel(call)
        self._stop()
        await asyncio.gather(*self._tasks.values())

    async def _run(self, call: WorkerCall) -> None:
        async with self._lock:
            if call.state == "waiting":
                call.state = "running"
                await self._follow(call)
            del self._tasks[call]
            if not (self._stays or self._tasks):
                self._stop()
        call.ended.set()

    async def _follow(self, call: WorkerCall) -> None:
        self._process = self._process if self._process and self._process[0].is_alive() else _start_process()
        _, pipe = self._process
        try:
            pipe.send(call.function)
            while call.state == "running":
                changes = await asyncio.to_thread(pipe.recv)
                if call.state == "running":
                    call.notes += [note for note in changes.pop("notes", ()) if note not in call.notes]
                    for name, value in changes.items():
                        setattr(call, name, value)
        except (EOFError, OSError):
            if call.state == "running":
                call.state, call.error = "failed", "emplot was stopped, perhaps for lack of memory. Try again."
                self._stop()

    def _stop(self) -> None:
        if self._process:
            self._process[0].kill()
            self._process[0].join()
        self._process = None


def _start_process() -> tuple[BaseProcess, Pipe]:
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(theirs,))
    process.start()
    theirs.close()
    return process, ours


class _Reporter:
    """Sends the changes to a `WorkerCall`, from whichever thread."""

    def __init__(self, pipe: Pipe) -> None:
        self._pipe, self._sending = pipe, threading.Lock()

    def send(self, **changes: object) -> None:
        with self._sending:
            self._pipe.send(changes)

    def note(self, record: logging.LogRecord) -> None:
        self.send(notes=[record.getMessage()])

    def watch(self, work: str, done: int, total: int) -> None:
        self.send(work=work if done < total else "", share=done / total if done < total else None)


def _serve(pipe: Pipe) -> None:
    """The worker process: run each function that comes through the pipe, until the server is gone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server.
    reporter = _Reporter(pipe)
    with (
        suppress(EOFError, BrokenPipeError, ConnectionResetError),
        progress.watched_by(reporter.watch),
        capture_log(reporter.note),
    ):
        while True:
            function = pipe.recv()
            try:
                reporter.send(result=function(), state="done")
            except EmplotError as error:
                reporter.send(error=str(error), state="failed")
            except Exception as error:
                if os.environ.get("EMPLOT_DEBUG"):
                    raise
                reporter.send(error=describe_error(error), state="failed")
