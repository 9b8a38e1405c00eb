"""Planning a run: each book's settings, from the options and what its folder remembers, and what can be skipped."""

import logging
import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path

from emplot.analysis.checks import check_corrections
from emplot.analysis.folder import check_replaceable, check_writable, lock_folder, with_corrections_in
from emplot.analysis.remembered_settings import (
    RememberedSettings,
    format_flag,
    read_remembered_settings,
    relative_paths,
)
from emplot.analysis.settings import Settings, setting_files
from emplot.corpus.folders import FolderAssignment
from emplot.corpus.job import Job, Outcome
from emplot.corpus.manifest import hash_inputs, is_finished, source_of, write_manifest
from emplot.corpus.meta import Row, store_row, stored_row, with_row
from emplot.files.source import source_name
from emplot.files.tables import is_missing
from emplot.model import progress
from emplot.model.errors import EmplotError

BOOKS_NAMED = 3

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True, kw_only=True)
class RunOptions:
    """What `emplot analyze` was given besides the books. What is left at its default is left to each book's folder.

    `stated` names the settings that were given all the same, as `--causal` is.
    """

    out: Path
    settings: Settings
    stated: frozenset[str] = frozenset()
    with_text: bool | None = None
    name: str | None = None
    meta: Path | None = None
    reset: bool = False
    force: bool = False

    @property
    def files(self) -> list[Path]:
        return [*setting_files(self.settings).values(), *filter(None, [self.meta])]


def plan(
    assignments: Sequence[FolderAssignment], options: RunOptions, rows: Mapping[str, Row]
) -> tuple[list[Job], list[Outcome]]:
    """Return the jobs for the books that need work, and the outcomes of the others: unchanged, or bound to fail."""
    jobs, finished = [], []
    books_by_flags: dict[str, list[str]] = defaultdict(list)
    for done, assignment in enumerate(assignments, 1):
        folder = assignment.folder.path
        _log_folder_choice(assignment)
        try:
            check_writable(folder)
            job, flags = make_job(assignment, options, rows.get(folder.name))
            books_by_flags[" ".join(flags)].append(folder.name)
            check_corrections(job.settings)
            if not options.force and _is_done(job, assignment):
                finished.append(Outcome(folder.name, "unchanged"))
            else:
                if not options.force:
                    check_replaceable(folder)
                jobs.append(job)
        except EmplotError as error:
            finished.append(Outcome(folder.name, "failed", assignment.book.as_named(str(error))))
        progress.report("Checking what has changed", done, len(assignments))
    for line, names in books_by_flags.items():
        if line:
            more = f" and {len(names) - BOOKS_NAMED} more" if len(names) > BOOKS_NAMED else ""
            log.info("%s%s: kept from before: %s (--reset forgets that).", ", ".join(names[:BOOKS_NAMED]), more, line)
    return jobs, finished


def make_job(assignment: FolderAssignment, options: RunOptions, row: Row | None) -> tuple[Job, list[str]]:
    """Return the book's job, and the flags that it keeps from before. `row` is the book's in the table of `--meta`."""
    folder, stored = assignment.folder, stored_row(assignment.folder.path)
    row = row or stored
    remembered = (
        RememberedSettings()
        if options.reset
        else read_remembered_settings(folder).without(_overridden_settings(options))
    )
    remembered = remembered.without(_settings_from_row(remembered, stored, row))
    if stored and not folder.stored:  # The first release took a cell such as R's NA for a title or a narrator.
        remembered = remembered.without([name for name, value in remembered.values.items() if is_missing(str(value))])
    settings = with_corrections_in(folder.path, with_row(replace(options.settings, **remembered.values), row))
    keeps_no_text = options.with_text is None and not options.reset and not folder.with_text
    with_text = options.with_text is not False and not keeps_no_text
    job = Job(
        assignment.book,
        folder.path,
        settings,
        inputs=None if remembered.lost else hash_inputs(assignment.book, settings, with_text=with_text),
        with_text=with_text,
        row=row,
        may_ask=options.settings.llm is not None,
        lost=remembered.lost,
        stamp=folder.stamp,
        adopted=assignment.adopted,
        reset=options.reset,
    )
    flags = [
        format_flag(name, value) + " [stored answers only]" * (name == "llm")
        for name, value in remembered.values.items()
    ]
    return job, ["--no-text"] * keeps_no_text + flags


def _overridden_settings(options: RunOptions) -> set[str]:
    given = {*options.stated, *(x.name for x in fields(Settings) if getattr(options.settings, x.name) != x.default)}
    # Either of these two rules out the other.
    return given | ({"causal"} if options.settings.llm else set()) | (set() if options.settings.causal else {"llm"})


def _settings_from_row(remembered: RememberedSettings, stored: Row, row: Row) -> list[str]:
    """The settings that came from the book's row of meta.csv, and those whose cell has just changed."""
    before, now = with_row(Settings(), stored), with_row(Settings(), row)
    cells = {name: (getattr(before, name), getattr(now, name)) for name in remembered.values}
    return [name for name, (old, new) in cells.items() if remembered.values[name] == old or new not in (None, old)]


def _is_done(job: Job, assignment: FolderAssignment) -> bool:
    """Whether the book can be skipped. If so, a new row of meta.csv or a new path is still recorded."""
    folder, book = job.folder, job.book
    if not is_finished(folder, job.inputs) or assignment.folder.record.paths != relative_paths(job.settings, folder):
        return False
    if job.row != stored_row(folder) or not (book.is_piped or source_of(folder) == book.path.resolve()):
        with lock_folder(folder) as held:
            if held.stamp != job.stamp:
                return False
            store_row(folder, job.row)
            write_manifest(folder, book, job.inputs, adopted=job.adopted)
    return True


def _log_folder_choice(assignment: FolderAssignment) -> None:
    book, folder = source_name(assignment.book.path), assignment.folder.path
    if assignment.displaced:
        taken = folder.with_name(assignment.wanted)
        log.warning("%s holds another book or other work, so %s gets %s.", taken, book, folder)
        return
    before = source_of(folder)
    if before != assignment.book.path.resolve() and (assignment.adopted or (before and os.path.lexists(before))):
        log.info("%s is the book in %s, and keeps that folder (--name gives it another).", book, folder)
