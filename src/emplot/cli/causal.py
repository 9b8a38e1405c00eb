"""`emplot causal`."""

from pathlib import Path
from typing import Annotated

import typer

from emplot.model import progress


def causal(
    events: Annotated[
        Path,
        typer.Argument(
            metavar="EVENTS.jsonl", readable=False, help='Lines of {"id": "...", "lang": "en", "events": ["...", ...]}.'
        ),
    ],
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", metavar="GRAPHS.jsonl", readable=False, help="Otherwise standard output."),
    ] = None,
    no_bonds: Annotated[bool, typer.Option("--no-bonds", help="Allow a link between any two kinds of event.")] = False,
) -> None:
    """Classify and link events that you already have. Writes a line with the graph of each story."""
    from emplot.analysis.folder import check_writable
    from emplot.causality.event_lists import graph_line, read_event_lists
    from emplot.causality.graph import link_events
    from emplot.causality.local.engine import LocalEngine
    from emplot.storage.atomic import write_whole

    stories = read_event_lists(events)
    if out and out.exists() and events.exists() and out.samefile(events):
        raise typer.BadParameter("the graphs would replace the events. Name another file.", param_hint="--out")
    if out and not out.exists():
        check_writable(out.parent)
    lines = []
    for story in stories:
        lines.append(graph_line(story, link_events(story.events, story.language, LocalEngine(), bonds=not no_bonds)))
        progress.report("Linking events", len(lines), len(stories))
    if out:
        write_whole(out, b"".join(lines))
    else:
        typer.echo(b"".join(lines), nl=False)
