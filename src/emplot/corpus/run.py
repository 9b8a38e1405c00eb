"""A run over one book or many, and where its work is done."""

import os
from collections.abc import Generator, Sequence
from contextlib import closing, suppress

from emplot.analysis.checks import check_settings
from emplot.analysis.folder import check_writable
from emplot.corpus.folders import assign_folders
from emplot.corpus.job import Job, Outcome, Overtaken, run_job
from emplot.corpus.meta import read_meta
from emplot.corpus.planning import RunOptions, plan
from emplot.corpus.source_book import SourceBook, book_at
from emplot.language import models
from emplot.model import progress
from emplot.model.errors import InputError
from emplot.reading.book import read_book

MAX_RETRIES = 20  # For a book that other runs overtake. Each try that is lost means that one of those has finished.
# With less text than this beside the longest book, about 50,000 words, workers take longer to start than they save.
WORTH_WORKERS_BYTES = 300_000
GZIP_RATIO = 2.6  # How many times smaller gzip makes a novel.
LONGEST_NOVEL_BYTES = 3_500_000  # War and Peace. What is larger in an EPUB or a PDF is pictures.


class Run:
    """The plan for some books: the `jobs` for those that need work, and the outcomes of those that are `finished`."""

    def __init__(self, books: Sequence[SourceBook], options: RunOptions) -> None:
        check_writable(options.out)
        check_settings(options.settings)
        assignments = assign_folders(books, options.out, options.name)
        self._options, self._books = (
            options,
            {assignment.folder.path.name: assignment.book for assignment in assignments},
        )
        paths = {name: book.path for name, book in self._books.items()}
        self._rows = read_meta(options.meta, paths) if options.meta else {}
        self.jobs, self.finished = plan(assignments, options, self._rows)

    def outcomes(
        self, *, max_workers: int | None = None, scheduler: str | None = None
    ) -> Generator[Outcome, None, None]:
        """Run the jobs, and yield each outcome as it ends. Without `max_workers`, cores and memory decide."""
        with closing(run_jobs(self.jobs, max_workers=max_workers, scheduler=scheduler)) as running:
            for outcome in running:
                for _ in range(MAX_RETRIES):
                    if isinstance(outcome, Overtaken):
                        outcome = self._retry(outcome.name)
                yield outcome

    def _retry(self, name: str) -> Outcome:
        """Assign, plan and run a book anew, after another run has written to its folder."""
        book, row = self._books.pop(name), self._rows.pop(name, {})
        (assignment,) = assign_folders(
            [book_at(book.path, book.file)], self._options.out, self._options.name, self._books
        )
        self._books[assignment.folder.path.name], self._rows[assignment.folder.path.name] = book, row
        jobs, finished = plan([assignment], self._options, self._rows)
        return _run_here(jobs[0]) if jobs else finished[0]


def run_jobs(
    jobs: Sequence[Job], *, max_workers: int | None = None, scheduler: str | None = None
) -> Generator[Outcome, None, None]:
    """Yield each outcome as it ends: on the scheduler's workers, on local ones if they pay, or in this process."""
    # The longest first, so that no worker is left alone with a long book at the end.
    for_workers = sorted((job for job in jobs if _text_bytes(job.book)), key=lambda x: -_text_bytes(x.book))
    workers = 0 if scheduler else _worker_count(for_workers, max_workers)
    if not for_workers or not (scheduler or workers > 1):
        yield from map(_run_here, jobs)
        return
    from emplot.corpus import cluster

    yield from (_run_here(job) for job in jobs if not _text_bytes(job.book))
    if scheduler:
        yield from cluster.run_on_scheduler(for_workers, scheduler)
    else:
        _fetch_models(for_workers[-1])
        yield from cluster.run_locally(for_workers, workers)


def _run_here(job: Job) -> Outcome:
    with progress.working_on(job.folder.name):
        return run_job(job)


def _fetch_models(shortest: Job) -> None:
    """Fetch the models here, where the user sees the progress. One book's language is taken for that of all."""
    if not all(map(models.installed_folder, models.MODELS.values())):
        with suppress(InputError):
            models.fetch_for(shortest.settings.language or read_book(shortest.book.file).language)


def _worker_count(jobs: Sequence[Job], max_workers: int | None) -> int:
    sizes = [_text_bytes(job.book) for job in jobs]
    if max_workers is not None or len(jobs) < 2:
        return min(max_workers or 1, len(jobs))
    if sum(sizes) - max(sizes) < WORTH_WORKERS_BYTES or os.environ.get("EMPLOT_THREADS") == "1":
        return 1
    from emplot.corpus.cluster import affordable_workers

    return min(len(jobs), affordable_workers(max(sizes)))


def _text_bytes(book: SourceBook) -> int:
    """Roughly how much text a file holds. 0 for what only this process can read, such as standard input."""
    source = book.file
    try:
        size = source.stat().st_size if source.is_file() and not book.is_piped else 0
    except OSError:
        return 0
    suffix = source.suffix.lower()
    size = round(size * GZIP_RATIO) if suffix in (".gz", ".epub", ".docx") else size
    return min(size, LONGEST_NOVEL_BYTES) if suffix in (".epub", ".docx", ".pdf") else size
