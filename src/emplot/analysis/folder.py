"""A book's folder: the three files that emplot writes there, and the two in which a user corrects it."""

import logging
import tempfile
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path

import msgspec

from emplot.analysis.settings import Settings
from emplot.model.errors import InputError, OutputError
from emplot.model.plot import Plot
from emplot.narrative.corrections.reading import read_corrections
from emplot.narrative.corrections.writing import cast_toml
from emplot.output import plot_json
from emplot.output.report import report_html
from emplot.storage.atomic import write_whole

PLOT, REPORT, CAST, EDITS = plot_json.FILE_NAME, "report.html", "cast.toml", "edits.toml"

log = logging.getLogger(__name__)


def save(plot: Plot, folder: str | PathLike[str], *, with_text: bool = True) -> None:
    """Write plot.json, report.html and cast.toml into the folder. A cast.toml that somebody edited is left alone.

    `with_text=False` leaves the book's wording out of the report; plot.json always holds it.
    """
    folder = Path(folder).expanduser()
    written: dict[str, str | bytes] = {PLOT: plot_json.dumps(plot), REPORT: report_html(plot, with_text=with_text)}
    # Asked as late as can be, since a reader may have edited the file while the book was being analysed.
    if not _is_edited(folder / CAST):
        written[CAST] = cast_toml(plot)
    for name, content in written.items():
        write_whole(folder / name, content)


def with_corrections_in(folder: Path, settings: Settings) -> Settings:
    """The settings with the folder's edited cast.toml and its edits.toml, unless they name other such files."""
    found = {"cast": folder / CAST} if _is_edited(folder / CAST) else {}
    if settings.causal and (folder / EDITS).exists():
        found["edits"] = folder / EDITS
    for name, path in found.items():
        if (given := getattr(settings, name)) and Path(given).resolve() != path.resolve():
            log.warning("%s is kept but not used, because %s was given.", path, given)
    return replace(settings, cast=settings.cast or found.get("cast"), edits=settings.edits or found.get("edits"))


def check_writable(folder: Path) -> None:
    """Raise now what writing into the folder would raise after the work is done. Nothing is created."""
    try:
        nearest = next(place for place in (folder, *folder.parents) if place.exists() or place.is_symlink())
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
    """A newer emplot's results hold what this one could not write again."""
    with suppress(OSError, ValueError, RecursionError, msgspec.DecodeError):
        header = msgspec.json.decode((folder / PLOT).read_bytes(), type=_Header)
        if header.format == plot_json.FORMAT and header.version > plot_json.VERSION:
            raise OutputError(
                f"{folder / PLOT}: was written by a newer emplot (format {header.version}). "
                "Upgrade emplot, choose another folder with -o, or replace it with --force."
            )


def _is_edited(cast_file: Path) -> bool:
    try:
        return cast_file.exists() and read_corrections(cast_file) is not None
    except InputError:
        return True  # emplot writes no mistakes, so this is somebody's work.
