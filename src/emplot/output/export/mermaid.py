"""Mermaid flowcharts, which GitHub, Obsidian and Quarto draw."""

import logging
import re
from collections.abc import Iterator

from emplot.model.plot import Plot
from emplot.output.graphs import GraphName, to_networkx
from emplot.output.leading import INDIRECT
from emplot.output.palette import STAC, STAC_FILL

MAX_EDGES = 500  # Mermaid's default `maxEdges`, which a diagram cannot raise for itself.
_SYNTAX = re.compile(r"[^\w .,'’!?-]|_|(?<=direction) ")  # Mermaid finds `direction TB` even inside a label.


def mermaid(plot: Plot, name: GraphName) -> str:
    lines = list(_causal(plot) if name == "causal" else _undirected(plot, name))
    edges = sum(bool(re.match(r"n\d+ -", line)) for line in lines)
    if edges > MAX_EDGES:
        logging.getLogger(__name__).warning(
            "%s: Mermaid draws at most %d edges, and this graph has %d. Use --top N.", plot.title, MAX_EDGES, edges
        )
    return "flowchart TD\n" + "".join(f"  {line}\n" for line in lines)


def _causal(plot: Plot) -> Iterator[str]:
    # Our own ids, since Mermaid reserves words such as `end`.
    ids = {event.id: f"n{place}" for place, event in enumerate(plot.events, 1)}
    for event in plot.events:
        shape = f"{{{{{_label(event.text)}}}}}" if event.decision else f"({_label(event.text)})"
        yield f"{ids[event.id]}{shape}:::{event.stac}"
    for place, episode in enumerate(plot.episodes, 1):
        yield f"subgraph episode{place} [{_label(episode.title)}]"
        yield from (f"  {ids[event]}" for event in episode.events)
        yield "end"
    for link in plot.links:
        line = "-.-" if link.kind == "sequence" else "-->|indirectly|" if link.reason == INDIRECT else "-->"
        yield f"{ids[link.cause]} {line} {ids[link.effect]}"
    for stac, colour in STAC.items():
        yield f"classDef {stac} fill:{STAC_FILL[stac]},stroke:{colour.light},color:#1d1f24"


def _undirected(plot: Plot, name: GraphName) -> Iterator[str]:
    graph = to_networkx(plot, name)
    ids = {node: f"n{place}" for place, node in enumerate(graph, 1)}
    for node, attributes in graph.nodes.items():
        label = _label(attributes["label"])
        yield f"{ids[node]}[{label}]" if attributes.get("bipartite") else f"{ids[node]}({label})"
    for a, b, weight in graph.edges(data="weight"):
        yield f"{ids[a]} ---{f'|{weight}|' if weight else ''} {ids[b]}"


def _label(text: str) -> str:
    """Quoted, with an entity code for whatever could be taken for Mermaid, Markdown or HTML."""
    plain = " ".join("".join(letter if letter.isprintable() else " " for letter in text).split()) or " "
    return '"' + _SYNTAX.sub(lambda found: f"#{ord(found[0])};", plain) + '"'
