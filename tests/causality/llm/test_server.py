"""The real clients against a server that fails."""

import threading

import pytest

from emplot.causality.llm import server
from emplot.causality.llm.request import Reply, decode_answer
from emplot.causality.llm.server import Ready, Server
from emplot.causality.llm.source import check_ready, parse_source
from emplot.model.errors import InputError, ModelError
from tests.causality.llm.peer import (
    BROKEN_OFF,
    FILTERED,
    FLAGGED,
    KEY,
    PROVIDERS,
    Fails,
    HangsUp,
    Says,
    Sends,
    Stalls,
    question,
    questions,
)

each_provider = pytest.mark.parametrize("provider", PROVIDERS)
TOO_LONG = {
    "openai": "This model's maximum context length is 4096 tokens. However, your messages resulted in 5000 tokens.",
    "anthropic": "prompt is too long: 210000 tokens > 200000 maximum",
    "ollama": "the input length exceeds the context length",
}


def ask(provider: str, *requests, concurrency: int = 1, model: str = "sage") -> list[Reply]:
    return Server(parse_source(f"{provider}:{model}", concurrency)).replies(requests or [question()])


@each_provider
def test_a_request_carries_the_model_the_key_and_a_schema(peer, provider):
    (reply,) = ask(provider)
    assert decode_answer(reply.text, Ready).ready
    (call,) = peer.calls
    assert (call.provider, call.body["model"], call.schema["required"]) == (provider, "sage", ["ready"])
    assert KEY in call.headers.get("x-api-key", call.headers.get("authorization"))


@each_provider
@pytest.mark.parametrize("failure", [Fails(429), Fails(500), Fails(529), HangsUp()], ids=repr)
def test_a_passing_failure_is_outlasted(peer, provider, failure):
    peer.first(failure, failure)
    assert ask(provider)[0].ending == "complete"
    assert len(peer.calls) == 3


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_the_pause_is_as_long_as_the_server_asks(peer, provider, monkeypatch):
    pauses = []

    class Clock(threading.Event):
        def wait(self, timeout=None):
            pauses.append(timeout)

    monkeypatch.setattr(server, "Event", Clock)
    peer.first(Fails(429, headers={"Retry-After": "17"}))
    assert ask(provider)[0].ending == "complete"
    assert pauses == [17]


@each_provider
def test_a_rate_limit_that_never_lifts_stops_the_run(peer, provider):
    peer.react = lambda call: Fails(429, "Slow down.")
    with pytest.raises(ModelError, match=r"rate limit.*--concurrency"):
        ask(provider)


@each_provider
def test_a_silent_server_times_out_and_is_asked_once_more(peer, provider, monkeypatch):
    monkeypatch.setenv("EMPLOT_LLM_TIMEOUT", "1")
    peer.react = lambda call: Stalls()
    assert ask(provider) == [Reply("failed", "no answer within 1 s; EMPLOT_LLM_TIMEOUT sets that")]
    assert len(peer.calls) == 2


@each_provider
def test_a_cut_off_answer_is_known_as_such_even_if_it_is_valid_json(peer, provider):
    peer.first(Says('{"ready": true}', "cut_off"))
    assert ask(provider) == [Reply("cut_off", '{"ready": true}')]


@pytest.mark.parametrize(
    ("provider", "refusal"),
    [
        ("openai", Says("I cannot help with that.", "refused")),
        ("anthropic", Says("I cannot help with that.", "refused")),
        ("openai", Fails(400, "The prompt triggered our content management policy.")),
        *[("openai", refusal) for refusal in (FLAGGED, *FILTERED)],
    ],
)
def test_a_refusal_is_known_as_such(peer, provider, refusal):
    peer.first(refusal)
    assert [reply.ending for reply in ask(provider, *questions(2))] == ["refused", "complete"]
    assert len(peer.calls) == 2


@pytest.mark.parametrize(
    ("provider", "failure"),
    [
        *[("openai", failure) for failure in BROKEN_OFF],
        ("openai", Says('{"ready": false}', "abort")),
        ("openai", Says("", "")),
        ("openai", Fails(429, "Too many tokens, please wait before trying again.")),
        ("openai", Fails(504, "The upstream server took too long.")),
        ("openai", Fails(503, "The content filter is unavailable.")),
        ("anthropic", Says('{"ready": false}', "schema_enforcement_failed")),
        ("ollama", Says('{"ready": false}', "unload")),
        ("ollama", Sends([{"message": {"content": '{"ready": false}'}, "done": False}])),
        ("ollama", Sends([{"message": {"content": "{"}}, {"error": "the runner has stopped"}])),
    ],
)
def test_what_broke_off_is_no_answer_and_is_asked_again(peer, provider, failure):
    peer.first(failure)
    assert ask(provider) == [Reply("complete", '{"ready": true}')]


def test_an_unknown_stop_reason_is_named_and_never_stored(peer):
    peer.react = lambda call: Says('{"ready": false}', "OTHER")
    (reply,) = ask("openai")
    assert (reply.ending, "'OTHER'" in reply.text) == ("failed", True)
    peer.first()
    assert ask("openai")[0].ending == "complete"


@pytest.mark.parametrize("reason", ["", "eos", "STOP"])
def test_servers_have_their_own_words_for_a_good_end_or_none(peer, reason):
    peer.first(Says('{"ready": false}', reason))
    assert ask("openai") == [Reply("complete", '{"ready": false}')]


def test_an_error_that_comes_with_status_200_means_what_its_code_means(peer):
    peer.first(Sends([{"error": {"code": 402, "message": "Add more credits."}}]))
    with pytest.raises(ModelError, match=r"no credit left.*Add more credits"):
        ask("openai")


def test_a_model_of_the_responses_api_gets_the_schema_and_leaves_no_copy_there(peer):
    assert ask("openai", model="gpt-5-pro") == [Reply("complete", '{"ready": true}')]
    (call,) = peer.calls
    assert (call.provider, call.schema["required"], call.body["store"]) == ("responses", ["ready"], False)
    assert "response_format" not in call.body


@pytest.mark.parametrize(
    ("reaction", "ending"),
    [
        (Says('{"ready": true}', "cut_off"), "cut_off"),
        (Says('{"ready": true}', "content_filter"), "refused"),
        (Says("I cannot help with that.", "refused"), "refused"),
        (Says('{"ready": true}', "reasoning_deadline_exceeded"), "failed"),
        (Sends([{"status": "failed", "output": [], "error": {"code": "server_error", "message": "Oops."}}]), "failed"),
    ],
)
def test_the_responses_api_says_in_its_own_way_that_an_answer_is_not_whole(peer, reaction, ending):
    peer.react = lambda call: reaction
    assert ask("openai", model="gpt-5-pro")[0].ending == ending


def test_the_responses_api_can_be_asked_without_a_schema(peer):
    peer.react = lambda call: Fails(400, "'text.format' is not supported with this model.") if call.schema else None
    assert ask("openai", model="gpt-5-pro")[0].ending == "complete"


@each_provider
def test_a_request_beyond_the_context_is_not_sent_again(peer, provider):
    peer.first(Fails(400, TOO_LONG[provider]))
    assert ask(provider)[0].ending == "too_long"
    assert len(peer.calls) == 1


@pytest.mark.parametrize("provider", ["openai", "ollama"])
@pytest.mark.parametrize("tokens_read", [4096, 4095, 2050], ids=["window", "one less", "half"])
def test_a_prompt_that_the_server_silently_shortened_is_too_long(peer, provider, tokens_read):
    peer.first(Says('{"ready": true}', tokens_read=tokens_read))
    assert ask(provider, question("Anna ran. " * 3000))[0].ending == "too_long"


@each_provider
def test_a_prompt_that_happens_to_have_a_round_number_of_tokens_is_whole(peer, provider):
    peer.first(Says('{"ready": true}', tokens_read=3072))
    assert ask(provider, question("Anna ran. " * 1200))[0].ending == "complete"


def test_a_schema_that_is_too_large_is_not_a_request_that_is_too_long(peer):
    peer.react = lambda call: Fails(400, "The compiled grammar is too large.") if call.schema else None
    assert ask("anthropic")[0].ending == "complete"


@each_provider
def test_a_server_without_schemas_is_asked_without(peer, provider):
    peer.react = lambda call: Fails(400, "json_schema is not supported") if call.schema else None
    assert [reply.ending for reply in ask(provider, *questions(2))] == ["complete"] * 2
    assert [bool(call.schema) for call in peer.calls] == [True, False, False]


@each_provider
@pytest.mark.parametrize(
    ("failure", "advice"),
    [
        (Fails(401, f"Incorrect API key provided: {KEY}"), "turned the key down.*Incorrect API key.*_API_KEY"),
        (Fails(403, "Country, region, or territory not supported"), "forbids the request.*territory not supported"),
        (Fails(404, "model 'sage' not found"), "does not know this model"),
        (Fails(429, "insufficient_quota"), "no credit left"),
    ],
    ids=["key", "forbidden", "model", "credit"],
)
def test_what_no_retry_can_mend_stops_the_run_at_the_first_request(peer, provider, failure, advice):
    peer.react = lambda call: failure
    with pytest.raises(ModelError, match=advice) as stopped:
        ask(provider, *questions(5))
    assert len(peer.calls) == 1
    assert KEY not in str(stopped.value)


@each_provider
def test_a_dead_server_is_named(peer, provider):
    peer.close()
    with pytest.raises(ModelError, match=f"{peer.address}.* cannot be reached"):
        ask(provider)


@each_provider
def test_a_server_that_fails_on_everything_stops_the_run(peer, provider):
    peer.react = lambda call: Fails(500, "CUDA out of memory")
    with pytest.raises(ModelError, match=r"fails on every request.*CUDA out of memory"):
        ask(provider, *questions(20))
    assert len({call.material for call in peer.calls}) == server.FAILURES_IN_A_ROW + 1


@each_provider
def test_an_interrupted_run_pays_for_nothing_twice(peer, provider):
    peer.first(None, None, Fails(402))
    with pytest.raises(ModelError):
        ask(provider, *questions(5))
    peer.calls.clear()
    replies = ask(provider, *questions(5))
    assert [call.material for call in peer.calls] == [one.material for one in questions(5)[2:]]
    peer.close()
    assert ask(provider, *questions(5)) == replies


def test_only_a_damaged_answer_and_a_failure_are_asked_again(peer, tmp_path):
    peer.first(Fails(400))
    assert [reply.ending for reply in ask("openai", *questions(3))] == ["failed", "complete", "complete"]
    next(tmp_path.glob("home/answers/*/*.json")).write_text('{"format": "emplot-an')
    assert [reply.ending for reply in ask("openai", *questions(3))] == ["complete"] * 3
    assert len(peer.calls) == 5


def test_another_model_is_not_given_the_first_ones_answers(peer):
    for model in ("sage", "fool"):
        Server(parse_source(f"openai:{model}")).replies([question()])
    assert [call.body["model"] for call in peer.calls] == ["sage", "fool"]


@each_provider
def test_a_key_that_the_server_echoes_is_written_nowhere(peer, provider, tmp_path, files_in):
    peer.first(Says(f"Your key is {KEY}"), Fails(400, f"Content policy, for {KEY}"), Fails(400, f"Bad: {KEY}"))
    replies, stored = ask(provider, *questions(3)), files_in(tmp_path)
    assert sum(b"***" in content for content in stored.values()) == 2
    assert KEY not in f"{replies}{stored}"


def test_requests_run_side_by_side_and_two_books_share_the_limit(peer):
    lock, running, peaks, together = threading.Lock(), [], [], threading.Barrier(3, timeout=60)

    def react(call):
        with lock:
            running.append(call)
            peaks.append(len(running))
        if len(peaks) <= 3:
            together.wait()
            peer.closing.wait(0.3)  # A fourth request would arrive meanwhile.
        with lock:
            running.remove(call)

    peer.react, requests = react, questions(12)
    other = threading.Thread(target=ask, args=("openai", *requests[:6]), kwargs={"concurrency": 3})
    other.start()
    ask("openai", *requests[6:], concurrency=3)
    other.join()
    assert (len(peaks), max(peaks)) == (12, 3)


def test_tracing_that_the_environment_turns_on_stays_off(peer, monkeypatch):
    from langchain_core.callbacks import manager
    from langsmith import utils

    traced = []
    monkeypatch.setenv("LANGSMITH_TRACING", "true")
    monkeypatch.setenv("LANGSMITH_ENDPOINT", peer.address)
    monkeypatch.setattr(utils, "get_env_var", utils.get_env_var.__wrapped__)
    begin = manager.CallbackManager.on_chat_model_start

    def spy(self, *arguments, **options):
        traced.append([type(handler).__name__ for handler in self.handlers])
        return begin(self, *arguments, **options)

    monkeypatch.setattr(manager.CallbackManager, "on_chat_model_start", spy)
    assert utils.tracing_is_enabled()
    ask("openai")
    assert traced == [[]]


def test_a_hosted_model_needs_a_key_and_ones_own_server_does_not(peer, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    assert ask("openai")[0].ending == "complete"
    monkeypatch.delenv("OPENAI_BASE_URL")
    with pytest.raises(ModelError, match="Set OPENAI_API_KEY"):
        check_ready(parse_source("openai:sage"))


@pytest.mark.parametrize("llm", ["gpt-4.1", "openai:", "gemini:pro", "batch:"])
def test_a_source_that_names_no_model_is_explained(llm):
    with pytest.raises(InputError, match="Write openai:MODEL"):
        parse_source(llm)
