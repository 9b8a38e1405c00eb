"""`emplot analyze` from Python: many books, into one folder."""

import logging
from collections.abc import Iterable
from contextlib import closing
from os import PathLike
from pathlib import Path

from emplot.analysis.settings import Settings, for_one_book
from emplot.analysis.stages import settle_batch
from emplot.corpus.book import opened
from emplot.corpus.discovery import find_books
from emplot.corpus.job import Outcome
from emplot.corpus.planning import Call
from emplot.corpus.run import Run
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
    """Analyse books, or folders of them, into `out/<name>/` as the command does. The outcomes come in order of name.

    Unchanged books are skipped, corrections in a book's folder are used, and a failed book costs no other.
    What is left at its default is as a book's folder remembers it, unless `reset` is true.
    `jobs=None` follows cores and memory. With any but 1, a script must call this under `if __name__ == "__main__":`,
    since each worker imports it. `scheduler` is the address of a Dask cluster to use instead.
    """
    if jobs is not None and jobs < 1:
        raise ArgumentError(f"`jobs` cannot be {jobs}. Give at least 1, or None to follow cores and memory.")
    settings, table = settings or Settings(), _path(meta) if meta else None
    call = Call(out=_path(out), settings=settings, with_text=with_text, meta=table, reset=reset, force=force)
    places = [books] if isinstance(books, str | PathLike) else books
    found = find_books(map(_path, places), call.out, call.files)
    if len(found) > 1 and (setting := for_one_book(settings)):
        raise InputError(f"The setting `{setting}` is for one book, and there are {len(found)}. Leave it out.")
    with opened(found) as given:
        run = Run(given, call)
        with closing(run.outcomes(jobs=jobs, scheduler=scheduler)) as running:
            outcomes = sorted([*run.settled, *running], key=lambda outcome: outcome.name)
    for outcome in outcomes:
        if outcome.state == "failed":
            log.warning("%s", outcome.message)
    settle_batch(settings, (request for outcome in outcomes for request in outcome.requests))
    return outcomes


def _path(place: str | PathLike[str]) -> Path:
    return Path(place).expanduser()
