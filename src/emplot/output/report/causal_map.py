"""The main events, laid out by Graphviz as one figure that fits a slide. The page's script draws it."""

from collections.abc import Sequence
from textwrap import wrap
from typing import Any

import pygraphviz

from emplot.model.causal import Event, Link
from emplot.model.plot import Plot
from emplot.output.leading import INDIRECT, leading_part

# In pixels. A laptop shows about 880 beside the text, and can shrink the figure a little without harm.
WIDTH, HEIGHT = 980, 720
_COUNTS = (28, 24, 20, 17, 14, 11, 8, 5)
_CARD_WIDTH, _LETTERS, _LINES, _LEADING, _PADDING = 176, 26, 5, 15, 16
_INCH = 72

Layout = dict[str, Any]


def causal_map(plot: Plot) -> Layout | None:
    """As many of the most important events as fit, less those that no cause joins to the others."""
    places = {event.id: place for place, event in enumerate(plot.events)}
    for count in dict.fromkeys(min(count, len(plot.events)) for count in _COUNTS):
        part = leading_part(plot, count, pictured=True)
        links = [link for link in part.links if link.kind == "causal"]
        joined = {end for link in links for end in (link.cause, link.effect)}
        events = [event for event in part.events if event.id in joined]
        for direction in ("LR", "TB") if links else ():
            layout = _laid_out(events, links, places, direction)
            if layout["width"] <= WIDTH and layout["height"] <= HEIGHT:
                return layout
    return None


def _laid_out(events: Sequence[Event], links: Sequence[Link], places: dict[str, int], direction: str) -> Layout:
    # Graphviz sees only numbers and boxes of a fixed size, so neither a book's words nor a font can upset it.
    gaps = {"nodesep": 16 / _INCH, "ranksep": (36 if direction == "LR" else 22) / _INCH}
    graph = pygraphviz.AGraph(directed=True, strict=False, rankdir=direction, **gaps)
    heights = {places[e.id]: _PADDING + _LEADING * min(len(wrap(e.text, _LETTERS)) or 1, _LINES) for e in events}
    for place, height in heights.items():
        graph.add_node(place, label="", shape="box", fixedsize=True, width=_CARD_WIDTH / _INCH, height=height / _INCH)
    for link in links:
        graph.add_edge(places[link.cause], places[link.effect], arrowsize=0.6)
    graph.layout("dot")
    *_, width, depth = map(float, graph.graph_attr["bb"].split(","))

    def points(item: Any) -> list[tuple[float, float]]:
        """Of a node its middle; of an edge the arrow's tip, then the Bézier points. Graphviz's y runs upwards."""
        pairs = (point.removeprefix("e,").split(",") for point in item.attr["pos"].split())
        return [(round(float(x), 1), round(depth - float(y), 1)) for x, y in pairs]

    return {
        "width": width,
        "height": depth,
        "cards": [(place, *points(graph.get_node(place))[0], _CARD_WIDTH, height) for place, height in heights.items()],
        "lines": [
            (*ends, link.reason == INDIRECT, points(graph.get_edge(*ends)))
            for link in links
            for ends in [(places[link.cause], places[link.effect])]
        ],
    }
