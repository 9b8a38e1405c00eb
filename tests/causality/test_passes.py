"""The five passes, with an engine whose answers are written out."""

from dataclasses import dataclass, field

import networkx as nx
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from emplot.causality.bonds import BONDS
from emplot.causality.candidates import candidate_causes
from emplot.causality.engine import Chain, LinkProposal, Verdict
from emplot.causality.graph import link_chain
from emplot.language.encoder import unit
from emplot.model.causal import Event, ExpertIndex

INDEX = ExpertIndex("specific", "dynamic", "episodic", "initiate", "current", "current", "resolved")
CLASSES = {name[0].upper(): name for name in BONDS}


def chain(classes: str, vectors=None) -> Chain:
    events = [Event(id=f"e{i}", text=f"Event {i}.", stac=CLASSES[x], index=INDEX) for i, x in enumerate(classes)]
    if vectors is None:
        vectors = np.random.default_rng(0).normal(size=(len(events), 64))
    return Chain("en", tuple(events), unit(vectors))


@dataclass
class Scripted:
    proposed: dict
    needless: set = field(default_factory=set)
    overlooked: dict = field(default_factory=dict)
    asked_why: list = field(default_factory=list)

    def propose(self, chain, candidates):
        return [LinkProposal(*pair, score, "proposed") for pair, score in self.proposed.items()]

    def counterfactual(self, chain, proposals):
        return [Verdict((x.cause, x.effect) not in self.needless, "anyway") for x in proposals]

    def why(self, chain, isolated, candidates):
        self.asked_why += isolated
        return [LinkProposal(*pair, score, "overlooked") for pair, score in self.overlooked.items()]

    def titles(self, chain, episodes):
        return [chain.events[episode[0]].text for episode in episodes]

    def warnings(self):
        return ()


def pairs(links, **fields):
    return {(x.cause, x.effect) for x in links if all(getattr(x, name) == value for name, value in fields.items())}


def test_there_are_thirteen_bonds():
    assert sum(map(len, BONDS.values())) == 13


def test_a_link_against_the_bonds_is_pruned_on_request():
    engine = Scripted({(0, 1): 0.9})
    assert pairs(link_chain(chain("TS"), engine, bonds=True).pruned, pruned_by="bonds") == {("e0", "e1")}
    assert pairs(link_chain(chain("TS"), engine).links, kind="causal") == {("e0", "e1")}


def test_a_needless_cause_is_pruned_and_causes_that_act_together_stay():
    graph = link_chain(chain("SAAC"), Scripted({(0, 3): 0.8, (1, 3): 0.7, (2, 3): 0.6}, needless={(2, 3)}))
    assert pairs(graph.links, kind="causal") == {("e0", "e3"), ("e1", "e3")}
    assert [(x.cause, x.pruned_by, x.reason) for x in graph.pruned] == [("e2", "counterfactual", "anyway")]


def test_only_isolated_events_are_asked_about_and_a_pruned_link_does_not_return():
    engine = Scripted({(0, 1): 0.9, (1, 2): 0.5}, needless={(1, 2)}, overlooked={(0, 2): 0.4, (1, 2): 0.4})
    graph = link_chain(chain("AAA"), engine)
    assert engine.asked_why == [2]
    assert pairs(graph.links, step="why") == {("e0", "e2")}


def test_a_cycle_loses_its_weakest_link():
    graph = link_chain(chain("AAA"), Scripted({(0, 1): 0.9, (1, 2): 0.3, (2, 0): 0.8}))
    assert pairs(graph.pruned, pruned_by="cycle") == {("e1", "e2")}
    assert pairs(graph.links) == {("e0", "e1"), ("e2", "e0")}


def test_a_link_that_only_connects_is_no_cause_and_adds_no_importance():
    graph = link_chain(chain("AAA"), Scripted({(0, 1): 0.9}))
    assert pairs(graph.links, kind="sequence") == {("e1", "e2")}
    assert [event.importance for event in graph.events] == [1, 1, 0]


def test_the_turning_point_is_the_most_important_event():
    graph = link_chain(chain("AAAAA"), Scripted(dict.fromkeys([(0, 2), (1, 2), (2, 3), (2, 4)], 0.8)))
    assert max(graph.events, key=lambda event: event.importance).id == "e2"


def test_episodes_are_cut_where_no_link_crosses():
    linked = [(i, i + 1) for i in range(8) if i != 4]
    graph = link_chain(chain("A" * 9), Scripted(dict.fromkeys(linked, 0.9)))
    assert [len(episode.events) for episode in graph.episodes] == [5, 4]


def test_a_novel_has_a_bounded_number_of_candidates_that_reach_far_back():
    vectors = np.random.default_rng(0).normal(size=(600, 64))
    vectors[590] = vectors[3]
    candidates = candidate_causes(chain("A" * 600, vectors))
    assert max(map(len, candidates.values())) <= 45
    assert {3, 589} <= set(candidates[590])


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.text("STAC", min_size=1, max_size=12), st.data())
def test_whatever_an_engine_says_the_graph_is_connected_and_has_no_cycle(classes, data):
    indices = st.integers(0, len(classes) - 1)
    proposed, overlooked = (data.draw(st.dictionaries(st.tuples(indices, indices), st.floats(0, 1))) for _ in range(2))
    graph = link_chain(chain(classes), Scripted(proposed, overlooked=overlooked))
    network = nx.DiGraph(pairs(graph.links))
    network.add_nodes_from(event.id for event in graph.events)
    assert nx.is_directed_acyclic_graph(network)
    assert nx.is_weakly_connected(network)
    assert [event for episode in graph.episodes for event in episode.events] == [event.id for event in graph.events]
