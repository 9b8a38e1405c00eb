"""What `emplot analyze --llm` will take: the table of `--dry-run`, and the line before a run that asks."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from emplot.analysis.settings import Settings
from emplot.analysis.stages import analyze_book, load_book
from emplot.causality.graph import event_limit
from emplot.causality.llm.estimate import Estimate, estimate_book, format_estimates
from emplot.causality.llm.notice import before_asking, current_notice
from emplot.causality.llm.source import LlmSource
from emplot.causality.llm.store import AnswersMissing, store_folder
from emplot.cli.llm_options import print_cost
from emplot.cli.terminal import print_stderr
from emplot.corpus.folders import assign_folders
from emplot.corpus.job import Job
from emplot.corpus.planning import RunOptions, make_job
from emplot.corpus.source_book import SourceBook
from emplot.model import progress
from emplot.model.errors import InputError

MOST_TOKENS_TRIED = 250_000  # About 50,000 words. To try the stored answers on more would hold the workers up.


def print_estimates(books: Sequence[SourceBook], options: RunOptions, source: LlmSource) -> int:
    """Print what a language model would be asked, and give the exit status."""
    estimates = {}
    for assignment in assign_folders(books, options.out, options.name):
        try:
            settings = make_job(assignment, options, None)[0].settings
            estimates[assignment.folder.path.name] = _estimate(assignment.book.file, settings, source)
        except InputError as error:
            print_stderr(f"error: {assignment.book.as_named(str(error))}")
    if estimates:
        print(format_estimates(estimates))
    return int(len(estimates) < len(books))


@contextmanager
def announce_cost(jobs: Sequence[Job], source: LlmSource, *, maybe_on_workers: bool) -> Iterator[None]:
    """Say what the jobs will take before their first request, unless the stored answers suffice.

    Workers cannot tell this process before they ask, so for them that is found out ahead.
    """

    @cache
    def estimates() -> list[Estimate]:
        found = []
        for job in jobs:
            with suppress(Exception):  # The run itself reports a book that cannot be read, and goes on.
                found.append(_estimate(job.book.file, job.settings, source))
        return found

    with before_asking(lambda: print_cost(source, estimates())):
        if maybe_on_workers and not source.folder:
            worth_trying = (
                store_folder(source).exists() and sum(estimates(), Estimate()).input_tokens <= MOST_TOKENS_TRIED
            )
            if not worth_trying or any(map(_lacks_answers, jobs)):
                current_notice()()
        yield


def _estimate(file: Path, settings: Settings, source: LlmSource) -> Estimate:
    content = load_book(file, settings)[0].content
    return estimate_book(source, content, settings.events or event_limit(len(content.split())))


def _lacks_answers(job: Job) -> bool:
    with suppress(Exception), progress.working_on(job.folder.name):  # The run itself reports any other error.
        try:
            analyze_book(job.book.file, job.settings, may_ask=False, folder=job.folder, anew=job.reset)
        except AnswersMissing:
            return True
    return False
