"""A plot's characters and scenes as networkx graphs. What is unknown is left out of a node's or edge's attributes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from itertools import combinations
from statistics import fmean
from typing import Any

import networkx as nx

from emplot.model.story import Character, Interaction, Scene

DIGITS = 6
_SCENE_MEASURES = ("start", "end", "valence", "arousal", "fight", "erotic", "talk", "weight", "relevance")


def character_graph(characters: Sequence[Character], scenes: Sequence[Scene]) -> "nx.Graph[str]":
    """The book's co-presence graph. An edge's `weight` counts shared scenes, and its scores are means over those."""
    shared = defaultdict(list)
    for scene in scenes:
        for meeting in meetings(scene):
            shared[meeting.characters].append(meeting)
    graph: nx.Graph[str] = nx.Graph()
    graph.add_nodes_from((character.id, _character_attributes(character)) for character in characters)
    graph.add_edges_from(
        (*pair, _mean_scores(interactions) | {"weight": len(interactions)})
        for pair, interactions in sorted(shared.items())
    )
    return graph


def bipartite_graph(characters: Sequence[Character], scenes: Sequence[Scene]) -> "nx.Graph[str]":
    """Characters (`bipartite` 0) linked to the scenes (`bipartite` 1, named `scene:0` and so on) that they are in."""
    graph: nx.Graph[str] = nx.Graph()
    graph.add_nodes_from((who.id, _character_attributes(who) | {"bipartite": 0}) for who in characters)
    for index, scene in enumerate(scenes):
        graph.add_node(f"scene:{index}", **_scene_attributes(scene), scene=index, bipartite=1)
        graph.add_edges_from((who, f"scene:{index}") for who in scene.present)
    return graph


def meetings(scene: Scene) -> list[Interaction]:
    """An interaction for every pair that is present, sorted by id. Where nothing passes, its scores are 0."""
    scored = {interaction.characters: interaction for interaction in scene.interactions}
    zero_kinds = dict.fromkeys(scene.kinds, 0.0)
    return [scored.get(pair) or Interaction(pair, kinds=zero_kinds) for pair in combinations(sorted(scene.present), 2)]


def _character_attributes(character: Character) -> dict[str, Any]:
    return {
        key: value for key, value in asdict(character).items() if value is not None and key not in ("id", "aliases")
    }


def _scene_attributes(scene: Scene) -> dict[str, Any]:
    measures = {name: getattr(scene, name) for name in _SCENE_MEASURES}
    return {**scene.kinds, **{name: value for name, value in measures.items() if value is not None}}


def _mean_scores(interactions: Sequence[Interaction]) -> dict[str, float]:
    scores = defaultdict(list)
    for meeting in interactions:
        built_in = {"fight": meeting.fight, "erotic": meeting.erotic, "talk": meeting.talk, "valence": meeting.valence}
        for name, score in {**meeting.kinds, **built_in}.items():
            if score is not None:
                scores[name].append(score)
    return {name: round(fmean(values), DIGITS) for name, values in scores.items()}
