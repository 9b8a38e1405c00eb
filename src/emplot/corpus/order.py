"""The work for one book of a run, wherever it is done, and how it ended."""

import logging
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from emplot.analysis.folder import save
from emplot.analysis.settings import Settings
from emplot.analysis.stages import plot_of
from emplot.corpus.meta import Row, store_row
from emplot.corpus.receipt import write_receipt
from emplot.model.errors import AnswersPending, EmplotError, ModelError, described
from emplot.model.plot import Plot

LEADS_NAMED = 3

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Order:
    """A book, the folder for its results, and all that they depend on. `inputs` is the hash of that."""

    source: Path
    folder: Path
    settings: Settings
    inputs: str | None = None
    with_text: bool = True
    row: Row = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Outcome:
    """How the work on one book ended. `name` is that of its folder.

    `message` is the gist of a book that is done, or why it failed. `requests` are those that a book waits for.
    """

    name: str
    state: Literal["done", "unchanged", "waiting", "failed"]
    message: str = ""
    requests: tuple[str, ...] = field(default=(), repr=False)


def carry_out(order: Order) -> Outcome:
    """Analyse the book and write its folder. Only a `ModelError` is raised: every other book would meet it too."""
    name = order.folder.name
    try:
        plot = plot_of(order.source, order.settings)
        write_receipt(order.folder, order.source, None)
        save(plot, order.folder, with_text=order.with_text)
        store_row(order.folder, order.row)
        # What a language model failed to answer is worth asking again.
        write_receipt(order.folder, order.source, None if order.settings.llm and plot.warnings else order.inputs)
    except ModelError:
        raise
    except AnswersPending as pending:
        return Outcome(name, "waiting", requests=pending.requests)
    except EmplotError as error:
        return Outcome(name, "failed", str(error))
    except Exception as error:
        if os.environ.get("EMPLOT_DEBUG"):
            raise
        return Outcome(name, "failed", f"{order.source}: {described(error)}")
    for warning in plot.warnings:
        log.warning("%s", warning)
    return Outcome(name, "done", _gist(plot))


def _gist(plot: Plot) -> str:
    leads = ", ".join(character.name for character in plot.characters[:LEADS_NAMED]) or "no characters"
    return f"{leads}; {counted(len(plot.scenes), 'scene')}, {counted(len(plot.events), 'event')}"


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"
