"""A book that a page shows. Its results follow cast.toml and edits.toml, whoever has changed them."""

import asyncio
import hashlib
from dataclasses import asdict, dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from emplot.analysis.record import CAST, EDITS, PLOT, BookFolder
from emplot.editing import history
from emplot.editing.corrections import AnyCorrection, apply_correction
from emplot.editing.corrections.doubts import doubt_key
from emplot.editing.quoting import Quoter
from emplot.editing.rerun import is_behind
from emplot.model.errors import InputError
from emplot.model.plot import Plot
from emplot.output import plot_json
from emplot.output.report import report_html
from emplot.output.report.data import in_utf16
from emplot.server import tasks
from emplot.server.worker import Worker, WorkerCall

FileStamp = tuple[int, int, int] | None


@dataclass(frozen=True, slots=True)
class LoadedPlot:
    """A plot.json. `version` differs for every other one, and `text_version` for every other text."""

    plot: Plot
    version: str
    text_version: str


class OpenBook:
    """One book's page and corrections. It has the `worker` analyse the book again when its files have changed."""

    def __init__(self, folder: Path, worker: Worker) -> None:
        self.folder, self._worker = folder, worker
        self._call: WorkerCall | None = None
        self._tried: tuple[FileStamp, ...] = ()
        self._is_warming_up = False

    @property
    def result(self) -> LoadedPlot:
        return _load_plot(self.folder, stamp_of(self.folder / PLOT))

    def page(self, *, has_shelf: bool) -> str:
        result = self.result
        at = in_utf16(result.plot.text)
        questions = [
            asdict(x) | {"key": doubt_key(x), "start": at(x.start), "end": at(x.end)} for x in result.plot.doubts
        ]
        editing = {
            "version": result.version,
            "text": result.text_version,
            "questions": questions,
            "model": result.plot.provenance.settings.get("llm"),
            "has_shelf": has_shelf,
        }
        return report_html(result.plot, with_text=BookFolder(self.folder).with_text, editing=editing)

    def file(self) -> str:
        """The report that works from disk."""
        return report_html(self.result.plot, with_text=BookFolder(self.folder).with_text)

    def correct(self, correction: AnyCorrection, text_version: str) -> None:
        result = self.result
        if text_version != result.text_version:
            raise InputError("The book's text has changed since this page was loaded. Reload the page.")
        apply_correction(self.folder, result.plot, _quoter(result.plot.text), correction)

    def update(self, *, force: bool = False, ask: bool = False) -> None:
        """Have the worker analyse the book again. With `ask`, it asks the language model first."""
        self._tried, self._is_warming_up = self._stamps(), False
        self._call = self._worker.submit(partial(tasks.update_book, self.folder, force=force, ask=ask))

    def warm_up(self) -> None:
        """Have the worker load this book, unless it was its last, so that the first correction is quick too."""
        if self._call is None or (self._call.is_over and self._call is not self._worker.latest):
            self.update()
            self._is_warming_up = not _folder_status(self.folder, self._tried)["behind"]

    def cancel_warm_up(self) -> None:
        """Stop a mere warm-up, so that whoever leafs through several books need not wait for each."""
        if self._is_warming_up and self._stamps() == self._tried:
            self.close()

    def close(self) -> None:
        if self._call:
            self._worker.cancel(self._call)

    async def status(self) -> dict[str, Any]:
        """The state that the page polls for. If a file has changed since the last attempt, this starts the next one."""
        call, stamps = self._call, self._stamps()
        was_over = call is None or call.is_over
        status = await asyncio.to_thread(_folder_status, self.folder, stamps)
        is_unsettled = status["behind"] or (call and (call.error or call.result in ("outdated", "unanswered")))
        if call is self._call and (call is None or (was_over and stamps != self._tried and is_unsettled)):
            self.update()
        call = self._call
        assert call
        return status | {
            "busy": not (was_over and call.is_over),
            "work": call.work,
            "share": call.share,
            "error": status["error"] or call.error,
            "notes": call.notes,
            "outdated": call.result == "outdated",
            "unanswered": call.result == "unanswered",
        }

    def _stamps(self) -> tuple[FileStamp, ...]:
        return tuple(stamp_of(self.folder / name) for name in (CAST, EDITS, PLOT, history.HISTORY))


def stamp_of(file: Path) -> FileStamp:
    """A value that changes whenever the file does. None if there is no file."""
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


@lru_cache(maxsize=16)
def _folder_status(folder: Path, stamps: tuple[FileStamp, ...]) -> dict[str, Any]:
    result, steps = _load_plot(folder, stamps[2]), history.read_history(folder)
    try:
        overwritten, error = history.overwritten_steps(folder, steps), ""
    except InputError as mistake:
        overwritten, error = [], str(mistake)
    return {
        "version": result.version,
        "behind": is_behind(folder, result.plot),
        "error": error,
        "undo": steps.done[-1].label if steps.done else None,
        "redo": steps.undone[-1].label if steps.undone else None,
        "overwritten": [step.label for step in overwritten],
        "answered": [step.answers for step in steps.done if step.answers],
    }


@lru_cache(maxsize=3)
def _load_plot(folder: Path, stamp: FileStamp) -> LoadedPlot:
    plot = plot_json.load(folder)
    return LoadedPlot(plot, _digest(repr(stamp)), _digest(plot.text))


@lru_cache(maxsize=2)
def _quoter(content: str) -> Quoter:
    return Quoter(content)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]
