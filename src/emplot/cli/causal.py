"""`emplot causal`."""

from pathlib import Path
from typing import Annotated

import typer

from emplot.causality.llm.source import CONCURRENCY, check_ready
from emplot.cli.llm_options import Concurrency, parse_llm_option, print_cost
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
    bonds: Annotated[
        bool | None, typer.Option("--bonds/--no-bonds", help="Forbid a link between kinds of event that have no bond.")
    ] = None,
    llm: Annotated[
        str | None, typer.Option(metavar="PROVIDER:MODEL|batch:DIR", help="Let a language model find the links.")
    ] = None,
    concurrency: Concurrency = CONCURRENCY,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only say how many requests and tokens --llm would take.")
    ] = False,
) -> None:
    """Classify and link events that you already have. Writes a line with the graph of each story."""
    if dry_run and not llm:
        raise typer.BadParameter("it counts the requests of --llm, which is not given.", param_hint="--dry-run")
    source = parse_llm_option(llm, concurrency) if llm is not None else None

    from emplot.analysis.folder import check_writable
    from emplot.causality.event_lists import graph_line, read_event_lists
    from emplot.causality.graph import link_events
    from emplot.causality.llm.estimate import estimate_links, format_estimates
    from emplot.causality.llm.event_lists import link_lists
    from emplot.causality.llm.notice import before_asking
    from emplot.causality.local.engine import LocalEngine
    from emplot.output.targets import write_targets

    stories = read_event_lists(events)
    if source and dry_run:
        typer.echo(format_estimates({story.id: estimate_links(source, story.events) for story in stories}))
        return
    if out and out.exists() and events.exists() and out.samefile(events):
        raise typer.BadParameter("the graphs would replace the events. Name another file.", param_hint="--out")
    if out and not out.exists():
        check_writable(out.parent)
    lines = []
    if source:
        check_ready(source)
        graphs = link_lists(stories, source, bonds=bonds)
    else:
        graphs = (link_events(x.events, x.language, LocalEngine(), bonds=bool(bonds)) for x in stories)

    def print_total_cost() -> None:
        if source:
            print_cost(source, (estimate_links(source, story.events) for story in stories))

    with before_asking(print_total_cost):
        for story, graph in zip(stories, graphs, strict=True):
            lines.append(graph_line(story, graph))
            progress.report("Linking events", len(lines), len(stories))
    if out:
        write_targets({out: b"".join(lines)})
    else:
        typer.echo(b"".join(lines), nl=False)
