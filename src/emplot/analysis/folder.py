"""Writing a book's folder: emplot's files, beside the two in which a user corrects it."""

import json
import logging
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path

import msgspec
from filelock import FileLock

from emplot.analysis.edit_anchors import anchors_to_store
from emplot.analysis.fingerprint import Fingerprint, fingerprint_of
from emplot.analysis.garbage_collection import reduced_garbage_collection
from emplot.analysis.paid_graph import holds_paid_graph
from emplot.analysis.record import (
    ANCHORS,
    CAST,
    EDITS,
    PAID_PLOT,
    PLOT,
    RECORD,
    REPORT,
    BookFolder,
    BookRecord,
    resolve_path,
)
from emplot.analysis.settings import Settings
from emplot.model.arguments import checked
from emplot.model.errors import InputError, OutputError
from emplot.model.plot import Plot
from emplot.narrative.corrections.reading import read_corrections
from emplot.narrative.corrections.writing import cast_toml
from emplot.output import plot_json
from emplot.output.report import report_html
from emplot.storage.atomic import DRAFTS, is_private, write_whole

LOCK = ".lock"

log = logging.getLogger(__name__)


@checked
def save(plot: Plot, folder: str | PathLike[str], *, with_text: bool | None = None) -> None:
    """Write a plot's plot.json, report.html and cast.toml into a folder.

    A cast.toml that somebody has edited is not replaced.

    Args:
        plot: The result of `analyze` or `load`.
        folder: It is created if it does not exist.
        with_text: False leaves the book's wording out of the report, and the folder remembers that. None keeps the
            folder's last choice. plot.json always holds the text.

    Raises:
        OutputError: If the folder holds another book, or cannot be written.
    """
    plot_json.check_loadable(plot)
    path, made = Path(folder).expanduser(), plot.provenance
    fingerprint = fingerprint_of(plot.text)
    _check_savable(BookFolder(path), made.source_sha256, fingerprint)  # Before a lock is left in another's folder.
    with lock_folder(path) as held:
        _check_savable(held, made.source_sha256, fingerprint)
        before = held.record
        is_whole = plot.text.strip() and not made.settings.get("chapters")
        record = BookRecord(
            made.source_sha256,
            dict(made.settings),
            {name: file for name, file in before.paths.items() if made.settings.get(name) == before.settings.get(name)},
            held.with_text if with_text is None else with_text,
            fingerprint.sample() if is_whole else before.fingerprint,
        )
        write_results(path, plot, record)


def _check_savable(folder: BookFolder, source_sha256: str, text: Fingerprint) -> None:
    if foreign := folder.foreign_file():
        raise OutputError(f"{foreign}: is not emplot's, so it is not replaced. Save to another folder.")
    check_replaceable(folder.path)
    known = folder.record.source_sha256
    if (known or folder.knows_its_text) and not ((known and known == source_sha256) or folder.likeness(text)):
        raise OutputError(f"{folder.path}: holds another book. Save to another folder, or delete this one.")


@contextmanager
def lock_folder(folder: Path) -> Iterator[BookFolder]:
    """Create and lock a book's folder, so that no other run writes there until the block ends."""
    with ExitStack() as stack:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            stack.enter_context(FileLock(folder / LOCK))
            for draft in folder.glob(DRAFTS):
                draft.unlink()
        except OSError as error:
            raise OutputError(f"{folder}: cannot be written ({error.strerror}). Choose another place.") from None
        yield BookFolder(folder)


@reduced_garbage_collection()
def write_results(folder: Path, plot: Plot, record: BookRecord) -> None:
    """Write all files of a result into a folder that `lock_folder` holds.

    The record is written first, so that the folder is known as this book's even if the run is killed.
    """
    written = {PLOT: plot_json.dumps(plot), REPORT: report_html(plot, with_text=record.with_text).encode()}
    # Asked as late as can be, since a reader may have edited the file while the book was being analysed.
    if not is_edited(folder / CAST):
        written[CAST] = cast_toml(plot).encode()
    # The events that the edits name are about to be replaced.
    held = BookFolder(folder)
    edit_paths = [paths["edits"] for paths in (record.paths, held.record.paths) if "edits" in paths]
    if anchors := anchors_to_store(folder, [folder / EDITS, *(resolve_path(path, folder) for path in edit_paths)]):
        written = {ANCHORS: anchors} | written
    if holds_paid_graph(held):
        written = {PAID_PLOT: (folder / PLOT).read_bytes()} | written
    write_record(folder, record)
    for name, content in written.items():
        write_result(folder / name, content)


def write_result(file: Path, content: str | bytes) -> None:
    """Write one file of a result. A new file is made private if plot.json is."""
    write_whole(file, content, private=not file.exists() and is_private(file.with_name(PLOT)))


def write_record(folder: Path, record: BookRecord) -> None:
    plain = msgspec.to_builtins(record, enc_hook=plot_json.plain_number, order="deterministic")
    write_whole(folder / RECORD, json.dumps(plain) + "\n")  # Unlike msgspec, it takes a path that is not Unicode.


def with_corrections_in(folder: Path, settings: Settings) -> Settings:
    """The settings with the folder's edited cast.toml and its edits.toml, unless they name other such files."""
    found = {"cast": folder / CAST} if is_edited(folder / CAST) else {}
    if (folder / EDITS).exists():
        found["edits"] = folder / EDITS
    for name, path in found.items():
        if (given := getattr(settings, name)) and Path(given).resolve() != path.resolve():
            log.warning("%s is kept but not used, because %s was given.", path, given)
    return replace(settings, cast=settings.cast or found.get("cast"), edits=settings.edits or found.get("edits"))


def check_writable(folder: Path) -> None:
    """Raise now what writing into the folder would raise after the work is done. Nothing is created."""
    try:
        nearest = next(path for path in (folder, *folder.parents) if path.exists() or path.is_symlink())
        if not nearest.is_dir():
            raise OutputError(f"{nearest}: is a file, so the results cannot go into it. Choose another folder with -o.")
        with tempfile.TemporaryFile(dir=nearest):
            pass
    except OSError as error:
        raise OutputError(f"{folder}: cannot be written ({error.strerror}). Choose another folder with -o.") from None


class _Header(msgspec.Struct):
    format: str
    version: int


def check_replaceable(folder: Path) -> None:
    """Raise `OutputError` if a newer emplot wrote the folder, since this one would lose part of that result."""
    with suppress(OSError, ValueError, RecursionError, msgspec.DecodeError):
        header = msgspec.json.decode((folder / PLOT).read_bytes(), type=_Header)
        if header.format == plot_json.FORMAT and header.version > plot_json.VERSION:
            raise OutputError(
                f"{folder / PLOT}: was written by a newer emplot (format {header.version}). "
                "Upgrade emplot, choose another folder with -o, or replace it with --force."
            )


def is_edited(cast_file: Path) -> bool:
    """Whether a cast.toml differs from what emplot wrote."""
    try:
        return cast_file.exists() and read_corrections(cast_file) is not None
    except InputError:
        return True  # emplot writes no mistakes, so this is somebody's work.
