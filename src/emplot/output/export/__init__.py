"""A plot in the formats of other tools."""

from typing import Literal

from emplot.model.arguments import ArgumentError, checked
from emplot.model.errors import InputError
from emplot.model.plot import Plot
from emplot.output import plot_json
from emplot.output.export.conllu import conllu
from emplot.output.export.csv_table import csv_text
from emplot.output.export.dot import dot
from emplot.output.export.gexf import gexf
from emplot.output.export.graphml import graphml
from emplot.output.export.mermaid import mermaid
from emplot.output.export.svg import svg
from emplot.output.graphs import GraphName
from emplot.output.leading import leading_part
from emplot.output.picture import picture_of
from emplot.output.report import report_html
from emplot.output.tables import TableName, table_of
from emplot.output.wordless import has_wording, without_wording

Format = Literal["gexf", "graphml", "dot", "mermaid", "csv", "conllu", "svg", "html", "json"]

_USUAL_GRAPH: dict[Format, GraphName] = {"dot": "causal", "mermaid": "causal", "svg": "scenes"}
_TABLE_OF_GRAPH: dict[GraphName, TableName] = {"characters": "edges", "scenes": "scenes", "causal": "links"}


@checked
def export(
    plot: Plot,
    to: Format,
    *,
    graph: GraphName | None = None,
    table: TableName | None = None,
    top: int | None = None,
    with_text: bool = True,
    possible: bool = False,
) -> str:
    """What `emplot export` would write, as a string. `top` keeps only that many characters and events.

    `possible` draws the `possible` links in DOT, Mermaid and SVG. The other formats always hold them, with their kind.
    """
    if top is not None and top < 1:
        raise ArgumentError(f"`top` cannot be {top}. Give at least 1, or None for all.")
    if table and to != "csv":
        raise ArgumentError('`table` goes with the format "csv". Leave it out.')
    if graph and (table or to in ("conllu", "html", "json")):
        raise ArgumentError(f"`graph` does not go with {'`table`' if table else f'the format {to!r}'}. Leave it out.")
    if possible and to not in ("dot", "mermaid", "svg"):
        raise ArgumentError('`possible` goes with the formats "dot", "mermaid" and "svg". Leave it out.')
    if to == "json":
        plot_json.check_loadable(plot)
    if to == "conllu":
        if plot.text and not has_wording(plot):
            raise InputError(f"{plot.title}: was saved without its text. Export CoNLL-U from the full plot.json.")
        return conllu(plot if top is None else leading_part(plot, top), with_text=with_text)
    plot = plot if with_text else without_wording(plot)
    graph = graph or _USUAL_GRAPH.get(to, "characters")
    if to == "svg":
        return svg(plot, graph, top, possible=possible)
    if to == "mermaid":
        return mermaid(plot, graph, top, possible=possible)
    if to == "dot":
        return dot(picture_of(plot, top, possible=possible), graph)
    plot = plot if top is None else leading_part(plot, top)
    if to == "html":
        return report_html(plot)
    if to == "json":
        return plot_json.dumps(plot).decode()
    if to == "csv":
        return csv_text(table_of(plot, table or _TABLE_OF_GRAPH[graph]))
    return {"gexf": gexf, "graphml": graphml}[to](plot, graph)
