"""Whole graphs from a model that answers well, and from one that does not."""

import json
from dataclasses import replace

import numpy as np
import pytest

import emplot
from emplot.causality import graph as graphs
from emplot.causality.candidates import candidate_causes
from emplot.causality.graph import build_chain, event_limit, link_chain
from emplot.causality.llm.engine import LlmEngine
from emplot.causality.llm.estimate import estimate_book
from emplot.causality.llm.source import parse_source
from emplot.causality.sentences import read_sentences
from emplot.language.encoder import unit
from emplot.output.plot_json import dumps
from tests.causality.llm.peer import PROVIDERS, Fails, Says
from tests.causality.llm.reader import CAUSES, DECISIONS, FERRY, PURSE

EVENTS = [event for _, event, _ in PURSE]
TRUE_LINKS = {(cause, effect) for effect in EVENTS for cause in CAUSES[effect]}


def engine(provider: str = "openai") -> LlmEngine:
    return LlmEngine(parse_source(f"{provider}:sage"))


def graph_of(story, provider: str = "openai", limit: int = 7) -> emplot.Plot:
    return emplot.analyze(story, emplot.Settings(llm=f"{provider}:sage", events=limit))


def texts(graph: emplot.Plot) -> list[str]:
    return [event.text for event in graph.events]


def causal(graph: emplot.Plot) -> set[tuple[str, str]]:
    text = {event.id: event.text for event in graph.events}
    return {(text[link.cause], text[link.effect]) for link in graph.links if link.kind == "causal"}


def amend(peer, **changes) -> None:
    """Have the peer change its good answers to the named kinds of request."""

    def react(call):
        answer = call.answer()
        changes.get(call.kind, id)(answer.get("events") or next(iter(answer.values())))
        return answer

    peer.react = react


def link(cause: int, effect: int, certainty: str = "likely") -> dict:
    return {"cause": cause, "effect": effect, "reason": "It seems so.", "certainty": certainty}


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_good_model_gives_events_tied_to_the_text_links_with_reasons_and_titles(peer, purse, provider):
    graph = graph_of(purse, provider)
    assert texts(graph) == EVENTS
    for event, (quote, *_) in zip(graph.events, PURSE, strict=True):
        assert quote in graph.text[event.start : event.end]
        assert (event.origin, event.decision) == ("llm", event.text in DECISIONS)
        assert event.not_chosen == DECISIONS.get(event.text)
    assert [event.agent for event in graph.events[1:3]] == ["anna", "peter"]
    assert causal(graph) == TRUE_LINKS
    assert graph.links[0].reason == "Because: Anna found a purse on the road."
    assert {(link.step, link.origin) for link in graph.links} == {("propose", "llm")}
    assert graph.episodes[0].title == "Act 1"
    assert graph.warnings == ()
    assert [kind for kind in peer.kinds() if kind != "repair"] == [
        "read",
        "plot",
        "outline",
        "propose",
        "counterfactual",
    ]


def test_the_book_is_sent_as_material_and_never_as_instructions(peer, purse):
    graph_of(purse)
    assert "Peter" in peer.calls[0].material
    assert not any("Peter" in call.task for call in peer.calls)


def test_an_invented_event_is_dropped_with_a_warning(peer, purse):
    invented = {"event": "A dragon burned the fleet.", "sentence": 99, "quote": "the dragon burned every ship"}
    amend(peer, read=lambda events: events.append(invented))
    graph = graph_of(purse)
    assert texts(graph) == EVENTS
    assert graph.dropped == (emplot.DroppedEvent(text="A dragon burned the fleet.", dropped_by="evidence"),)
    assert "1 of the model's events could not be tied to the text" in graph.warnings[0]


def test_a_miscounted_sentence_is_found_by_its_quotation(peer, purse):
    amend(peer, read=lambda events: events[-1].update(sentence=1))
    graph = graph_of(purse)
    last = graph.events[-1]
    assert "baked a cake" in graph.text[last.start : last.end]


def test_an_event_that_breaks_a_rule_is_repaired(peer, purse):
    amend(
        peer,
        read=lambda events: events[-1].update(event="He baked a cake."),
        repair=lambda events: events[-1].update(event="Peter baked a cake."),
    )
    graph = graph_of(purse)
    assert (texts(graph), graph.warnings) == (EVENTS, ())
    assert "He baked a cake.\n   Fault: it has a pronoun" in peer.calls[2].material


def test_there_is_only_one_repair(peer, purse):
    amend(peer, read=lambda events: events[-1].update(event="He baked a cake."))
    graph = graph_of(purse)
    assert texts(graph) == EVENTS[:-1]
    assert [(x.text, x.dropped_by) for x in graph.dropped] == [("He baked a cake.", "rules")]
    assert "even after repair" in graph.warnings[0]
    assert peer.kinds().count("repair") == 1


def test_of_too_many_events_the_weightiest_stay_and_the_rest_are_on_record(peer, purse):
    amend(peer, plot=lambda events: [event.update(weight=5) for event in events[-3:]])
    graph = graph_of(purse, limit=3)
    assert texts(graph) == EVENTS[-3:]
    assert [(x.text, x.dropped_by) for x in graph.dropped] == [(text, "choice") for text in EVENTS[:-3]]


def test_fewer_events_need_no_second_reading(peer, purse):
    graph_of(purse, limit=6), graph_of(purse, limit=3)
    assert (peer.kinds().count("read"), peer.kinds().count("plot")) == (1, 2)


def test_the_classifiers_read_the_strict_sentence_and_the_reader_the_free_one(peer, purse, monkeypatch):
    free = "Grateful because he had his purse back, Peter went home and baked a cake that they shared."
    amend(peer, plot=lambda events: events[-1].update(event=free, statement=EVENTS[-1]))
    read = []
    monkeypatch.setattr(graphs, "read_sentences", lambda x, language: read.extend(x) or read_sentences(x, language))
    last = graph_of(purse).events[-1]
    assert (last.text, last.statement, read) == (free, EVENTS[-1], EVENTS)


def test_an_event_that_has_nothing_to_do_with_its_note_is_dropped(peer, purse):
    amend(peer, plot=lambda events: events.append({"note": 1, "event": "Dragons burned the fleet."}))
    graph = graph_of(purse)
    assert (texts(graph), [x.dropped_by for x in graph.dropped]) == (EVENTS, ["evidence"])


def test_a_link_that_fails_the_counterfactual_is_pruned_with_the_models_reason(peer, purse):
    amend(peer, propose=lambda links: links.append(link(2, 3)))
    graph = graph_of(purse)
    assert causal(graph) == TRUE_LINKS
    assert [(x.cause, x.effect, x.step, x.pruned_by, x.reason) for x in graph.pruned] == [
        ("e2", "e3", "propose", "counterfactual", "Nothing changes.")
    ]


def test_a_link_along_no_bond_is_pruned(peer):
    chain = build_chain(EVENTS[:2], "en")
    chain = replace(chain, events=(replace(chain.events[0], stac="action"), replace(chain.events[1], stac="situation")))
    graph = link_chain(chain, engine(), bonds=True)
    assert causal(graph) == set()
    assert [(x.cause, x.effect, x.pruned_by) for x in graph.pruned] == [("e1", "e2", "bonds")]
    assert "- task to action, consequence\n" in peer.calls[0].task


def test_an_isolated_event_is_asked_why_and_its_links_are_tested_too(peer, purse):
    amend(peer, propose=list.pop, why=lambda links: links.extend([link(6, 7), link(3, 7)]))
    graph = graph_of(purse)
    assert causal(graph) == TRUE_LINKS
    assert [(x.cause, x.effect) for x in graph.links if x.step == "why"] == [("e6", "e7")]
    assert [(x.cause, x.step, x.pruned_by) for x in graph.pruned] == [("e3", "why", "counterfactual")]


def test_an_event_that_stays_alone_is_joined_by_a_link_that_claims_no_cause(peer, purse):
    amend(peer, propose=list.pop)
    last = graph_of(purse).links[-1]
    assert (last.effect, last.kind, last.step) == ("e7", "sequence", "connect")


def test_a_cycle_loses_its_least_certain_link(peer, purse):
    def agree(verdicts):
        for verdict in verdicts:
            verdict["still_happens"] = False

    amend(peer, propose=lambda links: links.append(link(7, 1)), counterfactual=agree)
    graph = graph_of(purse)
    assert causal(graph) == TRUE_LINKS
    assert [(x.cause, x.effect, x.pruned_by) for x in graph.pruned] == [("e7", "e1", "cycle")]


@pytest.mark.parametrize("provider", PROVIDERS)
def test_invented_ids_are_ignored_with_a_warning(peer, purse, provider):
    amend(peer, propose=lambda links: links.extend([link(99, 1), link(0, 2), link(3, 3)]))
    graph = graph_of(purse, provider)
    assert causal(graph) == TRUE_LINKS
    assert graph.warnings == ("3 of the model's links for events e1 to e7 named no listed pair of events.",)


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.parametrize("text", ["", "Sure! Here it is.", '{"links": [{"cause', '{"events": 3, "links": "none"}'])
def test_a_malformed_answer_is_asked_for_again(peer, purse, provider, text):
    peer.react = lambda call: None if call.is_second_try else Says(text)
    graph = graph_of(purse, provider)
    assert (causal(graph), graph.warnings) == (TRUE_LINKS, ())


def test_reasoning_and_fences_around_an_answer_are_ignored(peer, purse):
    peer.react = lambda call: Says(f'<think>{{"links": []}}</think>Here {{it}} is:\n```json\n{call.written()}\n```')
    assert causal(graph_of(purse)) == TRUE_LINKS
    assert not any(call.is_second_try for call in peer.calls)


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.parametrize(
    "failure", [Says('{"events": [{"ev', "cut_off"), Fails(400, "context length exceeded")], ids=repr
)
def test_what_is_too_much_for_one_request_is_asked_in_halves(peer, purse, provider, failure):
    halved = ("read", "plot", "outline", "propose", "counterfactual")
    peer.react = lambda call: failure if peer.kinds().count(call.kind) == 1 and call.kind in halved else None
    graph = graph_of(purse, provider)
    assert (texts(graph), causal(graph), graph.warnings) == (EVENTS, TRUE_LINKS, ())
    assert peer.kinds().count("read") == peer.kinds().count("propose") == 3


@pytest.mark.parametrize("provider", PROVIDERS)
@pytest.mark.parametrize("failure", [Says("I will not.", "refused"), Says("{"), Fails(500)], ids=repr)
def test_one_bad_passage_goes_to_the_local_engine_and_the_result_says_so(
    peer, english_example, provider, failure, monkeypatch
):
    monkeypatch.setenv("EMPLOT_LLM_CONTEXT", "4096")
    peer.react = lambda call: (
        failure if call.kind == "read" and "a thick fog" in call.material.rpartition("</before>")[2] else None
    )
    graph = graph_of(english_example, provider, limit=20)
    assert texts(graph)[:5] == [event for _, event, _ in FERRY[:5]]
    assert min(event.start for event in graph.events if event.origin == "local") > len(graph.text) * 0.45
    assert sum(warning.startswith("The local engine read the passage") for warning in graph.warnings) == 1
    assert (FERRY[3][1], FERRY[4][1]) in causal(graph)


def test_a_short_story_that_crashes_the_server_is_not_lost(peer, purse):
    peer.react = lambda call: None if call.kind == "ready" else Fails(500)
    graph = graph_of(purse)
    assert {event.origin for event in graph.events} == {"local"}
    assert all(episode.title for episode in graph.episodes)
    assert "the server failed" in graph.warnings[0]
    assert "ready" in peer.kinds()


@pytest.mark.parametrize(
    ("kind", "work"),
    [("propose", "proposed the causes of events e1"), ("counterfactual", "tested"), ("outline", "cut the episodes")],
)
def test_a_pass_that_the_model_fails_is_done_by_the_local_engine(peer, purse, kind, work):
    peer.react = lambda call: Says("No.") if call.kind == kind else None
    graph = graph_of(purse)
    assert texts(graph) == EVENTS
    assert graph.warnings[0].startswith(f"The local engine {work}")
    assert {link.origin for link in graph.links if link.kind != "sequence"} == {"local" if kind == "propose" else "llm"}


@pytest.mark.parametrize("kind", ["read", "plot", "outline", "propose"])
def test_the_prompts_own_example_is_no_answer(peer, purse, kind):
    peer.react = lambda call: Says(call.task.splitlines()[-1]) if call.kind == kind else None
    graph = graph_of(purse, limit=2)
    assert "the model's answer could not be used" in graph.warnings[0]
    assert b'"..."' not in dumps(graph)


def test_no_request_outgrows_a_small_context(peer, english_example, monkeypatch):
    monkeypatch.setenv("EMPLOT_LLM_CONTEXT", "4096")
    assert texts(graph_of(english_example, limit=20)) == [event for _, event, _ in FERRY]
    assert max(len(call.task + call.material) for call in peer.calls) / 3 < 4096 - 1024
    assert {call.body["max_completion_tokens"] for call in peer.calls} == {1024}


def long_chain(count: int):
    chain = build_chain(EVENTS[:1], "en")
    events = tuple(replace(chain.events[0], id=f"e{n}", text=f"Anna found coin {n} of {count}.") for n in range(count))
    vectors = unit(np.random.default_rng(0).normal(size=(count, chain.vectors.shape[1])).astype(np.float32))
    return replace(chain, events=events, vectors=vectors, sentences=chain.sentences * count)


def requests_to_link(peer, count: int) -> tuple[int, int]:
    """The requests and characters for a chain whose every event has two causes."""

    def react(call):
        if call.kind == "propose":
            numbers = json.loads(f"[{call.material.rpartition(': ')[2].rstrip('.')}]")
            return {"links": [link(n - back, n) for n in numbers for back in (1, 2) if n > back]}
        return None

    peer.react, peer.calls = react, []
    assert link_chain(long_chain(count), engine(), bonds=False).warnings == ()
    return len(peer.calls), sum(len(call.task + call.material) for call in peer.calls)


def test_any_event_may_cause_any_other_however_far_and_unlike(peer):
    chain = long_chain(100)
    peer.react = lambda call: {
        "propose": {"links": [link(100, 1)] * ("Find the direct causes of these events: 1," in call.material)},
        "counterfactual": {"verdicts": [{"link": 1, "without": "It would not.", "still_happens": False}]},
    }.get(call.kind)
    assert 99 not in candidate_causes(chain)[0]
    assert [(x.cause, x.effect) for x in link_chain(chain, engine()).links if x.kind == "causal"] == [("e99", "e0")]


def test_a_story_takes_few_requests_and_a_novels_cost_grows_linearly(peer):
    assert requests_to_link(peer, event_limit(5000))[0] < 10
    (short_requests, short_size), (long_requests, long_size) = (requests_to_link(peer, n) for n in (180, 540))
    assert long_requests <= 3.3 * short_requests
    assert long_size <= 3.3 * short_size


def test_the_estimate_is_near_what_is_sent(peer, english_example):
    graph = graph_of(english_example, limit=10)
    expected = estimate_book(parse_source("openai:sage"), graph.text, 10)
    sent = sum(len(call.task + call.material) for call in peer.calls) / 4
    assert len(peer.calls) <= expected.requests <= 9
    assert sent <= expected.input_tokens <= 2.5 * sent


def test_without_a_quotation_the_named_sentence_must_be_close_in_meaning(peer, purse):
    def unquote(events):
        events[-1].update(quote="")
        events.append({"event": "A dragon burned the fleet.", "sentence": 1, "quote": ""})

    amend(peer, read=unquote)
    graph = graph_of(purse)
    assert texts(graph) == EVENTS
    assert [x.text for x in graph.dropped] == ["A dragon burned the fleet."]
