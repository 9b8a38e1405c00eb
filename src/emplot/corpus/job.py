"""The analysis of one book of a run, in this process or on a worker, and its outcome."""

import logging
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from msgspec.structs import replace

from emplot.analysis.fingerprint import fingerprint_of
from emplot.analysis.folder import lock_folder, write_record, write_result, write_results
from emplot.analysis.record import REPORT, BookFolder, BookRecord
from emplot.analysis.remembered_settings import format_flag, relative_paths
from emplot.analysis.settings import Settings, recorded_settings
from emplot.analysis.stages import analyze_book, with_booknlp_run
from emplot.causality.llm.store import AnswersMissing
from emplot.corpus.manifest import write_manifest
from emplot.corpus.meta import Row, store_row
from emplot.corpus.source_book import SourceBook
from emplot.model.errors import AnswersPending, EmplotError, InputError, ModelError, describe_error
from emplot.model.plot import Plot, SettingValue
from emplot.output import plot_json
from emplot.output.report import report_html
from emplot.output.report_files import read_shown_text

LEADS_NAMED = 3

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Job:
    """A book to analyse, the folder for its results, and all that they depend on.

    Attributes:
        inputs: The hash of all that the results depend on. None if the book can never be skipped.
        row: The book's row of meta.csv.
        may_ask: Whether a language model may be asked. Otherwise only its stored answers are used.
        lost: The settings that the folder remembers, and whose files are not found.
        stamp: The folder's stamp when the job was planned.
        adopted: Whether the book keeps a folder of another name.
        reset: Whether to discard a language model's graph of version 0.1.0.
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
    """Nothing was written, since the folder or the book has changed since the job was planned."""


def run_job(job: Job) -> Outcome:
    """Analyse the book and write its folder. Only a `ModelError` is raised: every other book would meet it too."""
    name = job.folder.name
    try:
        if job.lost:
            flags = " and ".join(map(format_flag, job.lost))
            return _keep_old_result(job, f"the file or folder of {flags} is not found. Give {flags} again")
        try:
            book, settings = job.book.file, job.settings
            return _write_results(
                job, analyze_book(book, settings, may_ask=job.may_ask, folder=job.folder, anew=job.reset)
            )
        except AnswersMissing:
            again = format_flag("llm", job.settings.llm)
            return _keep_old_result(
                job, f"the language model's stored answers do not suffice. Give {again} to ask it again"
            )
    except ModelError:
        raise
    except AnswersPending as pending:
        return Outcome(name, "waiting", requests=pending.requests)
    except EmplotError as error:
        return Outcome(name, "failed", job.book.as_named(str(error)))
    except Exception as error:
        if os.environ.get("EMPLOT_DEBUG"):
            raise
        return Outcome(name, "failed", job.book.as_named(f"{job.book.file}: {describe_error(error)}"))


def _write_results(job: Job, plot: Plot) -> Outcome:
    folder, provenance = job.folder, plot.provenance
    fingerprint = job.book.fingerprint() if job.settings.chapters else fingerprint_of(plot.text)
    paths = relative_paths(job.settings, folder)
    record = BookRecord(
        provenance.source_sha256, dict(provenance.settings), paths, job.with_text, fingerprint and fingerprint.sample()
    )
    with lock_folder(folder) as held:
        if held.stamp != job.stamp or provenance.source_sha256 != job.book.sha256:
            return _overtaken(job)
        write_results(folder, plot, record)
        # What a language model failed to answer is worth asking again.
        _mark_finished(job, None if job.settings.llm and plot.warnings else job.inputs)
    for warning in plot.warnings:
        log.warning("%s", warning)
    return Outcome(folder.name, "done", _summary_line(plot))


def _keep_old_result(job: Job, cause: str) -> Outcome:
    """Leave the result of a book that cannot be analysed as before. It fails unless that is what was asked for."""
    folder = job.folder
    message = f"{folder}: the result is kept as it is, since {cause}, or --reset to forget all its settings."
    try:
        plot = plot_json.load(folder)
    except InputError:
        return Outcome(folder.name, "failed", message)
    asked = recorded_settings(with_booknlp_run(job.book.file, job.settings)) | dict(job.lost)
    if (plot.provenance.source_sha256, BookFolder(folder).settings_of_result) != (job.book.sha256, asked):
        return Outcome(folder.name, "failed", message)
    with lock_folder(folder) as held:
        if held.stamp != job.stamp:
            return _overtaken(job)
        paths = held.record.paths | relative_paths(job.settings, folder)
        write_record(folder, replace(held.record, paths=paths, with_text=job.with_text))
        if (shown := read_shown_text(folder / REPORT)) is None or shown.is_withheld == job.with_text:
            write_result(folder / REPORT, report_html(plot, with_text=job.with_text))
        _mark_finished(job, None)
    log.warning("%s", message)
    return Outcome(folder.name, "unchanged", message)


def _mark_finished(job: Job, inputs: str | None) -> None:
    store_row(job.folder, job.row)
    write_manifest(job.folder, job.book, inputs, adopted=job.adopted)


def _overtaken(job: Job) -> Outcome:
    return Overtaken(job.folder.name, "failed", f"{job.folder}: it or its book keeps changing. Try again later.")


def _summary_line(plot: Plot) -> str:
    leads = ", ".join(character.name for character in plot.characters[:LEADS_NAMED]) or "no characters"
    return f"{leads}; {counted(len(plot.scenes), 'scene')}, {counted(len(plot.events), 'event')}"


def counted(number: int, thing: str) -> str:
    """The number with its noun: "1 scene", "1,200 words"."""
    return f"{number:,} {thing}{'' if number == 1 else 's'}"
