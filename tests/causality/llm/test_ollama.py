"""What is particular to Ollama."""

import pytest

from emplot.causality.llm.ollama import is_on_this_computer, url_of
from emplot.causality.llm.request import Reply
from emplot.causality.llm.server import Server
from emplot.causality.llm.source import parse_source
from tests.causality.llm.peer import Model, Peer, Sends, question, questions

GOOD = Reply("complete", '{"ready": true}')


def ask(*requests) -> list[Reply]:
    return Server(parse_source("ollama:sage")).replies(requests or [question()])


def test_the_window_holds_a_story_and_neither_prompt_nor_answer_may_outgrow_it(peer):
    ask()
    body = peer.calls[0].body
    assert (body["options"]["num_ctx"], body["truncate"], body["shift"]) == (16_384, False, False)


def test_an_answer_may_fill_what_the_prompt_leaves_of_the_window(peer):
    ask(question("Anna ran. " * 1000), question("Anna ran. " * 4000))
    short, long = (call.body["options"]["num_predict"] for call in peer.calls)
    assert (short > 10_000, long) == (True, 4096)


@pytest.mark.parametrize("heeds_truncate", [True, False])
def test_a_prompt_beyond_the_window_is_too_long_and_nothing_is_stored(peer, heeds_truncate, tmp_path):
    peer.heeds_truncate = heeds_truncate
    assert ask(question("Anna ran. " * 7000))[0].ending == "too_long"
    assert not list(tmp_path.rglob("*.json"))


@pytest.mark.parametrize(
    "model",
    [
        Model(),
        Model(thinking=(True, False)),
        Model(thinking=(True, False), shows_thinking=False),
        Model(thinking=("low", "medium", "high")),
        Model(thinking=("low", "medium", "high"), family="gptoss", shows_thinking=False),
    ],
)
def test_thinking_does_not_eat_the_answer(peer, model):
    peer.models["sage"] = model
    assert ask(*questions(2)) == [GOOD] * 2
    assert peer.paths.count("/api/show") == 1


def test_no_request_times_out_in_the_queue(peer, monkeypatch):
    monkeypatch.setenv("EMPLOT_LLM_TIMEOUT", "2")
    peer.seconds_per_answer = 0.7
    assert ask(*questions(4)) == [GOOD] * 4
    assert len(peer.calls) == 4


@pytest.mark.parametrize(("slots", "at_once"), [("", 1), ("0", 1), ("many", 1), ("2", 2), ("8", 4)])
def test_a_server_with_more_slots_gets_more_requests_at_once(monkeypatch, slots, at_once):
    monkeypatch.setenv("OLLAMA_NUM_PARALLEL", slots)
    assert parse_source("ollama:sage", 4).concurrency == at_once


def test_a_streamed_answer_is_joined_without_its_thinking(peer):
    pieces = [{"thinking": "Am I?", "content": ""}, {"content": '{"ready"'}, {"content": ": true}"}]
    peer.first(Sends([*({"message": piece} for piece in pieces), {"done": True, "done_reason": "stop"}]))
    assert (ask(), len(peer.calls)) == ([GOOD], 1)


def test_a_book_for_this_computer_goes_through_no_proxy(peer, monkeypatch):
    proxy = Peer()
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name)
    for name in ("HTTP_PROXY", "http_proxy"):
        monkeypatch.setenv(name, proxy.address)
    try:
        assert (ask(), proxy.paths) == ([GOOD], [])
    finally:
        proxy.close()


@pytest.mark.parametrize(
    ("address", "url", "is_here"),
    [
        (None, "http://127.0.0.1:11434", True),
        ("0.0.0.0", "http://127.0.0.1:11434", True),
        (":8080", "http://127.0.0.1:8080", True),
        ("[::]:8080", "http://[::1]:8080", True),
        ('"localhost"', "http://localhost:11434", True),
        ("http://localhost:11434/", "http://localhost:11434/", True),
        ("gpu.invalid:80", "http://gpu.invalid", False),
        ("localhost.invalid", "http://localhost.invalid:11434", False),
        ("https://gpu.invalid/ollama", "https://gpu.invalid/ollama", False),
    ],
)
def test_an_address_is_read_as_ollama_reads_it(address, url, is_here):
    assert (str(url_of(address)), is_on_this_computer(address)) == (url, is_here)
