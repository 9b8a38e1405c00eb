"""What the commands that take `--llm` share."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from emplot.causality.llm.source import LlmSource, parse_source
from emplot.cli.terminal import print_stderr
from emplot.model.errors import InputError

if TYPE_CHECKING:
    from emplot.causality.llm.estimate import Estimate

Concurrency = Annotated[int, typer.Option(min=1, metavar="N", help="Requests to the language model at once.")]


def parse_llm_option(llm: str, concurrency: int) -> LlmSource:
    """Parse the value of `--llm`, or exit with status 2."""
    try:
        return parse_source(llm, concurrency)
    except InputError as error:
        print_stderr(f"error: {error}")
        raise typer.Exit(2) from None


def print_cost(source: LlmSource, estimates: "Iterable[Estimate]") -> None:
    """Print the requests and tokens that the run is about to take."""
    from emplot.causality.llm.estimate import Estimate

    cost = sum(estimates, Estimate())
    if cost.requests:
        requests = "1 request" if cost.requests == 1 else f"{cost.requests:,} requests"
        where = "over all rounds of the batch" if source.folder else f"to {source.label}"
        tokens = f"{round(cost.input_tokens, -2):,} tokens in and {round(cost.output_tokens, -2):,} out"
        print_stderr(f"This takes about {requests} {where}, with {tokens}, less what is already answered.")
