"""Dynamic GEXF 1.3, for Gephi's timeline. Time counts scenes from 1, and an interval includes both of its ends."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import Any

import networkx as nx

from emplot.model.plot import Plot
from emplot.network.graphs import meetings
from emplot.output.export.xml import Element, add, document, root
from emplot.output.graphs import GraphName, to_networkx

NAMESPACE = "http://gexf.net/1.3"
_TYPES = {bool: "boolean", int: "integer", float: "double", str: "string"}
_CHANGING = ("weight", "fight", "erotic", "talk", "warmth")

Timeline = dict[int, dict[str, float]]  # The scenes in which something exists, each with the values it has there.


def gexf(plot: Plot, name: GraphName) -> str:
    graph = to_networkx(plot, name)
    nodes, edges = _timelines(plot, graph, name)
    file = root(NAMESPACE, "gexf", version="1.3")
    meta = add(file, "meta")
    add(meta, "creator", "emplot")
    add(meta, "description", plot.title)
    direction = "directed" if graph.is_directed() else "undirected"
    body = add(
        file, "graph", mode="dynamic", defaultedgetype=direction, timeformat="double", timerepresentation="interval"
    )
    changing = _CHANGING if name == "characters" else ()
    node_keys = _declare(body, "node", graph.nodes.values(), ("label",))
    edge_keys = _declare(body, "edge", graph.edges.values(), changing)
    if changing:
        declared = add(body, "attributes", class_="edge", mode="dynamic")
        for key in changing:  # Gephi takes an edge attribute with the id `weight` for the edge's changing weight.
            add(declared, "attribute", id=key, title=key, type="double")
    listed = add(body, "nodes")
    for node, attributes in graph.nodes.items():
        if node in nodes:  # One without spells would stand there throughout, though it is in no scene.
            _fill(add(listed, "node", id=node, label=attributes["label"]), attributes, node_keys, nodes[node])
    listed = add(body, "edges")
    for index, (a, b, attributes) in enumerate(graph.edges(data=True)):
        edge = add(listed, "edge", id=index, source=a, target=b, label=attributes.get("relation"))
        _fill(edge, attributes, edge_keys, edges[frozenset((a, b))])
    return document(file)


def _timelines(
    plot: Plot, graph: "nx.Graph[str]", name: GraphName
) -> tuple[Mapping[str, Timeline], Mapping[frozenset[str], Timeline]]:
    nodes: dict[str, Timeline] = defaultdict(dict)
    edges: dict[frozenset[str], Timeline] = defaultdict(dict)
    if name == "characters":
        for time, scene in enumerate(plot.scenes, 1):
            for who in scene.present:
                nodes[who][time] = {}
            for pair in meetings(scene):
                edge = edges[frozenset(pair.characters)]
                edge[time] = {"weight": len(edge) + 1.0, "fight": pair.fight, "erotic": pair.erotic, "talk": pair.talk}
                if pair.warmth is not None:
                    edge[time]["warmth"] = pair.warmth
        return nodes, edges
    # The other two graphs grow: a node enters with its first scene and stays to the end.
    enters = {node: attributes.get("scene", 0) + 1 for node, attributes in graph.nodes.items()}
    for event in plot.events if name == "causal" else ():
        if event.scene is None:  # A user's own event has no scene, and enters with the last of its causes.
            before = (link.cause for link in plot.links if link.effect == event.id and link.kind != "possible")
            enters[event.id] = max((enters[cause] for cause in before), default=1)
    if name == "scenes":
        cast = [who.id for who in plot.characters]
        enters |= {who: min((enters[scene] for scene in graph[who]), default=1) for who in cast}
    last = max(len(plot.scenes), 1)
    staying: dict[int, Timeline] = {t: dict.fromkeys(range(t, last + 1), {}) for t in set(enters.values())}  # noqa: RUF024
    nodes.update({node: staying[time] for node, time in enters.items()})
    edges.update({frozenset((a, b)): staying[max(enters[a], enters[b])] for a, b in graph.edges})
    return nodes, edges


def _declare(body: Element, kind: str, items: Iterable[Mapping[str, Any]], skipped: Iterable[str]) -> dict[str, str]:
    """Declare the static attributes, and give the id of each."""
    types: dict[str, str] = {}
    for attributes in items:
        for key, value in attributes.items():
            if key not in skipped and types.get(key) != "double":
                types[key] = _TYPES[type(value)]
    # Gephi has columns of its own for ids such as `start` and `weight`.
    ids = {key: f"{kind[0]}{index}" for index, key in enumerate(types)}
    if types:
        declared = add(body, "attributes", class_=kind, mode="static")
        for key, type_name in types.items():
            title = {"start": "text_start", "end": "text_end"}.get(key, key)
            add(declared, "attribute", id=ids[key], title=title, type=type_name)
    return ids


def _fill(element: Element, attributes: Mapping[str, Any], ids: Mapping[str, str], timeline: Timeline) -> None:
    values = [{"for_": ids[key], "value": value} for key, value in attributes.items() if key in ids]
    times = list(timeline)
    if times and timeline[times[0]]:
        values += [{"for_": k, "value": v, "start": t, "end": t} for t in times for k, v in timeline[t].items()]
    if values:
        listed = add(element, "attvalues")
        for value in values:
            add(listed, "attvalue", **value)
    spells = add(element, "spells")
    for first, last in _runs(times):
        add(spells, "spell", start=first, end=last)


def _runs(times: list[int]) -> list[tuple[int, int]]:
    if times and times[-1] - times[0] == len(times) - 1:
        return [(times[0], times[-1])]
    runs = ([time for _, time in run] for _, run in groupby(enumerate(times), lambda pair: pair[1] - pair[0]))
    return [(run[0], run[-1]) for run in runs]
