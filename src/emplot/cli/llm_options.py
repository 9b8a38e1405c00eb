"""What the commands that take `--llm` share."""

from typing import Annotated

import typer

from emplot.causality.llm.source import Source, parse_source
from emplot.cli.terminal import complain
from emplot.model.errors import InputError

Concurrency = Annotated[int, typer.Option(min=1, metavar="N", help="Requests to the language model at once.")]


def source_of(llm: str, concurrency: int) -> Source:
    try:
        return parse_source(llm, concurrency)
    except InputError as error:
        complain(f"error: {error}")
        raise typer.Exit(2) from None
