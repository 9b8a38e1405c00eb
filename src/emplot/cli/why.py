"""`emplot why`."""

from pathlib import Path
from typing import Annotated

import typer

from emplot.cli.terminal import printable
from emplot.model.errors import InputError


def why(
    folder: Annotated[Path, typer.Argument(metavar="DIR/<name>", readable=False, help="A book's folder of results.")],
    event: Annotated[list[str], typer.Argument(metavar="WORDS", help="A few words of an event, or its id.")],
    effects: Annotated[bool, typer.Option("--effects", help="Also show what the event leads to.")] = False,
    possible: Annotated[
        bool, typer.Option("--possible", help="Also show the weaker links, which emplot does not claim.")
    ] = False,
    depth: Annotated[int, typer.Option(min=1, metavar="N", help="Follow the chain for N links.")] = 8,
) -> None:
    """Show the chain of causes behind an event, each with its chapter and passage."""
    from emplot.causality.lookup import find_event
    from emplot.output.chain_of_causes import explain_event
    from emplot.output.event_suggestions import suggestion_lines
    from emplot.output.plot_json import load
    from emplot.output.shell import shell_word

    plot, query = load(folder), " ".join(event)
    found = find_event(plot, query, str(folder))
    lines = [*explain_event(plot, found.meant, effects=effects, possible=possible, depth=depth)] if found.meant else []
    lines += suggestion_lines(plot, found, folder)
    for line in "\n".join(lines).splitlines():
        typer.echo(printable(line))
    if found.matched == "nothing":
        raise InputError(
            f"{folder}: no event or passage has the words {query!r}. "
            f"Try others, or list the events with: emplot summary {shell_word(folder)} --all"
        )
