"""The three charts as SVG files, drawn without a browser."""

import pygraphviz

from emplot.model.plot import Plot
from emplot.output.export.dot import dot
from emplot.output.export.svg.network import network_svg
from emplot.output.export.svg.storyline import STORYLINES, storyline_svg
from emplot.output.graphs import GraphName
from emplot.output.network_layout import DRAWN
from emplot.output.picture import picture_of

EVENTS = 40  # Graphviz's picture of more is metres long, and takes minutes for a long novel.


def svg(plot: Plot, name: GraphName, top: int | None = None, *, possible: bool = False) -> str:
    if name == "scenes":
        return storyline_svg(plot, top or STORYLINES)
    if name == "characters":
        return network_svg(plot, top or DRAWN)
    source = dot(picture_of(plot, top or EVENTS, possible=possible), "causal")
    return str(pygraphviz.AGraph(string=source).draw(format="svg", prog="dot").decode())
