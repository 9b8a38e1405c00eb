"""The local engine with its trained weights, on small stories."""

import re

import networkx as nx
import pytest

import emplot
from emplot.causality.candidates import candidate_causes
from emplot.causality.engine import LinkProposal
from emplot.causality.graph import build_chain, link_events
from emplot.causality.local.engine import LocalEngine

BOAT = [
    "Nora owned an old boat.",
    "Nora had no money for her sick father.",
    "Nora wanted to sell the boat.",
    "A stranger bought the boat for ten pounds.",
    "The baker painted his shop green.",
    "Nora bought medicine with the ten pounds.",
    "Nora's father recovered.",
]
KAHN = [
    "Nora besaß einen alten Kahn.",
    "Nora hatte kein Geld für ihren kranken Vater.",
    "Nora wollte den Kahn verkaufen.",
    "Ein Fremder kaufte den Kahn für zehn Taler.",
    "Der Bäcker strich seinen Laden grün.",
    "Nora kaufte mit den zehn Talern Arznei.",
    "Noras Vater wurde gesund.",
]


def causes(graph):
    return {(link.cause, link.effect): link for link in graph.links if link.kind != "sequence"}


@pytest.fixture(scope="module", params=[(BOAT, "en"), (KAHN, "de")], ids=["en", "de"])
def boat(request):
    return link_events(*request.param, LocalEngine())


def test_a_lack_leads_to_a_wish_and_that_to_the_sale(boat):
    assert {("e2", "e3"), ("e3", "e4")} <= causes(boat).keys()


def test_the_money_from_the_sale_is_a_cause_across_an_unrelated_event(boat):
    links = causes(boat)
    assert ("e4", "e6") in links
    assert ("e5", "e6") not in links or links["e5", "e6"].score < links["e4", "e6"].score


def test_only_a_likely_link_is_claimed(boat):
    scores = {kind: [x.score for x in boat.links if x.kind == kind] for kind in ("causal", "possible")}
    assert max(scores["possible"]) < 0.5 <= min(scores["causal"])


def test_a_reason_cites_a_word_of_the_events_or_there_is_none(boat):
    texts = {event.id: event.text for event in boat.events}
    cited = [(re.search("[“„](.*)[”“]", x.reason)[1], texts[x.effect]) for x in causes(boat).values() if x.reason]
    assert cited
    assert all(word in text for word, text in cited)


def test_the_classes_tell_a_state_from_a_wish_and_a_deed(boat):
    owned, _, wanted, bought, *_ = boat.events
    assert (owned.stac, wanted.stac, bought.stac) == ("situation", "task", "action")
    assert (owned.index.eventivity, bought.index.eventivity) == ("stative", "dynamic")


def test_the_counterfactual_judges_a_link_that_another_engine_proposed():
    proposals = [LinkProposal(2, 3, 0.9, "She meant to."), LinkProposal(4, 0, 0.9, "Who knows.")]
    needed, idle = LocalEngine().counterfactual(build_chain(BOAT, "en"), proposals)
    assert needed.needed
    assert not idle.needed
    assert idle.reason


def test_a_long_chain_has_a_bounded_number_of_candidates_for_each_event():
    events = [f"The miller carried sack number {number} to the barn." for number in range(120)]
    assert max(map(len, candidate_causes(build_chain(events, "en")).values())) <= 40


@pytest.mark.parametrize("name", ["english_plot", "german_plot"])
def test_a_story_gets_one_graph_without_cycles_whose_events_lie_in_the_text(name, request):
    plot = request.getfixturevalue(name)
    graph = nx.DiGraph((link.cause, link.effect) for link in plot.links)
    assert set(graph) == {event.id for event in plot.events}
    assert nx.is_directed_acyclic_graph(graph)
    assert nx.is_weakly_connected(graph)
    assert all(0 <= event.start < event.end <= len(plot.text) for event in plot.events)
    assert plot.events[0].start < len(plot.text) / 5
    assert plot.events[-1].start > len(plot.text) * 4 / 5
    assert sorted(event for episode in plot.episodes for event in episode.events) == sorted(graph)
    assert max(scene.relevance for scene in plot.scenes) > min(scene.relevance for scene in plot.scenes)


def test_a_sale_and_a_death_are_chosen_before_gestures():
    text = (
        "Nora leaned against the wall. Nora scratched her ear. Nora sold her boat to a stranger. Nora rubbed her eyes. "
        "Nora glanced at the ceiling. Nora folded her arms. Nora's father died of the fever. Nora smoothed her apron."
    )
    plot = emplot.analyze(emplot.Text(text, "en"), emplot.Settings(events=2))
    assert [event.text for event in plot.events] == [
        "Nora sold her boat to a stranger.",
        "Nora's father died of the fever.",
    ]


def test_importance_marks_the_turning_points(english_plot):
    turning, others = ([x.importance for x in english_plot.events if x.turning == flag] for flag in (True, False))
    assert max(turning) == 1
    assert min(turning) >= max(others) > 0


def test_what_is_told_as_earlier_is_no_effect_of_what_happens_now():
    text = (
        "The bridge at Welby collapsed on Monday, and the flood carried off the miller's cart. "
        "Last spring the miller warned the council about the bridge. The council had refused to mend the bridge. "
        "On Tuesday the council paid the miller for the cart."
    )
    plot = emplot.analyze(emplot.Text(text, "en"), emplot.Settings(events=4))
    ids = {
        word: next(x.id for x in plot.events if word in x.text) for word in ("collapsed", "warned", "refused", "paid")
    }
    assert (ids["collapsed"], ids["paid"]) in causes(plot)
    assert not {(ids["collapsed"], ids["warned"]), (ids["collapsed"], ids["refused"])} & causes(plot).keys()


@pytest.mark.parametrize(("title", "word"), [("The Lantern", "lantern"), ("The Escape", "fled"), (None, "died")])
def test_what_the_title_names_is_among_the_main_events(title, word):
    text = (
        "Nora leaned against the wall. Nora lit the lantern in the barn. Nora rubbed her eyes. The geese fled. "
        "Nora's father died of the fever. Nora smoothed her apron. Nora glanced at the ceiling."
    )
    plot = emplot.analyze(emplot.Text(text, "en", title), emplot.Settings(events=2))
    assert any(word in event.text for event in plot.events)
