"""The work for one book of a run, wherever it is done, and how it ended."""

import logging
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from emplot.analysis.fingerprint import fingerprint_of
from emplot.analysis.folder import locked, write_record, write_result, write_results
from emplot.analysis.record import REPORT, BookFolder, Record
from emplot.analysis.remembered import flag_of, paths_of
from emplot.analysis.settings import Settings, recorded
from emplot.analysis.stages import plot_of, with_own_run
from emplot.causality.llm.store import AnswersMissing
from emplot.corpus.manifest import write_manifest
from emplot.corpus.meta import Row, store_row
from emplot.corpus.source_book import SourceBook
from emplot.model.errors import AnswersPending, EmplotError, InputError, ModelError, described
from emplot.model.plot import Plot, SettingValue
from emplot.output import plot_json
from emplot.output.report import report_html
from emplot.output.report_files import read_shown_text

LEADS_NAMED = 3

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Job:
    """A book, the folder for its results, and all that they depend on. `inputs` is the hash of that.

    Unless it `may_ask`, a language model's stored answers are all that it has. `lost` are settings that the folder
    remembers and whose files are not found. `stamp` is the folder's when the order was made. With `reset`,
    a language model's graph of the first release is not carried over.
    """

    book: SourceBook
    folder: Path
    settings: Settings
    inputs: str | None = None
    with_text: bool = True
    row: Row = field(default_factory=dict)
    may_ask: bool = False
    lost: Mapping[str, SettingValue] = field(default_factory=dict)
    stamp: bytes = b""
    adopted: bool = False
    reset: bool = False


@dataclass(frozen=True, slots=True)
class Outcome:
    """How the analysis of one book ended. `analyze_many` returns one for each book.

    Attributes:
        name: The name of the book's folder.
        state: "done", "unchanged" if it was skipped, "waiting" for a batch of a language model, or "failed".
        message: For a book that is done, its leads and counts. Otherwise why it failed or was not analysed again.
        requests: The lines of a batch file for whose answers the book waits.
    """

    name: str
    state: Literal["done", "unchanged", "waiting", "failed"]
    message: str = ""
    requests: tuple[str, ...] = field(default=(), repr=False)


class Overtaken(Outcome):
    """Nothing was written, since the folder or the book has changed after the order was made."""


def run_job(order: Job) -> Outcome:
    """Analyse the book and write its folder. Only a `ModelError` is raised: every other book would meet it too."""
    name = order.folder.name
    try:
        if order.lost:
            flags = " and ".join(map(flag_of, order.lost))
            return _keep(order, f"the file or folder of {flags} is not found. Give {flags} again")
        try:
            book, settings = order.book.file, order.settings
            return _write(order, plot_of(book, settings, may_ask=order.may_ask, folder=order.folder, anew=order.reset))
        except AnswersMissing:
            again = flag_of("llm", order.settings.llm)
            return _keep(order, f"the language model's stored answers do not suffice. Give {again} to ask it again")
    except ModelError:
        raise
    except AnswersPending as pending:
        return Outcome(name, "waiting", requests=pending.requests)
    except EmplotError as error:
        return Outcome(name, "failed", order.book.as_named(str(error)))
    except Exception as error:
        if os.environ.get("EMPLOT_DEBUG"):
            raise
        return Outcome(name, "failed", order.book.as_named(f"{order.book.file}: {described(error)}"))


def _write(order: Job, plot: Plot) -> Outcome:
    folder, made = order.folder, plot.provenance
    whole = order.book.fingerprint() if order.settings.chapters else fingerprint_of(plot.text)
    paths = paths_of(order.settings, folder)
    record = Record(made.source_sha256, dict(made.settings), paths, order.with_text, whole and whole.sample())
    with locked(folder) as held:
        if held.stamp != order.stamp or made.source_sha256 != order.book.sha256:
            return _overtaken(order)
        write_results(folder, plot, record)
        # What a language model failed to answer is worth asking again.
        _sign(order, None if order.settings.llm and plot.warnings else order.inputs)
    for warning in plot.warnings:
        log.warning("%s", warning)
    return Outcome(folder.name, "done", _gist(plot))


def _keep(order: Job, cause: str) -> Outcome:
    """For a book that cannot be analysed as it was before. It fails unless its result is what was asked for."""
    folder = order.folder
    message = f"{folder}: the result is kept as it is, since {cause}, or --reset to forget all its settings."
    try:
        plot = plot_json.load(folder)
    except InputError:
        return Outcome(folder.name, "failed", message)
    asked = recorded(with_own_run(order.book.file, order.settings)) | dict(order.lost)
    if (plot.provenance.source_sha256, BookFolder(folder).settings_of_result) != (order.book.sha256, asked):
        return Outcome(folder.name, "failed", message)
    with locked(folder) as held:
        if held.stamp != order.stamp:
            return _overtaken(order)
        paths = held.record.paths | paths_of(order.settings, folder)
        write_record(folder, replace(held.record, paths=paths, with_text=order.with_text))
        if (shown := read_shown_text(folder / REPORT)) is None or shown.is_withheld == order.with_text:
            write_result(folder / REPORT, report_html(plot, with_text=order.with_text))
        _sign(order, None)
    log.warning("%s", message)
    return Outcome(folder.name, "unchanged", message)


def _sign(order: Job, inputs: str | None) -> None:
    store_row(order.folder, order.row)
    write_manifest(order.folder, order.book, inputs, adopted=order.adopted)


def _overtaken(order: Job) -> Outcome:
    return Overtaken(order.folder.name, "failed", f"{order.folder}: it or its book keeps changing. Try again later.")


def _gist(plot: Plot) -> str:
    leads = ", ".join(character.name for character in plot.characters[:LEADS_NAMED]) or "no characters"
    return f"{leads}; {counted(len(plot.scenes), 'scene')}, {counted(len(plot.events), 'event')}"


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"
