"""A plot's three graphs for networkx. Every node has a `label`; what is unknown is left out of the attributes."""

from collections import defaultdict
from dataclasses import asdict, replace
from statistics import fmean
from typing import Any, Literal

import networkx as nx

from emplot.model.arguments import ArgumentError, check_argument, checked
from emplot.model.plot import Plot
from emplot.model.story import DIRECTED
from emplot.network.graphs import DIGITS, bipartite_graph, character_graph
from emplot.output.added_kinds import with_distinct_kinds
from emplot.output.chronology import flashback_share, is_in_flashback
from emplot.output.citation import chapter_at, format_spans, page_at, passage
from emplot.output.event_text import marked_text
from emplot.output.relations import by_pair

GraphName = Literal["characters", "scenes", "causal"]


@checked
def to_networkx(plot: Plot, graph: GraphName = "characters", *, scenes: slice = slice(None)) -> "nx.Graph[str]":
    """Return one of a plot's graphs as a networkx graph.

    Args:
        plot: The analysed book.
        graph: "characters" links those who share scenes, with their number as `weight`. "scenes" is bipartite, and
            links characters to the scenes in which they are present. "causal" is a directed graph of events, in
            which only the edges whose `kind` is "causal" claim a cause.
        scenes: A slice such as `slice(10, 20)` gives the character graph of those scenes alone.

    Returns:
        A new graph. Every node has a `label`, and what is unknown is left out of the attributes.
    """
    builders = {"characters": _characters, "scenes": _scenes, "causal": _causal}
    if scenes != slice(None):
        if graph != "characters":
            raise ArgumentError("`scenes` goes with the character graph only.")
        for part in ("start", "stop", "step"):
            check_argument(f"scenes.{part}", getattr(scenes, part), int | None)
        if scenes.step == 0:
            raise ArgumentError("`scenes.step` cannot be 0. Leave it out.")
        present = {who for scene in plot.scenes[scenes] for who in scene.present}
        cast = tuple(who for who in plot.characters if who.id in present)
        chosen = plot.scenes[scenes]
        holding = tuple(x for x in plot.relations if any(x.start < s.end and s.start < x.end for s in chosen))
        plot = replace(plot, characters=cast, scenes=chosen, relations=holding)
    built = builders[graph](with_distinct_kinds(plot))
    built.name = plot.title
    return built


def _characters(plot: Plot) -> "nx.Graph[str]":
    graph = character_graph(plot.characters, plot.scenes)
    nx.set_node_attributes(graph, {who.id: who.name for who in plot.characters}, "label")
    warmths = defaultdict(list)
    for pair in (pair for scene in plot.scenes for pair in scene.interactions if pair.warmth is not None):
        warmths[pair.characters].append(pair.warmth or 0.0)
    # Both calls pass over two who never meet, and so have no edge.
    nx.set_edge_attributes(graph, {pair: round(fmean(values), DIGITS) for pair, values in warmths.items()}, "warmth")
    named = {
        pair: {"relation": "; ".join(dict.fromkeys(x.kind for x in own))}
        | {x.kind: x.a for x in own if x.kind in DIRECTED}
        for pair, own in by_pair(plot.relations).items()
    }
    nx.set_edge_attributes(graph, named)
    return graph


def _scenes(plot: Plot) -> "nx.Graph[str]":
    graph = bipartite_graph(plot.characters, plot.scenes)
    names = {place.id: place.name for place in plot.places}
    for node in graph.nodes.values():
        if node["bipartite"]:
            scene = plot.scenes[node["scene"]]
            node.update(_without_none(place=scene.place, place_name=names.get(scene.place or ""), time=scene.time))
            node.update(_without_none(gap=scene.gap, flashback=flashback_share(plot, scene)))
            node.update(_without_none(label=f"Scene {node['scene'] + 1}", **_chapter_and_page(plot, node["start"])))
        else:
            node["label"] = node["name"]
    return graph


def _causal(plot: Plot) -> "nx.Graph[str]":
    episodes = {event: episode for episode in plot.episodes for event in episode.events}
    graph: nx.DiGraph[str] = nx.DiGraph()
    for event in plot.events:
        own = asdict(event)
        del own["text"]
        own |= {"label": marked_text(event)} | own.pop("index") | _chapter_and_page(plot, event.start)
        own |= {"retold": format_spans(event.retold) or None, "flashback": is_in_flashback(plot, event)}
        if event.inferred:
            own["inferred_from"] = passage(plot, event.start, event.end) or None
        if episode := episodes.get(event.id):
            own |= {"episode": episode.id, "episode_title": episode.title}
        graph.add_node(own.pop("id"), **_without_none(**own))
    for link in plot.links:
        own = asdict(link)
        graph.add_edge(own.pop("cause"), own.pop("effect"), **_without_none(**own))
    return graph


def _chapter_and_page(plot: Plot, offset: int | None) -> dict[str, str | None]:
    return {"chapter": chapter_at(plot, offset), "page": page_at(plot, offset)}


def _without_none(**attributes: object) -> dict[str, Any]:
    return {name: value for name, value in attributes.items() if value is not None}
