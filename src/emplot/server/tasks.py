"""What the server has its workers do."""

from functools import lru_cache
from pathlib import Path

from emplot.analysis.settings import Settings
from emplot.analysis.stage_memo import StageMemo
from emplot.corpus.planning import RunOptions
from emplot.corpus.run import Run
from emplot.corpus.source_book import book_at
from emplot.editing.rerun import RerunStatus, ask_model, rerun
from emplot.model.errors import InputError
from emplot.model.text import LanguageCode
from emplot.output.report_files import withholds_all_text

CORPUS_REPORT = "corpus.html"


def analyze_upload(file: Path, out: Path, language: LanguageCode | None) -> str:
    """Analyse a book as `emplot analyze` does one from a pipe. Returns the name of its folder."""
    run = Run([book_at(Path(file.name), file)], RunOptions(out=out, settings=Settings(language=language)))
    (outcome,) = (*run.finished, *run.outcomes(max_workers=1))
    if outcome.state == "failed":
        raise InputError(outcome.message)
    return outcome.name


def update_book(folder: Path, *, force: bool, ask: bool) -> RerunStatus:
    if ask:
        ask_model(folder)
    return rerun(folder, _reuse_for(folder), force=force)


def render_corpus_report(out: Path) -> str:
    """The corpus report. It is not written, since the folder may hold one that was made with other options."""
    from emplot.corpus.queries import CorpusQueries
    from emplot.corpus.report import corpus_report  # Its statistics take a second to import.

    file = out / CORPUS_REPORT
    return corpus_report(
        CorpusQueries(out, None, None),
        file,
        by="plot",
        column="genre",
        with_text=not withholds_all_text(file),
        back_link="./",
    )


@lru_cache(maxsize=1)  # A novel's stages take hundreds of megabytes.
def _reuse_for(folder: Path) -> StageMemo:
    return StageMemo()
