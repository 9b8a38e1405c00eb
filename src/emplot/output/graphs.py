"""A plot's three graphs for networkx. Every node has a `label`; what is unknown is left out of the attributes."""

from dataclasses import asdict, replace
from typing import Any, Literal

import networkx as nx

from emplot.model.arguments import ArgumentError, check_argument, checked
from emplot.model.plot import Plot
from emplot.network.graphs import bipartite_graph, character_graph
from emplot.output.citation import chapter_at, offsets, page_at

GraphName = Literal["characters", "scenes", "causal"]


@checked
def to_networkx(plot: Plot, graph: GraphName = "characters", *, scenes: slice = slice(None)) -> "nx.Graph[str]":
    """One of a plot's graphs.

    `characters`: who shares how many scenes with whom. `scenes`: characters linked to the scenes they are present in.
    `causal`: a directed graph of events, in which only the edges whose `kind` is `causal` claim a cause.
    `scenes=slice(10, 20)` gives the character graph of those scenes alone.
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
        plot = replace(plot, characters=cast, scenes=plot.scenes[scenes])
    built = builders[graph](plot)
    built.name = plot.title
    return built


def _characters(plot: Plot) -> "nx.Graph[str]":
    graph = character_graph(plot.characters, plot.scenes)
    nx.set_node_attributes(graph, {who.id: who.name for who in plot.characters}, "label")
    return graph


def _scenes(plot: Plot) -> "nx.Graph[str]":
    graph = bipartite_graph(plot.characters, plot.scenes)
    for node in graph.nodes.values():
        if node["bipartite"]:
            node.update(_known(label=f"Scene {node['scene'] + 1}", **_cited(plot, node["start"])))
        else:
            node["label"] = node["name"]
    return graph


def _causal(plot: Plot) -> "nx.Graph[str]":
    episodes = {event: episode for episode in plot.episodes for event in episode.events}
    graph: nx.DiGraph[str] = nx.DiGraph()
    for event in plot.events:
        own = asdict(event)
        own |= {"label": own.pop("text")} | own.pop("index") | _cited(plot, event.start)
        own["retold"] = offsets(event.retold) or None
        if episode := episodes.get(event.id):
            own |= {"episode": episode.id, "episode_title": episode.title}
        graph.add_node(own.pop("id"), **_known(**own))
    for link in plot.links:
        own = asdict(link)
        graph.add_edge(own.pop("cause"), own.pop("effect"), **_known(**own))
    return graph


def _cited(plot: Plot, offset: int | None) -> dict[str, str | None]:
    return {"chapter": chapter_at(plot, offset), "page": page_at(plot, offset)}


def _known(**attributes: object) -> dict[str, Any]:
    return {name: value for name, value in attributes.items() if value is not None}
