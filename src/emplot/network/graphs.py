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


def temporal_graph(characters: Sequence[Character], scenes: Sequence[Scene]) -> "list[nx.Graph[str]]":
    """One graph a scene, in the order told. All who are present are linked, each pair with what passes between them."""
    attributes = {character.id: _character_attributes(character) for character in characters}
    graphs = []
    for scene in scenes:
        graph: nx.Graph[str] = nx.Graph(**_scene_attributes(scene))
        graph.add_nodes_from((who, attributes[who]) for who in scene.present)
        graph.add_edges_from((*meeting.characters, _mean_scores([meeting])) for meeting in meetings(scene))
        graphs.append(graph)
    return graphs


def character_graph(characters: Sequence[Character], scenes: Sequence[Scene]) -> "nx.Graph[str]":
    """The whole book at once. An edge's `weight` counts the scenes that two share; its scores are means over those."""
    shared = defaultdict(list)
    for scene in scenes:
        for meeting in meetings(scene):
            shared[meeting.characters].append(meeting)
    graph: nx.Graph[str] = nx.Graph()
    graph.add_nodes_from((character.id, _character_attributes(character)) for character in characters)
    graph.add_edges_from((*pair, _mean_scores(met) | {"weight": len(met)}) for pair, met in sorted(shared.items()))
    return graph


def bipartite_graph(characters: Sequence[Character], scenes: Sequence[Scene]) -> "nx.Graph[str]":
    """Characters (`bipartite` 0) linked to the scenes (`bipartite` 1, named `scene:0` and so on) that they are in."""
    graph: nx.Graph[str] = nx.Graph()
    graph.add_nodes_from((who.id, _character_attributes(who) | {"bipartite": 0}) for who in characters)
    for place, scene in enumerate(scenes):
        graph.add_node(f"scene:{place}", **_scene_attributes(scene), scene=place, bipartite=1)
        graph.add_edges_from((who, f"scene:{place}") for who in scene.present)
    return graph


def meetings(scene: Scene) -> list[Interaction]:
    """Every pair that is present, in the order of their ids, with scores of 0 where nothing passes between them."""
    scored = {interaction.characters: interaction for interaction in scene.interactions}
    silent = dict.fromkeys(scene.kinds, 0.0)
    return [scored.get(pair) or Interaction(pair, kinds=silent) for pair in combinations(sorted(scene.present), 2)]


def _character_attributes(character: Character) -> dict[str, Any]:
    return {
        key: value for key, value in asdict(character).items() if value is not None and key not in ("id", "aliases")
    }


def _scene_attributes(scene: Scene) -> dict[str, Any]:
    measures = {name: getattr(scene, name) for name in _SCENE_MEASURES}
    return {**scene.kinds, **{name: value for name, value in measures.items() if value is not None}}


def _mean_scores(met: Sequence[Interaction]) -> dict[str, float]:
    scores = defaultdict(list)
    for meeting in met:
        own = {"fight": meeting.fight, "erotic": meeting.erotic, "talk": meeting.talk, "valence": meeting.valence}
        for name, score in {**meeting.kinds, **own}.items():
            if score is not None:
                scores[name].append(score)
    return {name: round(fmean(values), DIGITS) for name, values in scores.items()}
