"""Mermaid flowcharts, which GitHub, Obsidian and Quarto draw."""

import logging
import re
from bisect import bisect_left
from collections.abc import Iterator

from emplot.model.plot import Plot
from emplot.output.diagram import Diagram, make_diagram
from emplot.output.event_text import event_paragraphs
from emplot.output.graphs import GraphName, to_networkx
from emplot.output.palette import STAC, STAC_FILL
from emplot.output.relations import edge_labels
from emplot.output.shortening import shortened

# Mermaid's defaults for `maxEdges` and `maxTextSize`, which a diagram cannot raise for itself.
MAX_EDGES, MAX_CHARACTERS = 500, 50_000
LONGEST_TITLE = 40  # Letters. Mermaid wraps an event's text, but makes no room for a title of several lines.
_LINES = {"causal": "-->", "possible": "-.->|possibly|", "sequence": "-.-"}
_LIMITS = f"Mermaid draws at most {MAX_EDGES} edges and {MAX_CHARACTERS:,} characters"
_SYNTAX = re.compile(r"[^\w .,'’!?-]|_|(?<=direction) ")  # Mermaid finds `direction TB` even inside a label.

_log = logging.getLogger(__name__)


def mermaid(plot: Plot, name: GraphName, top: int | None = None, *, possible: bool = False) -> str:
    """The chart. Without `top`, one that Mermaid would refuse is cut down to as many events and characters as fit."""

    def leading(count: int | None) -> str:
        return _chart(make_diagram(plot, count, possible=possible), name)

    whole = leading(top)
    if _fits(whole):
        return whole
    most = len(plot.events if name == "causal" else plot.characters)
    counts = range(1, most if top is None else 1)
    if count := bisect_left(counts, True, key=lambda count: not _fits(leading(count))):
        kept = f"{count} of {most} {'events' if name == 'causal' else 'characters'}"
        _log.warning("%s: %s, so the chart has the leading %s. DOT takes all.", plot.title, _LIMITS, kept)
        return leading(count)
    _log.warning("%s: %s, and this chart has more. Use a smaller --top N, or DOT.", plot.title, _LIMITS)
    return whole


def _chart(diagram: Diagram, name: GraphName) -> str:
    lines = _causal(diagram) if name == "causal" else _undirected(diagram.plot, name)
    return "flowchart TD\n" + "".join(f"  {line}\n" for line in lines)


def _fits(chart: str) -> bool:
    """JavaScript counts a text's length in UTF-16."""
    edges = len(re.findall(r"^  n\d+ [-~]", chart, re.MULTILINE))
    return edges <= MAX_EDGES and len(chart.encode("utf-16-le")) // 2 <= MAX_CHARACTERS


def _causal(diagram: Diagram) -> Iterator[str]:
    plot = diagram.plot
    # Our own ids, since Mermaid reserves words such as `end`.
    ids = {event.id: f"n{index}" for index, event in enumerate(plot.events, 1)}
    for event in plot.events:
        label = _label(" ".join(event_paragraphs(plot, event)))
        shape = f"{{{{{label}}}}}" if event.decision else f"({label})"
        yield f"{ids[event.id]}{shape}:::{event.stac}"
    for index, episode in enumerate(plot.episodes, 1):
        yield f"subgraph episode{index} [{_label(shortened(diagram.titles[episode.id], LONGEST_TITLE))}]"
        yield from (f"  {ids[event]}" for event in episode.events)
        yield "end"
    yield from (f"{ids[link.cause]} {_LINES[link.kind]} {ids[link.effect]}" for link in plot.links)
    yield from (f"{ids[cause]} -->|indirectly| {ids[effect]}" for cause, effect in diagram.indirect)
    yield from (f"{ids[before]} ~~~ {ids[after]}" for before, after in diagram.order)
    if turning := [ids[event.id] for event in plot.events if event.turning]:
        yield "classDef turning stroke-width:4px"
        yield f"class {','.join(turning)} turning"
    if inferred := [ids[event.id] for event in plot.events if event.inferred]:
        yield "classDef inferred stroke-dasharray:5 3"
        yield f"class {','.join(inferred)} inferred"
    for stac, colour in STAC.items():
        yield f"classDef {stac} fill:{STAC_FILL[stac]},stroke:{colour.light},color:#1d1f24"


def _undirected(plot: Plot, name: GraphName) -> Iterator[str]:
    graph = to_networkx(plot, name)
    ids = {node: f"n{index}" for index, node in enumerate(graph, 1)}
    for node, attributes in graph.nodes.items():
        label = _label(", ".join(filter(None, (attributes["label"], attributes.get("place_name")))))
        yield f"{ids[node]}[{label}]" if attributes.get("bipartite") else f"{ids[node]}({label})"
    labels = edge_labels(plot) if name == "characters" else {}
    for a, b, weight in graph.edges(data="weight"):
        relations = labels.get((min(a, b), max(a, b)))
        label = _label(f"{weight}, {relations}") if relations else weight
        yield f"{ids[a]} ---{f'|{label}|' if label else ''} {ids[b]}"
    yield from (
        f"{ids[a]} -.-|{_label(label)}| {ids[b]}" for (a, b), label in labels.items() if not graph.has_edge(a, b)
    )


def _label(text: str) -> str:
    """Quoted, with an entity code for whatever could be taken for Mermaid, Markdown or HTML."""
    plain = " ".join("".join(letter if letter.isprintable() else " " for letter in text).split()) or " "
    return '"' + _SYNTAX.sub(lambda found: f"#{ord(found[0])};", plain) + '"'
