"""`emplot analyze` from Python: many books, into one folder."""

import logging
from collections.abc import Iterable
from contextlib import closing
from os import PathLike
from pathlib import Path

from emplot.analysis.settings import Settings, single_book_setting
from emplot.analysis.stages import settle_batch
from emplot.corpus.discovery import find_books
from emplot.corpus.job import Outcome
from emplot.corpus.planning import RunOptions
from emplot.corpus.run import Run
from emplot.corpus.source_book import open_books
from emplot.model.arguments import ArgumentError, checked
from emplot.model.errors import InputError

log = logging.getLogger(__name__)


@checked
def analyze_many(
    books: str | PathLike[str] | Iterable[str | PathLike[str]],
    out: str | PathLike[str],
    settings: Settings | None = None,
    *,
    meta: str | PathLike[str] | None = None,
    with_text: bool | None = None,
    reset: bool = False,
    force: bool = False,
    jobs: int | None = 1,
    scheduler: str | None = None,
) -> list[Outcome]:
    """Analyse many books into `out/<name>/`, as `emplot analyze` does.

    Unchanged books are skipped, corrections in a book's folder are used, and a book that fails does not stop the
    others. A setting that is left at its default takes the value that the book's folder remembers.

    Args:
        books: A book's file, a folder of books, or a list of those.
        out: The folder in which each book gets a folder of its own.
        settings: The options for all the books.
        meta: A table with the column `file`, and any of `title`, `author`, `narrator`, `language` and `genre`.
        with_text: False leaves the books' wording out of the reports.
        reset: Forget the settings that the folders remember.
        force: Analyse unchanged books again.
        jobs: How many books to analyse at once. None follows cores and memory. With any but 1, a script must make
            this call under `if __name__ == "__main__":`, since each worker imports it.
        scheduler: The address of a Dask scheduler whose workers analyse the books.

    Returns:
        An `Outcome` for each book, in order of name.
    """
    if jobs is not None and jobs < 1:
        raise ArgumentError(f"`jobs` cannot be {jobs}. Give at least 1, or None to follow cores and memory.")
    settings, table = settings or Settings(), _path(meta) if meta else None
    options = RunOptions(out=_path(out), settings=settings, with_text=with_text, meta=table, reset=reset, force=force)
    paths = [books] if isinstance(books, str | PathLike) else books
    found = find_books(map(_path, paths), options.out, options.files)
    if len(found) > 1 and (setting := single_book_setting(settings)):
        raise InputError(f"The setting `{setting}` is for one book, and there are {len(found)}. Leave it out.")
    with open_books(found) as opened_books:
        run = Run(opened_books, options)
        with closing(run.outcomes(max_workers=jobs, scheduler=scheduler)) as running:
            outcomes = sorted([*run.finished, *running], key=lambda outcome: outcome.name)
    for outcome in outcomes:
        if outcome.state == "failed":
            log.warning("%s", outcome.message)
    settle_batch(settings, (request for outcome in outcomes for request in outcome.requests))
    return outcomes


def _path(path: str | PathLike[str]) -> Path:
    return Path(path).expanduser()
