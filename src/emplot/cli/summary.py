"""`emplot summary`."""

from pathlib import Path
from typing import Annotated

import typer

from emplot.cli.terminal import hanging_indent, printable
from emplot.model.errors import InputError


def summary(
    folder: Annotated[Path, typer.Argument(metavar="DIR/<name>", readable=False, help="A book's folder of results.")],
    per_chapter: Annotated[
        int | None,
        typer.Option(
            min=0,
            metavar="N",
            help="Each chapter's N most important events. Turning points are always told, and with 0 nothing else.",
        ),
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every event.")] = False,
    story_order: Annotated[
        bool, typer.Option("--story-order", help="In the order in which the events happen, not as they are told.")
    ] = False,
) -> None:
    """Tell a book's plot chapter by chapter, with its turning points marked."""
    if everything and per_chapter is not None:
        raise typer.BadParameter("Give --all or --per-chapter, not both.")

    from emplot.output.citation import page_at
    from emplot.output.event_text import event_paragraphs
    from emplot.output.glossary import glossary
    from emplot.output.plot_json import load
    from emplot.output.summary import parts_in_story_order, summary_event_ids, summary_parts

    plot = load(folder)
    if not plot.events:
        raise InputError(f"{folder}: has no events. If it was analysed with --no-causal, analyse it again without.")
    if story_order and any(event.order is None for event in plot.events):
        raise InputError(f"{folder}: has no story order. Run `emplot analyze` on the book again.")
    parts = summary_parts(plot)
    shown = summary_event_ids(plot, parts, len(plot.events) if everything else per_chapter)
    typer.echo(printable(plot.title + (f", by {plot.author}" if plot.author else "")))
    if len(shown) < len(plot.events):
        typer.echo(f"{len(shown)} of {len(plot.events)} events; --all tells every one.")
    if any(event.turning for event in plot.events):
        typer.echo("* marks a turning point.")
    if any(event.quoted for event in plot.events if event.id in shown):
        typer.echo("Quotation marks enclose the book's own words; what stands in [brackets] there is emplot's.")
    if any(event.inferred for event in plot.events if event.id in shown):
        typer.echo(glossary()["graph"]["inferred"])
    id_width = max(map(len, shown))
    for part in parts_in_story_order(plot, shown) if story_order else parts:
        events = [event for event in part.events if event.id in shown]
        if events or per_chapter != 0:
            typer.echo(f"\n{printable(part.title)}" if part.title else "")
            if part.summary and per_chapter != 0:
                typer.echo(hanging_indent("  ", f"In a language model's words: {part.summary}"))
            elif not events:
                typer.echo("  No event was found here.")
        for event in events:
            page, (text, *notes) = page_at(plot, event.start), event_paragraphs(plot, event)
            margin = f"{'*' if event.turning else ' '} {event.id:{id_width}}  "
            typer.echo(hanging_indent(margin, text + (f" (page {page})" if page else "")))
            for note in notes:
                typer.echo(hanging_indent(" " * (len(margin) + 2), note))
