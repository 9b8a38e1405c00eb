"""`--llm` and `--dry-run` in `emplot analyze` and `emplot causal`."""

import json

import pytest

import emplot
from emplot.causality import graph
from tests.causality.llm.peer import KEY, Fails, Says
from tests.causality.llm.reader import PURSE

EVENTS = [event for _, event, _ in PURSE]


@pytest.fixture(params=["analyze", "causal"])
def run(request, command, fable, tmp_path, peer):
    """Either command, on two small inputs named `first` and `second`."""
    if request.param == "analyze":
        given = fable(tmp_path / "books" / "first.txt").parent
        fable(given / "second.txt", friend="Paul")
    else:
        lists = [{"id": name, "lang": "en", "events": EVENTS[i:]} for i, name in enumerate(["first", "second"])]
        (given := tmp_path / "events.jsonl").write_text("\n".join(map(json.dumps, lists)))
    return lambda *flags: command(request.param, given, "-o", tmp_path / "out", *flags)


def test_nothing_is_sent_without_being_asked_for(run, peer):
    assert run().exit_code == 0
    assert peer.calls == []


def test_a_second_run_sends_nothing_and_the_key_is_in_no_file(run, peer, tmp_path, files_in):
    assert run("--llm", "anthropic:sage").exit_code == 0
    sent, written = len(peer.calls), files_in(tmp_path)
    assert any(b"Because: Anna" in content for name, content in written.items() if name.startswith("out"))
    assert not any(KEY.encode() in content for content in written.values())
    assert run("--llm", "anthropic:sage").exit_code == 0
    assert len(peer.calls) == sent


def test_a_dry_run_needs_no_key_and_sends_and_writes_nothing(run, peer, tmp_path, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    result = run("--llm", "openai:sage", "--dry-run")
    header, first, second, total = (line.split() for line in result.stdout.splitlines()[:4])
    assert (result.exit_code, header[0], first[0], second[0]) == (0, "requests", "first", "second")
    assert int(total[1]) == int(first[1]) + int(second[1]) > 0
    assert peer.calls == []
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("flags", [["--dry-run"], ["--llm", "sage"], ["--llm", "openai:sage", "--concurrency", "0"]])
def test_a_wrong_call_has_status_2(run, flags):
    assert run(*flags).exit_code == 2


def test_a_wrong_key_stops_everything_with_one_line(run, peer, tmp_path):
    peer.react = lambda call: Fails(401, f"Incorrect API key provided: {KEY}")
    result = run("--llm", "openai:sage", "--concurrency", "1")
    (line,) = [line for line in result.stderr.splitlines() if line.startswith("error:")]
    assert (result.exit_code, len(peer.calls)) == (1, 1)
    assert "Check OPENAI_API_KEY" in line
    assert KEY not in result.stderr
    assert not list(tmp_path.rglob("plot.json"))


def test_a_fallback_is_told_on_the_screen_and_in_the_result(command, fable, tmp_path, peer):
    peer.react = lambda call: Says("I will not.", "refused") if call.kind == "read" else None
    result = command("analyze", fable(tmp_path / "purse.txt"), "-o", tmp_path / "out", "--llm", "openai:sage")
    assert result.exit_code == 0
    assert "the model refused" in result.stderr
    assert "the model refused" in emplot.load(tmp_path / "out" / "purse").warnings[0]


def test_answers_that_were_paid_for_with_the_bonds_are_used_unless_those_are_refused(
    command, peer, tmp_path, monkeypatch
):
    classify = graph.classify
    classes = ["action", "situation", *["action"] * len(EVENTS)]  # No bond leads from the first to the second.
    monkeypatch.setattr(graph, "classify", lambda x: [(classes[n], one[1]) for n, one in enumerate(classify(x))])
    (given := tmp_path / "events.jsonl").write_text(json.dumps({"id": "purse", "lang": "en", "events": EVENTS}))
    words = ("causal", given, "--llm", "openai:sage")
    paid = command(*words, "--bonds").stdout
    assert '"pruned_by":"bonds"' in paid
    peer.calls.clear()
    result = command(*words)
    assert (result.stdout, peer.calls, "those of --bonds" in result.stderr) == (paid, [], True)
    free = command(*words, "--no-bonds").stdout
    assert (bool(peer.calls), '"pruned_by":"bonds"' in free) == (True, False)
    assert command(*words).stdout == free
