"""`--llm batch:DIR`, with the test playing the batch service."""

import json
from dataclasses import replace

import pytest

import emplot
from emplot.causality.llm import batch as batches
from emplot.causality.llm.batch import Batch, write_pending_requests
from emplot.causality.llm.batch_answers import FAILED_ROUNDS
from emplot.causality.llm.request import Reply
from emplot.causality.llm.source import parse_source
from emplot.causality.llm.store import save_reply
from emplot.model.errors import AnswersPending, ModelError, OutputError
from tests.causality.llm.peer import (
    BROKEN_OFF,
    FILTERED,
    FLAGGED,
    Call,
    Fails,
    Says,
    answer_batch,
    batch_line,
    questions,
    waiting_in,
)
from tests.causality.llm.reader import PURSE

EVENTS = [event for _, event, _ in PURSE]
GOOD = Reply("complete", '{"ready": true}')
TWO = questions(2)


@pytest.fixture
def batch(tmp_path, peer):
    yield tmp_path / "batch"
    assert peer.calls == []


@pytest.fixture
def ask(batch):
    """One run. It gives the replies, or else what it says of the requests that wait."""

    def run(requests=TWO) -> list[Reply] | str:
        source, replies, lines = parse_source(f"batch:{batch}"), [], ()
        try:
            replies = Batch(source, batch).replies(requests)
        except AnswersPending as waiting:
            lines = waiting.requests
        try:
            write_pending_requests(source, lines)
        except AnswersPending as waiting:
            return str(waiting)
        return replies

    return run


def keys_in(batch) -> set[str]:
    return {line["custom_id"] for line in waiting_in(batch)}


def on_the_first(reaction):
    return lambda call: reaction if call.material == TWO[0].material else None


def rounds_of(run, batch, react=lambda call: None):
    """The calls of each round, and the last run's result."""
    rounds = []
    while (result := run()).exit_code == 3:
        rounds.append(answer_batch(batch, react))
        assert len(rounds) <= 20
    assert result.exit_code == 0, result.stderr
    return rounds, result


def test_all_books_wait_in_one_file_and_go_on_round_by_round(command, fable, tmp_path, batch, monkeypatch):
    monkeypatch.setenv("EMPLOT_BATCH_MODEL", "sage")
    fable(tmp_path / "books" / "purse.txt")
    fable(tmp_path / "books" / "other.txt", friend="Paul")

    def run():
        return command("analyze", tmp_path / "books", "-o", tmp_path / "out", "--events", 7, "--llm", f"batch:{batch}")

    first = run()
    assert first.exit_code == 3
    assert f"requests wait in {batch / 'requests.jsonl'}" in first.stderr
    assert f"Save the answers as {batch / 'answers.jsonl'}" in first.stderr
    assert not (tmp_path / "out" / "purse" / "plot.json").exists()
    lines = waiting_in(batch)
    assert {(x["method"], x["url"], x["body"]["model"]) for x in lines} == {("POST", "/v1/chat/completions", "sage")}
    assert all(len(x["custom_id"]) <= 64 for x in lines)
    assert all(friend in json.dumps(lines) for friend in ("Peter", "Paul"))

    rounds, _ = rounds_of(run, batch)
    asked = [(call.task, call.material) for calls in rounds for call in calls]
    assert len(asked) == len(set(asked))
    assert not (batch / "requests.jsonl").exists()
    plot = emplot.load(tmp_path / "out" / "purse")
    assert [event.text for event in plot.events] == EVENTS
    assert str(tmp_path) not in (tmp_path / "out" / "purse" / "plot.json").read_text()


def test_a_book_is_finished_with_a_warning_though_the_service_fails_on_it_for_ever(command, fable, tmp_path, batch):
    (given := tmp_path / "events.jsonl").write_text(json.dumps({"id": "a", "lang": "en", "events": EVENTS}))
    _, result = rounds_of(
        lambda: command("causal", given, "--llm", f"batch:{batch}"),
        batch,
        lambda call: Fails(500) if call.kind == "propose" else None,
    )
    assert "the server failed" in result.stderr
    assert "the server failed" in json.loads(result.stdout)["warnings"][0]


def test_ten_rounds_suffice_when_every_first_answer_is_bad(fable, tmp_path, batch):
    def react(call: Call):
        if not call.is_second_try and call.kind in ("read", "plot", "repair", "why"):
            return Says("Hm.")
        answer = call.answer()
        if call.kind == "read":
            answer["events"][0]["event"] = "She found a purse."
        if call.kind == "propose":
            answer["links"].pop()
        return answer

    book, settings, rounds = fable(tmp_path / "purse.txt"), emplot.Settings(llm=f"batch:{batch}", bonds=False), 0
    while True:
        try:
            plot = emplot.analyze(book, settings)
            break
        except emplot.AnswersPending:
            rounds += bool(answer_batch(batch, react))
            assert rounds <= 10
    assert rounds >= 9
    assert any("asked why" in warning for warning in plot.warnings)


def test_event_lists_share_their_rounds_and_get_the_graphs_that_a_server_gives(batch, command, tmp_path, peer):
    lists = [{"id": name, "lang": "en", "events": events} for name, events in (("a", EVENTS), ("b", EVENTS[:4]))]
    (tmp_path / "events.jsonl").write_text("\n".join(map(json.dumps, lists)))
    words = ("causal", tmp_path / "events.jsonl", "--no-bonds", "--llm")
    rounds, result = rounds_of(lambda: command(*words, f"batch:{batch}"), batch)
    assert {len(calls) for calls in rounds} == {2}
    assert command(*words, "openai:sage").stdout == result.stdout
    peer.calls.clear()


def test_without_answers_the_same_requests_wait_again(ask, batch):
    ask()
    before = waiting_in(batch)
    assert "2 requests wait" in ask()
    assert waiting_in(batch) == before


def test_a_half_written_file_of_any_name_is_used_as_far_as_it_goes(ask, batch, caplog):
    ask()
    first, second = waiting_in(batch)
    line = batch_line(first, {"ready": True})
    (batch / "batch_6f1_output.jsonl").write_text("\ufeff" + line.replace("\n", "\r\n") + line[:50], encoding="utf-8")
    ask()
    assert "batch_6f1_output.jsonl: 1 line" in caplog.text
    assert waiting_in(batch) == [second]


def test_a_file_of_answers_may_be_larger_than_any_book(ask, batch, monkeypatch):
    ask()
    answer_batch(batch)
    monkeypatch.setattr("emplot.files.limits.MOST_BYTES", 100)
    monkeypatch.setattr("emplot.causality.llm.batch_answers.LARGEST_READ_WHOLE", 10)
    assert ask() == [GOOD, GOOD]


def test_an_expired_request_waits_again(ask, batch):
    ask()
    before = waiting_in(batch)
    expired = {"custom_id": before[0]["custom_id"], "response": None, "error": {"code": "batch_expired"}}
    (batch / "errors.jsonl").write_text(json.dumps(expired))
    ask()
    assert waiting_in(batch) == before


def test_vllms_error_about_the_context_means_too_long(ask, batch):
    ask()
    error = {"error": {"message": "This model's maximum context length is 4096 tokens.", "code": 400}}
    response = {"status_code": 400, "request_id": "vllm-batch-1", "body": None}
    lines = [json.dumps({"custom_id": key, "response": response, "error": error}) for key in keys_in(batch)]
    (batch / "answers.jsonl").write_text("\n".join(lines))
    assert [reply.ending for reply in ask()] == ["too_long"] * 2


@pytest.mark.parametrize("failure", [Fails(429, "Too many tokens."), Fails(500), Fails(503), Fails(400), *BROKEN_OFF])
def test_a_failure_is_no_answer_however_often_its_file_is_read(ask, batch, failure, caplog):
    ask()
    answer_batch(batch, on_the_first(failure))
    (batch / "answers.jsonl").rename(batch / "errors.jsonl")
    for number in range(FAILED_ROUNDS + 1):
        next(batch.glob("errors*")).rename(batch / f"errors-{number}.jsonl")
        assert "1 request waits" in ask()
    assert keys_in(batch) == {TWO[0].key}
    assert "failed in the batch wait again" in caplog.text
    answer_batch(batch)
    assert ask() == [GOOD, GOOD]


def test_a_request_that_keeps_failing_is_given_up_until_the_user_asks_again(ask, batch):
    for _ in range(FAILED_ROUNDS):
        assert "wait" in ask()
        answer_batch(batch, on_the_first(Fails(500, "Out of memory")))
    failure, answer = ask()
    assert (failure.ending, answer) == ("failed", GOOD)
    assert "Out of memory" in failure.text
    assert "its folder `failed`" in failure.text
    (batch / "failed").rename(batch.parent / "bin")
    assert "1 request waits" in ask()


def test_a_crowded_service_is_outlasted(ask, batch):
    for _ in range(2 * FAILED_ROUNDS):
        assert "2 requests wait" in ask()
        answer_batch(batch, lambda call: Fails(429))


def test_a_failure_that_the_first_release_stored_is_asked_again(ask, batch):
    save_reply(batch / "kept", TWO[0].key, Reply("failed", "Rate limit reached"))
    save_reply(batch / "kept", TWO[1].key, GOOD)
    ask()
    assert keys_in(batch) == {TWO[0].key}
    answer_batch(batch)
    assert ask() == [GOOD, GOOD]


def test_a_stored_failure_stands_if_the_second_try_was_paid_for(ask, batch):
    failure, again = Reply("failed", "Rate limit reached"), replace(TWO[0], attempt=1)
    save_reply(batch / "kept", TWO[0].key, failure)
    save_reply(batch / "kept", again.key, GOOD)
    assert ask([TWO[0], again]) == [failure, GOOD]


@pytest.mark.parametrize("refusal", [FLAGGED, *FILTERED])
def test_a_filter_refuses_one_request_and_the_others_are_answered(ask, batch, refusal):
    ask()
    answer_batch(batch, on_the_first(refusal))
    assert [reply.ending for reply in ask()] == ["refused", "complete"]


def test_a_service_without_schemas_is_asked_without_from_then_on(ask, batch):
    def react(call):
        return Fails(400, "'response_format' of type 'json_schema' is not supported.") if call.schema else None

    for _ in range(2):
        assert "2 requests wait" in ask()
        answer_batch(batch, react)
    assert ask() == [GOOD, GOOD]
    ask(questions(3))
    assert [call.schema for call in answer_batch(batch)] == [None]


@pytest.mark.parametrize("limit", ["MOST_REQUESTS", "MOST_BYTES"])
def test_what_one_file_may_not_hold_is_split_and_answered_parts_go(ask, batch, monkeypatch, limit):
    five = questions(5)
    ask(five[:2])
    monkeypatch.setattr(batches, limit, 2 if limit == "MOST_REQUESTS" else (batch / "requests.jsonl").stat().st_size)
    assert "requests.jsonl to requests.part3.jsonl" in ask(five)
    sizes = {path.name: len(path.read_text().splitlines()) for path in batch.glob("*.jsonl")}
    assert sizes == {"requests.jsonl": 2, "requests.part2.jsonl": 2, "requests.part3.jsonl": 1}
    assert keys_in(batch) == {request.key for request in five}
    answer_batch(batch, on_the_first(Fails(429)))
    ask(five)
    assert [path.name for path in batch.glob("requests*")] == ["requests.jsonl"]
    answer_batch(batch)
    assert ask(five) == [GOOD] * 5
    assert not list(batch.glob("requests*"))


def test_a_file_of_the_users_is_neither_replaced_nor_removed(ask, batch, monkeypatch):
    batch.mkdir()
    (own := batch / "requests.part2.jsonl").write_text('{"mine": true}')
    assert "2 requests wait" in ask()
    monkeypatch.setattr(batches, "MOST_REQUESTS", 1)
    with pytest.raises(OutputError, match=r"requests\.part2\.jsonl: is not emplot's"):
        ask()
    assert own.read_text() == '{"mine": true}'


def test_a_batch_for_an_unknown_model_stops_the_run_and_spends_no_round(ask, batch):
    ask()
    before = waiting_in(batch)
    answer_batch(batch, lambda call: Fails(404, "The model `gpt-4.1` does not exist."))
    with pytest.raises(ModelError, match="EMPLOT_BATCH_MODEL"):
        ask()
    (batch / "answers.jsonl").unlink()
    ask()
    assert waiting_in(batch) == before


def test_an_id_cannot_name_a_file_outside_the_folder(ask, batch, tmp_path, caplog):
    ask()
    lines = [batch_line({"custom_id": "../../stray"}, reaction) for reaction in ({"ready": True}, Fails(500))]
    (batch / "answers.jsonl").write_text("".join(lines))
    ask()
    assert "2 lines, from 1, were skipped" in caplog.text
    assert not list(tmp_path.rglob("stray*"))
