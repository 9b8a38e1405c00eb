"""`emplot why`."""

from pathlib import Path
from typing import Annotated

import typer

from emplot.cli.terminal import printable

OTHERS_SHOWN = 3


def why(
    folder: Annotated[Path, typer.Argument(metavar="DIR/<name>", readable=False, help="A book's folder of results.")],
    event: Annotated[list[str], typer.Argument(metavar="WORDS", help="A few words of an event, or its id.")],
    effects: Annotated[bool, typer.Option("--effects", help="Also show what the event leads to.")] = False,
    depth: Annotated[int, typer.Option(min=1, metavar="N", help="Follow the chain for N links.")] = 8,
) -> None:
    """Show the chain of causes behind an event, each with its chapter and passage."""
    from emplot.causality.lookup import matching_events
    from emplot.output.chain_of_causes import chain_lines, cited
    from emplot.output.plot_json import load

    plot = load(folder)
    meant, *others = matching_events(plot, " ".join(event), str(folder))
    lines = [*cited(plot, meant), *chain_lines(plot, meant, effects=False, depth=depth)]
    if effects:
        lines += ["", f"What [{meant.id}] leads to:", *chain_lines(plot, meant, effects=True, depth=depth)]
    if others:
        lines += ["", "If you meant another event, give its id:"]
        lines += [f"  [{other.id}] {other.text}" for other in others[:OTHERS_SHOWN]]
    for line in "\n".join(lines).split("\n"):
        typer.echo(printable(line))
