"""Graphviz's DOT language."""

from collections.abc import Iterator
from textwrap import wrap

from emplot.model.causal import Event
from emplot.model.plot import Plot
from emplot.output.diagram import Diagram
from emplot.output.event_text import event_paragraphs
from emplot.output.export.xml import xml_safe, xml_value
from emplot.output.graphs import GraphName, to_networkx
from emplot.output.palette import MINOR, STAC, STAC_FILL, character_colour
from emplot.output.relations import edge_labels
from emplot.output.shortening import shortened

LINE_LENGTH, LONGEST_EVENT, LONGEST_TITLE = 36, 180, 70  # In letters. A tooltip has the whole text.
_FONT = "Helvetica"
_LINE = "#55585e"
_EDGE_STYLES: dict[str, dict[str, object]] = {
    "causal": {},
    "indirect": {"style": "dashed"},
    "possible": {"style": "dashed", "arrowhead": "empty", "color": "#9a9da3", "label": " possibly", "fontsize": 9},
    "sequence": {"style": "dotted", "arrowhead": "none", "penwidth": 1.5},
}


def dot(diagram: Diagram, name: GraphName) -> str:
    plot = diagram.plot
    kind, statements = ("digraph", _causal(diagram)) if name == "causal" else ("graph", _undirected(plot, name))
    title = f"graph {_attributes(label=plot.title, labelloc='t', fontname=_FONT, fontsize=16, pad=0.3, ranksep=0.35)}"
    return f"{kind} plot {{\n" + "".join(f"  {statement}\n" for statement in (title, *statements)) + "}\n"


def _causal(diagram: Diagram) -> Iterator[str]:
    plot = diagram.plot
    yield "newrank=true"  # The old ranking fails on edges between clusters.
    yield f"node {_attributes(shape='box', style='rounded,filled', fontname=_FONT, fontsize=11, margin='0.15,0.08')}"
    yield f"edge {_attributes(color=_LINE, arrowsize=0.7, fontname=_FONT, fontcolor=_LINE)}"
    yield from (_event(plot, event) for event in plot.events)
    for index, episode in enumerate(plot.episodes, 1):
        title = "\n".join(wrap(shortened(diagram.titles[episode.id], LONGEST_TITLE), LINE_LENGTH + 4))
        style = _attributes(
            label=title, tooltip=episode.title, labeljust="l", fontsize=12, style="rounded", color="#cfcdc6"
        )
        yield f"subgraph cluster_{index} {{ graph {style}; {'; '.join(map(_quoted, episode.events))} }}"
    for link in plot.links:
        own = _attributes(
            kind=link.kind, score=link.score, step=link.step, tooltip=link.reason or None, **_EDGE_STYLES[link.kind]
        )
        yield f"{_quoted(link.cause)} -> {_quoted(link.effect)} {own}"
    for cause, effect in diagram.indirect:
        own = _attributes(kind="indirect", tooltip="By way of events that are left out.", **_EDGE_STYLES["indirect"])
        yield f"{_quoted(cause)} -> {_quoted(effect)} {own}"
    for before, after in diagram.order:
        yield f"{_quoted(before)} -> {_quoted(after)} {_attributes(kind='layout', style='invis')}"


def _event(plot: Plot, event: Event) -> str:
    tags = event.stac + ", decision" * event.decision + ", turning point" * event.turning
    paragraphs = event_paragraphs(plot, event)
    lines = [line for paragraph in paragraphs for line in wrap(shortened(paragraph, LONGEST_EVENT), LINE_LENGTH)]
    label, tooltip = "\n".join([*lines, f"({tags})"]), "\n".join(paragraphs)
    marks = {name: xml_value(getattr(event, name)) for name in ("stac", "turning", "quoted", "inferred")}
    style: dict[str, object] = {"color": STAC[event.stac].light, "fillcolor": STAC_FILL[event.stac]}
    style |= {"shape": "hexagon", "style": "filled"} if event.decision else {}
    style |= {"penwidth": 3} if event.turning else {}
    style |= {"style": f"{style.get('style', 'rounded,filled')},dashed"} if event.inferred else {}
    return f"{_quoted(event.id)} {_attributes(label=label, tooltip=tooltip, order=event.order, **marks, **style)}"


def _undirected(plot: Plot, name: GraphName) -> Iterator[str]:
    graph = to_networkx(plot, name)
    ranks = {who.id: rank for rank, who in enumerate(plot.characters)}
    strongest = max((weight for *_, weight in graph.edges(data="weight", default=1)), default=1)
    yield f"node {_attributes(fontname=_FONT)}"
    yield f"edge {_attributes(fontname=_FONT, fontsize=11)}"
    for node, attributes in graph.nodes.items():
        label = "\n".join(filter(None, (attributes["label"], attributes.get("place_name"))))
        style = {"color": character_colour(ranks[node]).light} if node in ranks else {"shape": "box"}
        yield f"{_quoted(node)} {_attributes(label=label, **style)}"
    labels = edge_labels(plot) if name == "characters" else {}
    for a, b, weight in graph.edges(data="weight"):
        width, named = weight and round(0.5 + 4 * weight / strongest, 2), labels.get((min(a, b), max(a, b)))
        own = _attributes(color=MINOR.light, weight=weight, penwidth=width, label=named)
        yield f"{_quoted(a)} -- {_quoted(b)} {own}"
    for (a, b), label in labels.items():
        if not graph.has_edge(a, b):
            own = _attributes(color=MINOR.light, weight=0, style="dashed", label=label)
            yield f"{_quoted(a)} -- {_quoted(b)} {own}"


def _attributes(**attributes: object) -> str:
    return "[" + ", ".join(f"{key}={_quoted(value)}" for key, value in attributes.items() if value is not None) + "]"


def _quoted(value: object) -> str:
    """Graphviz reads backslash codes and HTML entities even inside quotes."""
    text = xml_safe(str(value)).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
    return '"' + text.replace("\r", "").replace("\n", "\\n") + '"'
