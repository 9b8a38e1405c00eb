"""`--llm batch:DIR`, with the test playing the batch service."""

import json

import pytest

import emplot
from tests.causality.llm.peer import Call, Fails, Says, answer_batch, batch_line
from tests.causality.llm.reader import PURSE

EVENTS = [event for _, event, _ in PURSE]


@pytest.fixture
def batch(tmp_path, peer):
    yield tmp_path / "batch"
    assert peer.calls == []


@pytest.fixture
def link(command, tmp_path, batch):
    """Run `emplot causal` on two lists of events."""
    lists = [{"id": name, "lang": "en", "events": events} for name, events in (("a", EVENTS), ("b", EVENTS[:4]))]
    (tmp_path / "events.jsonl").write_text("\n".join(map(json.dumps, lists)))
    return lambda: command("causal", tmp_path / "events.jsonl", "--no-bonds", "--llm", f"batch:{batch}")


def pending(batch) -> list[dict]:
    return [json.loads(line) for line in (batch / "requests.jsonl").read_text().splitlines()]


def rounds_of(run, batch, react=lambda call: None):
    """The calls of each round, and the last run's result."""
    rounds = []
    while (result := run()).exit_code == 3:
        rounds.append(answer_batch(batch, react))
        assert len(rounds) <= 10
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
    assert f"2 requests wait in {batch / 'requests.jsonl'}" in first.stderr
    assert f"Save the answers as {batch / 'answers.jsonl'}" in first.stderr
    assert not (tmp_path / "out" / "purse" / "plot.json").exists()
    lines = pending(batch)
    assert {(x["method"], x["url"], x["body"]["model"]) for x in lines} == {("POST", "/v1/chat/completions", "sage")}
    assert len({x["custom_id"] for x in lines if len(x["custom_id"]) <= 64}) == 2

    rounds, _ = rounds_of(run, batch)
    asked = [call.material for calls in rounds for call in calls]
    assert len(asked) == len(set(asked))
    assert not (batch / "requests.jsonl").exists()
    plot = emplot.load(tmp_path / "out" / "purse")
    assert [event.text for event in plot.events] == EVENTS
    assert str(tmp_path) not in (tmp_path / "out" / "purse" / "plot.json").read_text()


def test_ten_rounds_suffice_when_every_first_answer_is_bad(fable, tmp_path, batch):
    def react(call: Call):
        if not call.is_second_try and call.kind in ("events", "repair", "propose", "why", "titles"):
            return Says("Hm.")
        answer = call.answer()
        if call.kind == "events":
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


def test_event_lists_share_their_rounds_and_get_the_graphs_that_a_server_gives(link, batch, command, tmp_path, peer):
    rounds, result = rounds_of(link, batch)
    assert [[call.kind for call in calls] for calls in rounds] == [
        ["propose"] * 2,
        ["counterfactual"] * 2,
        ["titles"] * 2,
    ]
    assert command("causal", tmp_path / "events.jsonl", "--no-bonds", "--llm", "openai:sage").stdout == result.stdout
    peer.calls.clear()


def test_without_answers_the_same_requests_wait_again(link, batch):
    link()
    before = pending(batch)
    assert link().exit_code == 3
    assert pending(batch) == before


def test_a_half_written_file_of_any_name_is_used_as_far_as_it_goes(link, batch):
    link()
    first, second = pending(batch)
    line = batch_line(first, Call("openai", first["body"], {}).answer())
    (batch / "batch_6f1_output.jsonl").write_text("\ufeff" + line.replace("\n", "\r\n") + line[:50], encoding="utf-8")
    result = link()
    assert "batch_6f1_output.jsonl: 1 line" in result.stderr
    assert second in pending(batch)
    assert first not in pending(batch)


def test_an_expired_request_waits_again(link, batch):
    link()
    before = pending(batch)
    expired = {"custom_id": before[0]["custom_id"], "response": None, "error": {"code": "batch_expired"}}
    (batch / "errors.jsonl").write_text(json.dumps(expired))
    link()
    assert pending(batch) == before


def test_vllms_complaint_about_the_context_halves_the_request(link, batch):
    link()
    error = {"error": {"message": "This model's maximum context length is 4096 tokens.", "code": 400}}
    response = {"status_code": 400, "request_id": "vllm-batch-1", "body": None}
    lines = [json.dumps({"custom_id": x["custom_id"], "response": response, "error": error}) for x in pending(batch)]
    (batch / "answers.jsonl").write_text("\n".join(lines))
    link()
    assert len(pending(batch)) == 4


def test_failed_requests_fall_back_with_a_warning(link, batch):
    link()
    _, result = rounds_of(link, batch, lambda call: Fails(500) if call.kind == "titles" else None)
    assert "warning: a: The local engine wrote the title" in result.stderr
    assert "the server failed" in json.loads(result.stdout.splitlines()[0])["warnings"][0]


def test_a_batch_for_an_unknown_model_stops_the_run_and_spends_no_round(link, batch):
    link()
    before = pending(batch)
    answer_batch(batch, lambda call: Fails(404, "The model `gpt-4.1` does not exist."))
    result = link()
    assert result.exit_code == 1
    assert "EMPLOT_BATCH_MODEL" in result.stderr
    (batch / "answers.jsonl").unlink()
    link()
    assert pending(batch) == before


def test_an_id_cannot_name_a_file_outside_the_folder(link, batch, tmp_path):
    link()
    (batch / "answers.jsonl").write_text(batch_line({"custom_id": "../../stray"}, {"links": []}))
    assert "skipped" in link().stderr
    assert not list(tmp_path.rglob("stray*"))
