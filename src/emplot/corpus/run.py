"""A run over one book or many: what needs doing, and where it is done."""

import os
from collections.abc import Generator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from emplot.analysis.checks import check_corrections, check_settings
from emplot.analysis.folder import check_replaceable, check_writable, with_corrections_in
from emplot.analysis.settings import Settings
from emplot.corpus.meta import read_meta, store_row, stored_row, with_row
from emplot.corpus.order import Order, Outcome, carry_out
from emplot.corpus.receipt import inputs_of, is_finished, source_of, write_receipt
from emplot.language import models
from emplot.model import progress
from emplot.model.errors import EmplotError, InputError
from emplot.reading.book import read_book

# With less text than this beside the longest book, about 50,000 words, workers take longer to start than they save.
WORTH_WORKERS_BYTES = 300_000
PACKING = 2.6  # How many times smaller gzip makes a novel.
LONGEST_NOVEL_BYTES = 3_500_000  # War and Peace. What is larger in an EPUB or a PDF is pictures.


def plan(
    books: Mapping[str, Path], out: Path, settings: Settings, meta: Path | None, *, with_text: bool, force: bool
) -> tuple[list[Order], list[Outcome]]:
    """The orders for the books that need work, and the outcomes of the others: unchanged, or bound to fail."""
    check_writable(out)
    check_settings(settings)
    rows = read_meta(meta, books) if meta else {}
    orders, settled = [], []
    for done, (name, source) in enumerate(books.items(), 1):
        folder = out / name
        try:
            check_writable(folder)
            row = rows.get(name) or stored_row(folder)
            chosen = with_corrections_in(folder, with_row(settings, row))
            check_corrections(chosen)
            inputs = inputs_of(source, chosen, with_text=with_text)
            _remove_drafts(folder)
            if is_finished(folder, inputs) and not force:
                store_row(folder, row)
                if source_of(folder) != source.resolve():
                    write_receipt(folder, source, inputs)
                settled.append(Outcome(name, "unchanged"))
            else:
                if not force:
                    check_replaceable(folder)
                orders.append(Order(source, folder, chosen, inputs, with_text, row))
        except EmplotError as error:
            settled.append(Outcome(name, "failed", str(error)))
        progress.report("Checking what has changed", done, len(books))
    return orders, settled


def run(
    orders: Sequence[Order], *, jobs: int | None = None, scheduler: str | None = None
) -> Generator[Outcome, None, None]:
    """Each order's outcome as it ends: on the scheduler's workers, on local ones if they pay, or in this process."""
    # The longest first, so that no worker is left alone with a long book at the end.
    shared = sorted((order for order in orders if _text_bytes(order.source)), key=lambda x: -_text_bytes(x.source))
    workers = 0 if scheduler else _workers_for(shared, jobs)
    if not shared or not (scheduler or workers > 1):
        yield from map(_carry_out_here, orders)
        return
    from emplot.corpus import cluster

    yield from (_carry_out_here(order) for order in orders if not _text_bytes(order.source))
    if scheduler:
        yield from cluster.on_scheduler(shared, scheduler)
    else:
        _fetch_models(shared[-1])
        yield from cluster.on_this_machine(shared, workers)


def _carry_out_here(order: Order) -> Outcome:
    with progress.working_on(order.folder.name):
        return carry_out(order)


def _fetch_models(shortest: Order) -> None:
    """Workers would fetch them too, but out of sight. One book's language is taken for that of all."""
    if not all(map(models.installed, models.MODELS.values())):
        with suppress(InputError):
            models.fetch_for(shortest.settings.language or read_book(shortest.source).language)


def _workers_for(orders: Sequence[Order], jobs: int | None) -> int:
    sizes = [_text_bytes(order.source) for order in orders]
    if jobs is not None or len(orders) < 2:
        return min(jobs or 1, len(orders))
    if sum(sizes) - max(sizes) < WORTH_WORKERS_BYTES or os.environ.get("EMPLOT_THREADS") == "1":
        return 1
    from emplot.corpus.cluster import room_for_workers

    return min(len(orders), room_for_workers(max(sizes)))


def _text_bytes(source: Path) -> int:
    """Roughly how much text a file holds. 0 for what only this process can read, such as standard input."""
    try:
        size = source.stat().st_size if source.is_file() else 0
    except OSError:
        return 0
    suffix = source.suffix.lower()
    size = round(size * PACKING) if suffix in (".gz", ".epub", ".docx") else size
    return min(size, LONGEST_NOVEL_BYTES) if suffix in (".epub", ".docx", ".pdf") else size


def _remove_drafts(folder: Path) -> None:
    """A run that was killed may have left a file half written, under a hidden name."""
    with suppress(OSError):
        for draft in folder.glob(".*.part"):
            draft.unlink()
