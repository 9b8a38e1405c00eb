"""Where each character stands in the picture of the network. One layout serves every scene, so that nobody jumps."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

import networkx as nx
import numpy as np
from numpy.typing import NDArray

from emplot.model.plot import Plot
from emplot.storage.cache import cached, code_fingerprint

DRAWN = 30  # More names than this collide at the width of a printed page.
_STRETCH = np.array([1.6, 1.2])  # A name is wider than it is high, and so is the picture.
_ROUNDS = 60


def drawn_characters(plot: Plot) -> list[str]:
    """The most central of those who are present in some scene."""
    present = {who for scene in plot.scenes for who in scene.present}
    return [character.id for character in plot.characters if character.id in present][:DRAWN]


def shared_scenes(plot: Plot, cast: Sequence[str]) -> Counter[tuple[str, str]]:
    drawn = set(cast)
    return Counter(pair for scene in plot.scenes for pair in combinations(sorted(drawn & set(scene.present)), 2))


def positions(plot: Plot, cast: Sequence[str]) -> dict[str, tuple[float, float]]:
    """Points in the unit square, by Kamada and Kawai's method: the more scenes two share, the closer they stand."""
    if len(cast) < 3:
        return {who: ((index + 1) / (len(cast) + 1), 0.5) for index, who in enumerate(cast)}
    index_of = {who: index for index, who in enumerate(cast)}
    edges = [(index_of[a], index_of[b], count) for (a, b), count in shared_scenes(plot, cast).items()]
    # Few corrections change these edges, and importing the optimiser takes longer than the rest of the report.
    key = str((code_fingerprint("output/network_layout.py"), nx.__version__, len(cast), edges))
    points = cached("layout", key, lambda: {"points": _layout(len(cast), edges)})["points"]
    return {who: (round(float(x), 3), round(float(y), 3)) for who, (x, y) in zip(cast, points, strict=True)}


def _layout(size: int, edges: Sequence[tuple[int, int, int]]) -> NDArray[np.float64]:
    """A point for each of `size` nodes, from the (node, node, shared scenes) of each edge."""
    graph: nx.Graph[int] = nx.empty_graph(size)
    graph.add_weighted_edges_from((a, b, 0.4 + count**-0.5) for a, b, count in edges)
    paths = dict(nx.shortest_path_length(graph, weight="weight"))
    unconnected = 1.1 * max(1.0, *(length for lengths in paths.values() for length in lengths.values()))
    distances = {a: {b: paths[a].get(b, unconnected) for b in graph} for a in graph}
    placed = nx.kamada_kawai_layout(graph, dist=distances)  # It starts from a circle, so it needs no seed.
    return _push_apart(_fit_unit_square(_rotate_level(np.array([placed[node] for node in graph]))))


def _rotate_level(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """Rotate the points so that their longer side is level."""
    centred = points - points.mean(axis=0)
    return np.asarray(centred @ np.linalg.svd(centred, full_matrices=False)[2].T)


def _fit_unit_square(points: NDArray[np.float64]) -> NDArray[np.float64]:
    extent = np.ptp(points, axis=0)
    middle = (points.min(axis=0) + points.max(axis=0)) / 2
    return np.asarray((points - middle) / np.maximum(extent, 0.3 * extent.max() + 1e-9) + 0.5)


def _push_apart(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """The leads share most scenes and would sit on top of each other: push close points apart."""
    room = min(0.4, 1.15 / np.sqrt(len(points)))
    for _ in range(_ROUNDS):
        between = (points[:, None] - points[None]) * _STRETCH
        length = np.linalg.norm(between, axis=2, keepdims=True)
        push = between / np.maximum(length, 1e-6) * np.maximum(room - length, 0)
        points = np.clip(points + 0.25 * push.sum(axis=1) / _STRETCH, 0, 1)
    return points
