"""The bipartite and the whole book's graph."""

import networkx as nx

from emplot.model.story import Character, Interaction, Scene
from emplot.network.graphs import bipartite_graph, character_graph

CAST = [Character("ann", "Ann", gender="female"), Character("bob", "Bob"), Character("cat", "the cat")]
SCENES = [
    Scene(0, 10, ("ann", "bob", "cat"), interactions=(Interaction(("ann", "bob"), fight=0.5, valence=-0.4),)),
    Scene(10, 20, ()),
    Scene(20, 30, ("ann", "bob"), talk=0.3),
]


def test_a_scene_links_all_who_are_present():
    first = character_graph(CAST, SCENES[:1])
    assert dict(nx.get_edge_attributes(first, "fight")) == {("ann", "bob"): 0.5, ("ann", "cat"): 0, ("bob", "cat"): 0}
    assert nx.get_node_attributes(first, "gender") == {"ann": "female"}


def test_the_whole_book_counts_shared_scenes_and_averages_their_scores():
    edge = character_graph(CAST, SCENES).edges["ann", "bob"]
    assert (edge["weight"], edge["fight"], edge["valence"]) == (2, 0.25, -0.4)


def test_the_bipartite_graph_projects_onto_the_whole_book():
    graph = bipartite_graph(CAST, SCENES)
    projected = nx.bipartite.weighted_projected_graph(graph, ["ann", "bob", "cat"])
    assert set(graph["ann"]) == {"scene:0", "scene:2"}
    assert all(projected.edges[a, b]["weight"] == n for a, b, n in character_graph(CAST, SCENES).edges(data="weight"))
