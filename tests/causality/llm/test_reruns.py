"""A rerun without `--llm` keeps a language model's graph, and sends nothing."""

import shutil
from pathlib import Path

import pytest

import emplot

LLM = ("--llm", "openai:sage")


@pytest.fixture
def rerun(command, fable, peer, tmp_path, monkeypatch):
    """Runs `emplot analyze` on a book that the model has been asked about."""
    monkeypatch.chdir(tmp_path)
    assert command("analyze", fable(Path("purse.txt")), *LLM).exit_code == 0
    peer.calls.clear()
    return lambda *flags: command("analyze", "purse.txt", *flags)


def origins():
    return {event.origin for event in emplot.load("out/purse").events}


def test_stored_answers_give_the_graph_again_without_a_key(rerun, peer, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY")
    monkeypatch.delenv("OPENAI_BASE_URL")
    Path("out/purse/plot.json").write_text("{")
    result = rerun("--title", "The Purse")
    assert (result.exit_code, origins(), peer.calls) == (0, {"llm"}, [])
    assert "--llm openai:sage [stored answers only]" in result.stderr


def test_a_change_that_needs_new_answers_waits_for_the_flag(rerun, peer, fable, files_in):
    before = files_in(Path("out"))
    fable(Path("purse.txt"), friend="Paul")
    result = rerun("--force")
    assert (result.exit_code, peer.calls, files_in(Path("out"))) == (1, [], before)
    assert "stored answers do not suffice. Give --llm openai:sage" in result.stderr
    assert rerun(*LLM).exit_code == 0
    assert peer.calls


def test_a_graph_whose_answers_are_gone_is_kept_and_can_be_shared(rerun, peer, tmp_path):
    shutil.rmtree(tmp_path / "home/answers")
    Path("out/purse/.book.json").unlink()
    result = rerun("--no-text")
    assert (result.exit_code, origins(), peer.calls) == (0, {"llm"}, [])
    assert "the result is kept" in result.stderr
    assert "cottage" not in Path("out/purse/report.html").read_text("utf-8")


@pytest.mark.parametrize(("flag", "left"), [("--reset", {"local"}), ("--no-causal", set())])
def test_the_model_can_be_given_up(rerun, peer, flag, left):
    assert (rerun(flag).exit_code, origins(), peer.calls) == (0, left, [])
    assert (rerun(*LLM).exit_code, origins(), peer.calls) == (0, {"llm"}, [])
