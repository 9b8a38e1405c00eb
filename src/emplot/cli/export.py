"""`emplot export`: a plot in the formats of other tools."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal, cast, get_args

import typer

from emplot.cli.terminal import print_stderr, printable

# Spelled out again, since importing the exports would slow `emplot --help` down.
Format = Literal["gexf", "graphml", "dot", "mermaid", "csv", "conllu", "svg", "html", "json", "pdf"]
GraphChoice = Literal["characters", "scenes", "causal", "order"]
TableName = Literal[
    "scenes",
    "characters",
    "actions",
    "events",
    "links",
    "edges",
    "mentions",
    "speech",
    "tellings",
    "pruned",
    "places",
    "flashbacks",
    "relations",
    "pairs",
    "summaries",
]

_OTHER_EXTENSIONS = {"gv": "dot", "mmd": "mermaid"}
_BYTE_ORDER_MARK = "\ufeff"
_FIGURES = "Figures (svg and pdf)"


def _figure(text: str, metavar: str) -> Any:
    return typer.Option(help=text, metavar=metavar, rich_help_panel=_FIGURES)


def export(
    book: Annotated[Path, typer.Argument(help="A book's folder that `emplot analyze` wrote.", metavar="DIR/<name>")],
    to: Annotated[Format | None, typer.Option(help="The format. Otherwise the extension of -o decides.")] = None,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--out", help="The file, or for CSV a folder for all tables. Otherwise standard output."),
    ] = None,
    graph: Annotated[
        GraphChoice | None,
        typer.Option(help="Who meets whom, who is in which scene, what causes what, or story order."),
    ] = None,
    table: Annotated[TableName | None, typer.Option(help="The CSV table. `edges` is an edge list as DraCor's.")] = None,
    top: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Only the N leading characters and events.")
    ] = None,
    possible: Annotated[
        bool, typer.Option("--possible", help="Also draw the weaker links, which emplot does not claim.")
    ] = False,
    no_text: Annotated[bool, typer.Option("--no-text", help="Leave out the book's wording.")] = False,
    excel: Annotated[
        bool, typer.Option("--excel", help="Mark a CSV file as UTF-8, so that Excel shows umlauts.")
    ] = False,
    size: Annotated[str | None, _figure("column (85 mm), page (170 mm), slide, or such as 120x80mm.", "SIZE")] = None,
    font_size: Annotated[float | None, _figure("Of the smallest text. Otherwise the size decides.", "POINTS")] = None,
    title: Annotated[str | None, _figure("In place of the book's. --title= gives none.", "TEXT")] = None,
    panels: Annotated[
        list[str] | None,
        _figure(
            "The storyline's, with commas: episodes, tellers, flashbacks, times, places, characters, ways, warmth, "
            "valence, arousal, fight, erotic, talk, weight, relevance.",
            "NAMES",
        ),
    ] = None,
    characters: Annotated[list[str] | None, _figure("By name or id, with commas.", "NAMES")] = None,
    chapters: Annotated[str | None, _figure("Only these chapters, counted from 1.", "3-5")] = None,
    scenes: Annotated[str | None, _figure("Only these scenes, counted from 1.", "10-40")] = None,
    smooth: Annotated[
        float | None, _figure("The window, in per cent of the text shown. 0 for none.", "PERCENT")
    ] = None,
    no_key: Annotated[
        bool, typer.Option("--no-key", help="Leave out the legend and notes.", rich_help_panel=_FIGURES)
    ] = False,
) -> None:
    """Write a book's graphs, tables, parse or figures for other tools."""
    output = None if output == Path("-") else output
    to = to or ("csv" if table else _format_of(output))
    if to != "csv" and (table or excel):
        raise typer.BadParameter("--table and --excel go with --to csv.")
    if graph and (table or to in ("conllu", "html", "json")):
        raise typer.BadParameter(f"--graph does not go with {'--table' if table else f'--to {to}'}.")
    if possible and to not in ("dot", "mermaid", "svg", "pdf"):
        raise typer.BadParameter(
            "--possible goes with dot, mermaid, svg and pdf. Data and the report always hold every link."
        )
    if to == "pdf" and output is None and sys.stdout.isatty():
        raise typer.BadParameter("A PDF cannot be shown here. Name a file with -o.")

    from emplot.model.arguments import ArgumentError
    from emplot.output import export as exports
    from emplot.output import plot_json
    from emplot.output.export.figure.options import FigureOptions, check_figure_options
    from emplot.output.report_files import is_book_report
    from emplot.output.targets import write_targets

    plot = plot_json.load(book)

    named = panels and [name.strip() for entry in panels for name in entry.split(",") if name.strip()]
    options = FigureOptions(named, characters, chapters, scenes, smooth, title, size, font_size, key=not no_key)

    def content(name: TableName | None) -> bytes:
        try:
            check_figure_options(to, graph, options, top=top, possible=possible, option_name=_flag)
            written = exports.export(
                plot, to, graph=graph, table=name, top=top, with_text=not no_text, possible=possible, **asdict(options)
            )
        except ArgumentError as error:
            raise typer.BadParameter(printable(str(error))) from None
        return written if isinstance(written, bytes) else (_BYTE_ORDER_MARK * excel + written).encode()

    if output is None:
        sys.stdout.buffer.write(content(table))  # UTF-8 and our own line ends, whatever the console's are.
        sys.stdout.buffer.flush()
        return
    if output.is_file() and output.samefile(book / plot_json.FILE_NAME if book.is_dir() else book):
        raise typer.BadParameter(f"{output} is the plot that is being exported. Choose another -o.")
    tables = {output: table}
    if to == "csv" and not (table or graph) and _is_folder(output):
        tables = {output / f"{name}.csv": name for name in get_args(TableName)}
    own = (book if book.is_dir() else book.parent).resolve()
    if (
        output.name == "report.html"
        and output.parent.resolve() != own
        and output.with_name(plot_json.FILE_NAME).exists()
    ):
        raise typer.BadParameter(f"{output} is the report of another book's folder. Choose another -o.")
    write_targets(
        {file: content(name) for file, name in tables.items()}, lambda file: to == "html" and is_book_report(file)
    )
    for file in tables:
        print_stderr(f"Wrote {file}")


def _flag(name: str) -> str:
    return "--no-key" if name == "key" else f"--{name.replace('_', '-')}"


def _format_of(output: Path | None) -> Format:
    extension = output.suffix[1:].lower() if output else ""
    name = _OTHER_EXTENSIONS.get(extension, extension)
    if name not in get_args(Format):
        raise typer.BadParameter(f"Name a format with --to: {', '.join(get_args(Format))}.")
    return cast(Format, name)


def _is_folder(path: Path) -> bool:
    return path.is_dir() if path.exists() else not path.suffix
