"""What a Dask worker does with a job."""

import logging
import os
import threading

from distributed import get_worker

from emplot.corpus.job import Job, Outcome, run_job
from emplot.model.errors import ModelError
from emplot.model.log_capture import capture_log
from emplot.model.version import __version__

# A process loads its models once, and spaCy's are not made for two books at a time.
_one_at_a_time = threading.Lock()


def work(job: Job, version: str, device: str | None) -> tuple[Outcome, list[tuple[int, str]]]:
    """Run the job, and return its outcome with the (level, message) pairs that were logged, for the client to show."""
    if version != __version__:
        raise ModelError(f"A worker has emplot {__version__}, and this is {version}. Install one version everywhere.")
    if not job.book.file.exists():
        cause = "a worker does not find it. Keep the books and the results on a disk that the workers share."
        return Outcome(job.folder.name, "failed", f"{job.book.file}: {cause}"), []
    messages: list[tuple[int, str]] = []
    with _one_at_a_time, capture_log(lambda x: messages.append((x.levelno, x.getMessage())), logging.INFO):
        # Left alone, the encoder of every worker on a node would take all of its cores.
        os.environ.setdefault("EMPLOT_THREADS", str(get_worker().state.nthreads))
        if device:
            os.environ["EMPLOT_DEVICE"] = device
        return run_job(job), messages
