import networkx as nx
import pytest

import emplot


def weights(graph):
    return {"-".join(sorted(pair)): weight for *pair, weight in graph.edges(data="weight")}


def test_an_edge_counts_the_scenes_that_two_characters_share(purse):
    assert weights(emplot.to_networkx(purse)) == {"anna-peter": 2, "miller-peter": 2, "anna-miller": 1}


def test_the_character_graph_can_be_cut_to_some_scenes(purse):
    graph = emplot.to_networkx(purse, scenes=slice(0, 2))
    assert (set(graph), weights(graph)) == ({"anna", "peter"}, {"anna-peter": 1})
    with pytest.raises(ValueError, match="character graph only"):
        emplot.to_networkx(purse, "causal", scenes=slice(0, 2))


def test_the_bipartite_graph_links_a_character_to_cited_scenes(purse):
    graph = emplot.to_networkx(purse, "scenes")
    assert nx.is_bipartite(graph)
    assert [(graph.nodes[s]["label"], graph.nodes[s]["page"]) for s in graph["miller"]] == [
        ("Scene 3", "8"),
        ("Scene 4", "9"),
    ]


def test_the_causal_graph_is_directed_and_tells_sequence_from_cause(purse):
    graph = emplot.to_networkx(purse, "causal")
    assert nx.ancestors(graph, "e5") == {"e1", "e2", "e3", "e4"}
    assert (graph["e1"]["e2"]["kind"], graph["e2"]["e3"]["kind"]) == ("sequence", "causal")
