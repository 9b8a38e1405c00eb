"""A plot in the formats of other tools."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Literal, TypedDict, Unpack, overload

from emplot.model.arguments import ArgumentError, checked
from emplot.model.errors import InputError
from emplot.model.plot import Plot
from emplot.output import plot_json
from emplot.output.diagram import make_diagram
from emplot.output.export.conllu import conllu
from emplot.output.export.csv_table import csv_text
from emplot.output.export.dot import dot
from emplot.output.export.figure.options import (
    FIGURE_FORMATS,
    FigureName,
    FigureOptions,
    character_ids,
    check_figure_options,
)
from emplot.output.export.figure.pdf import figure_pdf
from emplot.output.export.figure.svg import figure_svg
from emplot.output.export.gexf import gexf
from emplot.output.export.graphml import graphml
from emplot.output.export.mermaid import mermaid
from emplot.output.graphs import GraphName
from emplot.output.leading import leading_part
from emplot.output.redaction import has_wording, without_wording
from emplot.output.report import report_html
from emplot.output.tables import TableName, table_of

TextFormat = Literal["gexf", "graphml", "dot", "mermaid", "csv", "conllu", "svg", "html", "json"]
Format = Literal[TextFormat, "pdf"]

_USUAL_GRAPH: dict[Format, GraphName] = {"dot": "causal", "mermaid": "causal"}
_TABLE_OF_GRAPH: dict[GraphName, TableName] = {"characters": "edges", "scenes": "scenes", "causal": "links"}


class _Options(TypedDict, total=False):
    """The keywords of `export`, for its overloads."""

    graph: FigureName | None
    table: TableName | None
    top: int | None
    with_text: bool
    possible: bool
    panels: Iterable[str] | None
    characters: Iterable[str] | None
    chapters: str | int | None
    scenes: str | int | None
    smooth: float | None
    title: str | None
    size: str | None
    font_size: float | None
    key: bool


@overload
def export(plot: Plot, to: Literal["pdf"], **options: Unpack[_Options]) -> bytes: ...
@overload
def export(plot: Plot, to: TextFormat, **options: Unpack[_Options]) -> str: ...
@checked
def export(
    plot: Plot,
    to: Format,
    *,
    graph: FigureName | None = None,
    table: TableName | None = None,
    top: int | None = None,
    with_text: bool = True,
    possible: bool = False,
    panels: Iterable[str] | None = None,
    characters: Iterable[str] | None = None,
    chapters: str | int | None = None,
    scenes: str | int | None = None,
    smooth: int | float | None = None,
    title: str | None = None,
    size: str | None = None,
    font_size: int | float | None = None,
    key: bool = True,
) -> str | bytes:
    """Convert a plot to the format of another tool, as `emplot export` does. No file is written.

    Args:
        plot: The analysed book.
        to: "gexf", "graphml", "dot", "mermaid", "csv", "conllu", "html", "json", or for a figure "svg" or "pdf".
        graph: "characters", "scenes", "causal", or for a figure also "order". By default the format decides.
        table: For CSV, one of the tables of `to_dataframe`.
        top: Keep only this many of the leading characters and events.
        with_text: False leaves out the book's wording.
        possible: Also draw the "possible" links in DOT, Mermaid and figures. The other formats always hold them.
        panels: The panels of a storyline figure, such as "characters" and "valence".
        characters: The names or ids of the characters in a figure.
        chapters, scenes: The range that a figure shows, counted from 1, such as "3-5".
        smooth: The smoothing window of a figure's curves, in per cent of the text shown.
        title: A figure's title, in place of the book's.
        size: A figure's size: "column", "page", "slide", or a measure such as "120x80mm".
        font_size: The size of a figure's smallest text, in points.
        key: False leaves out a figure's legend and notes.

    Returns:
        The file's content: bytes for PDF, and otherwise a string.

    Raises:
        InputError: An option is wrong, or does not go with the format or the graph.
    """
    if top is not None and top < 1:
        raise ArgumentError(f"`top` cannot be {top}. Give at least 1, or None for all.")
    if table and to != "csv":
        raise ArgumentError('`table` goes with the format "csv". Leave it out.')
    if graph and (table or to in ("conllu", "html", "json")):
        raise ArgumentError(f"`graph` does not go with {'`table`' if table else f'the format {to!r}'}. Leave it out.")
    if possible and to not in ("dot", "mermaid", *FIGURE_FORMATS):
        raise ArgumentError('`possible` goes with the formats "dot", "mermaid", "svg" and "pdf". Leave it out.')
    options = FigureOptions(
        panels=None if panels is None else tuple(panels),
        characters=None if characters is None else tuple(characters),
        chapters=None if chapters is None else str(chapters),
        scenes=None if scenes is None else str(scenes),
        smooth=smooth,
        title=title,
        size=size,
        font_size=font_size,
        key=key,
    )
    check_figure_options(to, graph, options, top=top, possible=possible, option_name="`{}`".format)
    if to in FIGURE_FORMATS or graph == "order":
        ids = None if options.characters is None else character_ids(plot, options.characters)
        choice = asdict(options) | {"graph": graph or "scenes", "characters": ids, "top": top, "possible": possible}
        svg = figure_svg(plot if with_text else without_wording(plot), choice)
        return figure_pdf(svg) if to == "pdf" else svg
    if to == "json":
        plot_json.check_loadable(plot)
    if to == "conllu":
        if plot.text and not has_wording(plot):
            raise InputError(f"{plot.title}: was saved without its text. Export CoNLL-U from the full plot.json.")
        return conllu(plot if top is None else leading_part(plot, top), with_text=with_text)
    plot = plot if with_text else without_wording(plot)
    graph = graph or _USUAL_GRAPH.get(to, "characters")
    if to == "mermaid":
        return mermaid(plot, graph, top, possible=possible)
    if to == "dot":
        return dot(make_diagram(plot, top, possible=possible), graph)
    plot = plot if top is None else leading_part(plot, top)
    if to == "html":
        return report_html(plot)
    if to == "json":
        return plot_json.dumps(plot).decode()
    if to == "csv":
        return csv_text(table_of(plot, table or _TABLE_OF_GRAPH[graph]))
    return {"gexf": gexf, "graphml": graphml}[to](plot, graph)
