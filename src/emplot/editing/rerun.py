"""Analysing a book again from its folder alone: the text is that of plot.json, so the book's file may be gone."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal

from msgspec import structs

from emplot.analysis.checks import check_settings
from emplot.analysis.folder import is_edited, lock_folder, with_corrections_in, write_results
from emplot.analysis.garbage_collection import reduced_garbage_collection
from emplot.analysis.record import CAST, EDITS, BookFolder
from emplot.analysis.remembered_settings import format_flag, read_remembered_settings, relative_paths
from emplot.analysis.settings import Settings, llm_source, sha256_of
from emplot.analysis.stage_memo import StageMemo
from emplot.analysis.stages import LoadedBook, analyze_book
from emplot.causality.llm.store import AnswersMissing
from emplot.corpus.manifest import source_of
from emplot.editing.files import FileName
from emplot.model.errors import InputError, OutputError
from emplot.model.plot import Plot
from emplot.model.text import Text
from emplot.output import plot_json

RerunStatus = Literal["current", "outdated", "unanswered"]
"""`outdated` results are another emplot's. `unanswered` corrections wait for a language model."""

TRIES = 20  # Each that is lost means that somebody has corrected the book meanwhile.
SETTING_OF: dict[FileName, str] = {"cast.toml": "cast", "edits.toml": "edits"}


def is_behind(folder: Path, plot: Plot) -> bool:
    """Whether the plot was made with other corrections than those that the folder's two files hold now."""
    now, others = _corrections_in(folder), files_elsewhere(folder)
    return any(plot.provenance.settings.get(SETTING_OF[name]) != now[name] for name in now if name not in others)


def files_elsewhere(folder: Path) -> list[FileName]:
    """Those of the two files that are not used, because `--cast` or `--edits` has named another file."""
    kept = read_remembered_settings(BookFolder(folder))
    return [name for name, setting in SETTING_OF.items() if setting in kept.values or setting in kept.lost]


@reduced_garbage_collection()
def rerun(folder: Path, reuse: StageMemo, *, force: bool = False) -> RerunStatus:
    """Write the results anew if they are behind, or by `force`. Otherwise only `reuse` is filled and warmed up.

    A language model is never asked.
    """
    for _ in range(TRIES):
        held, corrections, before = BookFolder(folder), _corrections_in(folder), plot_json.load(folder)
        must_write, settings = force or is_behind(folder, before), _settings_of(held)
        try:
            plot = analyze_book(_book_of(before), settings, may_ask=False, folder=folder, reuse=reuse)
        except AnswersMissing:
            _check_may_be_asked(before, settings, folder)
            return "unanswered"
        if not must_write:
            reuse.warm_up()
        with lock_folder(folder) as now:
            if (now.stamp, _corrections_in(folder)) != (held.stamp, corrections):
                continue
            if not must_write:
                return "current" if plot_json.dumps(plot) == plot_json.dumps(before) else "outdated"
            made, paths = dict(plot.provenance.settings), relative_paths(settings, folder)
            write_results(
                folder, plot, structs.replace(held.record, settings=made, paths=paths, with_text=held.with_text)
            )
            return "current"
    raise OutputError(f"{folder}: keeps changing. Try again later.")


def ask_model(folder: Path) -> None:
    """Store the answers that the corrections need, for the next `rerun`."""
    before, settings = plot_json.load(folder), _settings_of(BookFolder(folder))
    _check_may_be_asked(before, settings, folder)
    check_settings(settings)
    analyze_book(_book_of(before), settings, folder=folder)


def _check_may_be_asked(before: Plot, settings: Settings, folder: Path) -> None:
    """Raise unless only the corrections lack answers. A whole book costs much more, and the command line says so."""
    with suppress(AnswersMissing):
        if (source := llm_source(settings)) and not source.folder:
            analyze_book(_book_of(before), replace(settings, cast=None, edits=None), may_ask=False, folder=folder)
            return
    again = f"emplot analyze with {format_flag('llm', settings.llm)}"
    raise InputError(f"The language model's stored answers do not suffice. To ask it, run {again}.")


def _book_of(plot: Plot) -> LoadedBook:
    text = Text(plot.text, plot.language, plot.title, plot.author, plot.chapters, plot.pages)
    return LoadedBook(text, plot.provenance.source_sha256)


def _settings_of(folder: BookFolder) -> Settings:
    kept, made = read_remembered_settings(folder), folder.record.settings
    if kept.lost:
        flags = " and ".join(map(format_flag, kept.lost))
        raise InputError(f"The file or folder of {flags} is not found. Run emplot analyze with {flags} again.")
    settings = replace(Settings(**kept.values), chapters=str(made["chapters"]) if made.get("chapters") else None)
    if made.get("booknlp") and not settings.booknlp:  # The book's file is a run of BookNLP.
        source = source_of(folder.path)
        if source is None or not source.exists():
            raise InputError("BookNLP's files for this book are not found. Run emplot analyze on them again.")
        settings = replace(settings, booknlp=source)
    return with_corrections_in(folder.path, settings)


def _corrections_in(folder: Path) -> dict[FileName, str | None]:
    cast = sha256_of(folder / CAST) if is_edited(folder / CAST) else None
    return {"cast.toml": cast, "edits.toml": sha256_of(folder / EDITS)}
