"""Many books on Dask: processes on this machine, or the workers of a scheduler that is already running."""

import logging
import os
import signal
import tempfile
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

import dask
import psutil
from dask.system import CPU_COUNT
from distributed import Client, KilledWorker, LocalCluster, as_completed
from distributed.system import MEMORY_LIMIT

from emplot.analysis.settings import llm_source, setting_files
from emplot.corpus.job import Job, Outcome
from emplot.corpus.worker import work
from emplot.model import progress
from emplot.model.errors import EmplotError
from emplot.model.version import __version__

# A worker's peak memory: its models, and what grows with the book. Rounded up from novels of 100,000 and 560,000 words.
WORKER_BYTES = 1_100_000_000
BYTES_PER_TEXT_BYTE = 600
CONNECT_SECONDS = 10

_ONE_THREAD = dict.fromkeys(["EMPLOT_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")
_LOCAL_CONFIG = {
    "distributed.scheduler.allowed-failures": 0,  # `_outcomes` tries again, and alone.
    # With Dask's value, every large array is mapped from the system anew.
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": None,
    "distributed.worker.profile.enabled": False,
    "distributed.admin.system-monitor.gil.enabled": False,
}

log = logging.getLogger(__name__)


def affordable_workers(longest_bytes: int) -> int:
    """How many books this machine can take at once. A container's or a cluster job's limits count."""
    configured = os.environ.get("EMPLOT_THREADS", "")
    cores = int(configured) if configured.isdecimal() else CPU_COUNT
    return max(1, min(cores, _free_memory() // (WORKER_BYTES + BYTES_PER_TEXT_BYTE * longest_bytes)))


def _free_memory() -> int:
    return int(min(MEMORY_LIMIT, psutil.virtual_memory().available))


def run_locally(jobs: Sequence[Job], workers: int) -> Iterator[Outcome]:
    """Run the jobs in that many processes of one thread each, and yield each outcome as it ends."""
    with (
        _silence_dask(),
        dask.config.set(_LOCAL_CONFIG),
        tempfile.TemporaryDirectory(prefix="emplot-", ignore_cleanup_errors=True) as scratch,
    ):
        with _children_ignore_sigint():
            cluster = LocalCluster(
                n_workers=workers,
                threads_per_worker=1,
                host="127.0.0.1",
                dashboard_address="127.0.0.1:0",
                scheduler_kwargs={"dashboard": False},
                memory_limit=None,  # Dask would restart a worker in the middle of a long book, time after time.
                local_directory=scratch,
                silence_logs=logging.CRITICAL + 1,
                env=_ONE_THREAD,
            )
        with cluster, Client(cluster, set_as_default=False) as client:
            try:
                yield from _outcomes(client, jobs)
            finally:
                _stop_at_once(cluster)


def run_on_scheduler(jobs: Sequence[Job], address: str) -> Iterator[Outcome]:
    """Run the jobs on the workers of a Dask scheduler, and yield each outcome as it ends."""
    with _silence_dask():
        try:
            client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, RuntimeError):
            raise EmplotError(
                f"{address}: no Dask scheduler answers there. Give the address that it printed, as tcp://HOST:PORT."
            ) from None
        with client:
            if not client.nthreads():
                log.info("%s has no workers yet. Waiting for them.", address)
            yield from _outcomes(client, [_with_absolute_paths(job) for job in jobs])


def _outcomes(client: Any, jobs: Sequence[Job], *, is_retry: bool = False) -> Iterator[Outcome]:
    """Dask blames a worker's death on every book that was queued there, so each of those gets a last try on its own."""
    device, suspects = os.environ.get("EMPLOT_DEVICE"), []
    pending = {
        client.submit(work, job, __version__, device, pure=False, priority=-rank): job for rank, job in enumerate(jobs)
    }
    for future in as_completed(list(pending), loop=client.loop):
        job = pending.pop(future)
        name = job.folder.name
        try:
            outcome, messages = future.result()
        except KilledWorker:
            suspects.append(job)
            continue
        except (CancelledError, OSError):
            raise EmplotError("The scheduler was lost. Run the same command again: finished books are kept.") from None
        except ImportError as error:
            raise EmplotError(f"A worker cannot run emplot ({error}). Install it where the workers run.") from None
        except RuntimeError as error:
            if "deserializ" not in str(error):
                raise
            raise EmplotError("The scheduler cannot run emplot. Install this version where it runs.") from None
        with progress.working_on(name):
            for level, message in messages:
                log.log(level, "%s", message)
        yield outcome
    for job in suspects:
        if is_retry:
            cause = "its worker died each time, perhaps for want of memory. Try it alone, or in parts with --chapters."
            yield Outcome(job.folder.name, "failed", f"{job.book.path}: {cause}")
        else:
            yield from _outcomes(client, [job], is_retry=True)


def _with_absolute_paths(job: Job) -> Job:
    """The job with absolute paths, since a worker has a working folder of its own."""
    changes: dict[str, Any] = {name: path.absolute() for name, path in setting_files(job.settings).items()}
    if (source := llm_source(job.settings)) and source.folder:
        changes["llm"] = f"batch:{source.folder}"
    settings = replace(job.settings, **changes)
    book = replace(job.book, path=job.book.path.absolute(), file=job.book.file.absolute())
    return replace(job, book=book, folder=job.folder.absolute(), settings=settings)


def _stop_at_once(cluster: Any) -> None:
    """Dask would wait for the books under way. Files are written whole, so nothing is gained by that."""
    workers = [psutil.Process(nanny.pid) for nanny in cluster.workers.values() if nanny.pid]
    closing = threading.Thread(target=cluster.close)
    closing.start()
    closing.join(0.5)
    for worker in workers:
        with suppress(psutil.Error):
            worker.kill()
    closing.join()


@contextmanager
def _children_ignore_sigint() -> Iterator[None]:
    """Ctrl-C goes to every process of the terminal. Those started meanwhile never see it: this one stops them."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


@contextmanager
def _silence_dask() -> Iterator[None]:
    """Dask logs tracebacks for what is handled here, such as a lost worker."""
    names = ("distributed", "distributed.client", "tornado", "tornado.application", "asyncio")
    loggers = {logger: logger.level for logger in map(logging.getLogger, names)}
    for logger in () if os.environ.get("EMPLOT_DEBUG") else loggers:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for logger, level in loggers.items():
            logger.setLevel(level)
