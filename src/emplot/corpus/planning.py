"""What a call asks of each book, given what its folder remembers, and whether that needs any work."""

import logging
import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from pathlib import Path

from emplot.analysis.checks import check_corrections
from emplot.analysis.folder import check_replaceable, check_writable, locked, with_corrections_in
from emplot.analysis.remembered import Remembered, flag_of, paths_of, remembered_in
from emplot.analysis.settings import Settings, files_of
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
        return [*files_of(self.settings).values(), *filter(None, [self.meta])]


def plan(
    places: Sequence[FolderAssignment], call: RunOptions, rows: Mapping[str, Row]
) -> tuple[list[Job], list[Outcome]]:
    """The orders for the books that need work, and the outcomes of the others: unchanged, or bound to fail."""
    orders, settled = [], []
    kept: dict[str, list[str]] = defaultdict(list)
    for done, place in enumerate(places, 1):
        folder = place.folder.path
        _tell_of_name(place)
        try:
            check_writable(folder)
            order, flags = make_job(place, call, rows.get(folder.name))
            kept[" ".join(flags)].append(folder.name)
            check_corrections(order.settings)
            if not call.force and _is_done(order, place):
                settled.append(Outcome(folder.name, "unchanged"))
            else:
                if not call.force:
                    check_replaceable(folder)
                orders.append(order)
        except EmplotError as error:
            settled.append(Outcome(folder.name, "failed", place.book.as_named(str(error))))
        progress.report("Checking what has changed", done, len(places))
    for line, names in kept.items():
        if line:
            more = f" and {len(names) - BOOKS_NAMED} more" if len(names) > BOOKS_NAMED else ""
            log.info("%s%s: kept from before: %s (--reset forgets that).", ", ".join(names[:BOOKS_NAMED]), more, line)
    return orders, settled


def make_job(place: FolderAssignment, call: RunOptions, row: Row | None) -> tuple[Job, list[str]]:
    """The order, and the flags that it keeps from before. `row` is the book's in the call's table."""
    folder, stored = place.folder, stored_row(place.folder.path)
    row = row or stored
    kept = Remembered() if call.reset else remembered_in(folder).without(_overruled(call))
    kept = kept.without(_left_to_row(kept, stored, row))
    if stored and not folder.stored:  # The first release took a cell such as R's NA for a title or a narrator.
        kept = kept.without([name for name, value in kept.values.items() if is_missing(str(value))])
    settings = with_corrections_in(folder.path, with_row(replace(call.settings, **kept.values), row))
    keeps_no_text = call.with_text is None and not call.reset and not folder.with_text
    with_text = call.with_text is not False and not keeps_no_text
    order = Job(
        place.book,
        folder.path,
        settings,
        inputs=None if kept.lost else hash_inputs(place.book, settings, with_text=with_text),
        with_text=with_text,
        row=row,
        may_ask=call.settings.llm is not None,
        lost=kept.lost,
        stamp=folder.stamp,
        adopted=place.adopted,
        reset=call.reset,
    )
    flags = [flag_of(name, value) + " [stored answers only]" * (name == "llm") for name, value in kept.values.items()]
    return order, ["--no-text"] * keeps_no_text + flags


def _overruled(call: RunOptions) -> set[str]:
    given = {*call.stated, *(x.name for x in fields(Settings) if getattr(call.settings, x.name) != x.default)}
    # Either of these two rules out the other.
    return given | ({"causal"} if call.settings.llm else set()) | (set() if call.settings.causal else {"llm"})


def _left_to_row(kept: Remembered, stored: Row, row: Row) -> list[str]:
    """The settings that came from the book's row of meta.csv, and those whose cell has just changed."""
    before, now = with_row(Settings(), stored), with_row(Settings(), row)
    cells = {name: (getattr(before, name), getattr(now, name)) for name in kept.values}
    return [name for name, (old, new) in cells.items() if kept.values[name] == old or new not in (None, old)]


def _is_done(order: Job, place: FolderAssignment) -> bool:
    """A book that is finished may still have a new row, or a new place."""
    folder, book = order.folder, order.book
    if not is_finished(folder, order.inputs) or place.folder.record.paths != paths_of(order.settings, folder):
        return False
    if order.row != stored_row(folder) or not (book.is_piped or source_of(folder) == book.path.resolve()):
        with locked(folder) as held:
            if held.stamp != order.stamp:
                return False
            store_row(folder, order.row)
            write_manifest(folder, book, order.inputs, adopted=order.adopted)
    return True


def _tell_of_name(place: FolderAssignment) -> None:
    book, folder = source_name(place.book.path), place.folder.path
    if place.displaced:
        taken = folder.with_name(place.wanted)
        log.warning("%s holds another book or other work, so %s gets %s.", taken, book, folder)
        return
    before = source_of(folder)
    if before != place.book.path.resolve() and (place.adopted or (before and os.path.lexists(before))):
        log.info("%s is the book in %s, and keeps that folder (--name gives it another).", book, folder)
