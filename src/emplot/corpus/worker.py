"""What a Dask worker does with an order."""

import logging
import os
import threading

from distributed import get_worker

from emplot.corpus.job import Job, Outcome, carry_out
from emplot.model.errors import ModelError
from emplot.model.version import __version__

# A process loads its models once, and spaCy's are not made for two books at a time.
_one_at_a_time = threading.Lock()


class _Collector(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.said: list[tuple[int, str]] = []

    def emit(self, record: logging.LogRecord) -> None:
        self.said.append((record.levelno, record.getMessage()))


def work(order: Job, version: str, device: str | None) -> tuple[Outcome, list[tuple[int, str]]]:
    """The outcome, and what was logged on the way: the user sees the client's terminal, not this one."""
    if version != __version__:
        raise ModelError(f"A worker has emplot {__version__}, and this is {version}. Install one version everywhere.")
    if not order.book.file.exists():
        cause = "a worker does not find it. Keep the books and the results on a disk that the workers share."
        return Outcome(order.folder.name, "failed", f"{order.book.file}: {cause}"), []
    logger, collector = logging.getLogger("emplot"), _Collector()
    with _one_at_a_time:
        # Left alone, the encoder of every worker on a node would take all of its cores.
        os.environ.setdefault("EMPLOT_THREADS", str(get_worker().state.nthreads))
        if device:
            os.environ["EMPLOT_DEVICE"] = device
        logger.setLevel(logging.INFO)
        logger.addHandler(collector)
        try:
            return carry_out(order), collector.said
        finally:
            logger.removeHandler(collector)
