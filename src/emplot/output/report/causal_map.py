"""The main causes and effects, laid out by Graphviz as one figure that fits a slide. The page's script draws it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from textwrap import wrap
from typing import Any

import pygraphviz

from emplot.model.causal import Event
from emplot.model.plot import Plot
from emplot.output.diagram import EventIdPair, make_diagram
from emplot.output.event_text import marked_text

# In pixels. A laptop shows about 880 beside the text, and can shrink the figure a little without harm.
WIDTH, HEIGHT = 980, 720
_COUNTS = (28, 24, 20, 17, 14, 11, 9, 7, 5, 3)
_LETTER, _MARGIN, _LINES, _LEADING, _PADDING = 5.6, 31, 5, 15, 16
# The width of a card and the direction of the arrows. Long sentences get wide cards where the chains are short.
_SHAPES, _WIDE_SHAPES = ((200, "LR"), (200, "TB")), ((400, "LR"), (280, "LR"))
_LONG_SENTENCE = 100  # Letters.
_INCH = 72

Layout = dict[str, Any]


def causal_map(plot: Plot) -> Layout | None:
    """Lay out as many as fit of the most important events that have a cause or an effect. None if none fit."""
    indices = {event.id: index for index, event in enumerate(plot.events)}
    causal = tuple(link for link in plot.links if link.kind == "causal")
    linked = {end for link in causal for end in (link.cause, link.effect)}
    plot = replace(plot, events=tuple(event for event in plot.events if event.id in linked), links=causal)
    for count in dict.fromkeys(min(count, len(linked)) for count in _COUNTS if linked):
        lines = _lines(plot, count)
        joined = {end for ends in lines for end in ends}
        events = [event for event in plot.events if event.id in joined]
        is_long = any(len(event.text) > _LONG_SENTENCE for event in events)
        for card_width, direction in _WIDE_SHAPES * is_long + _SHAPES:
            layout = _graphviz_layout(events, lines, indices, card_width, direction)
            if layout["width"] <= WIDTH and layout["height"] <= HEIGHT:
                return layout
    return None


def _lines(plot: Plot, count: int) -> dict[EventIdPair, bool]:
    """What joins the leading events, and whether it is indirect. One that stands alone brings its surest link."""
    diagram = make_diagram(plot, count)
    lines = {(link.cause, link.effect): False for link in diagram.plot.links} | dict.fromkeys(diagram.indirect, True)
    joined = {end for ends in lines for end in ends}
    for event in diagram.plot.events:
        if event.id not in joined:
            own = (link for link in plot.links if event.id in (link.cause, link.effect))
            surest = max(own, key=lambda link: 1 if link.score is None else link.score)
            lines[surest.cause, surest.effect] = False
    return lines


def _graphviz_layout(
    events: Sequence[Event], lines: Mapping[EventIdPair, bool], indices: dict[str, int], card_width: int, direction: str
) -> Layout:
    # Graphviz sees only numbers and boxes of a fixed size, so neither a book's words nor a font can upset it.
    gaps = {"nodesep": 16 / _INCH, "ranksep": (36 if direction == "LR" else 22) / _INCH}
    graph = pygraphviz.AGraph(directed=True, strict=False, rankdir=direction, **gaps)
    letters = int((card_width - _MARGIN) / _LETTER)
    heights = {
        indices[e.id]: _PADDING + _LEADING * min(len(wrap(marked_text(e), letters)) or 1, _LINES) for e in events
    }
    # Graphviz stacks the rows of a figure that runs rightwards from the bottom up.
    for index, height in sorted(heights.items(), reverse=direction == "LR"):
        graph.add_node(index, label="", shape="box", fixedsize=True, width=card_width / _INCH, height=height / _INCH)
    edges = {(indices[cause], indices[effect]): indirect for (cause, effect), indirect in lines.items()}
    graph.add_edges_from(edges, arrowsize=0.6)
    graph.layout("dot")
    *_, width, depth = map(float, graph.graph_attr["bb"].split(","))

    def points(item: Any) -> list[tuple[float, float]]:
        """Of a node its middle; of an edge the arrow's tip, then the Bézier points. Graphviz's y runs upwards."""
        pairs = (point.removeprefix("e,").split(",") for point in item.attr["pos"].split())
        return [(round(float(x), 1), round(depth - float(y), 1)) for x, y in pairs]

    return {
        "width": width,
        "height": depth,
        "cards": [(index, *points(graph.get_node(index))[0], card_width, height) for index, height in heights.items()],
        "lines": [(*ends, indirect, points(graph.get_edge(*ends))) for ends, indirect in edges.items()],
    }
