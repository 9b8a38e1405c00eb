"""A rerun without `--llm` keeps a language model's graph, and sends nothing."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import emplot
from emplot.analysis import stages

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


@pytest.fixture
def released(rerun, peer, monkeypatch):
    """The result as the first release left it: with the bonds, another cast, no tellings and no `.book.json`."""

    def read_story(*given, **options):
        story = real(*given, **options)
        return replace(story, characters=tuple(replace(x, aliases=("the neighbour",)) for x in story.characters))

    shutil.rmtree("home/answers")
    real = stages.read_story
    with monkeypatch.context() as patched:
        patched.setattr(stages, "read_story", read_story)
        assert rerun(*LLM, "--bonds").exit_code == 0
    file = Path("out/purse/plot.json")
    file.write_text(json.dumps({k: v for k, v in json.loads(file.read_bytes()).items() if k != "tellings"}))
    Path("out/purse/.book.json").unlink()
    peer.calls.clear()
    return emplot.load("out/purse")


@pytest.mark.parametrize("flags", [(), LLM])
def test_a_folder_of_the_first_release_keeps_the_bonds_and_the_cast_of_its_requests(rerun, released, peer, flags):
    for _ in range(2):
        result, plot = rerun(*flags, "--force"), emplot.load("out/purse")
        assert (result.exit_code, peer.calls, plot.events, plot.links) == (0, [], released.events, released.links)
        assert "kept from before: --bonds" in result.stderr
        assert "the neighbour" not in plot.characters[0].aliases


def test_a_corrected_cast_replaces_that_of_the_first_release(rerun, released, peer):
    Path("cast.toml").write_text('[anna]\nname = "Annie"\n[peter]\nname = "Peter"\n')
    assert rerun(*LLM, "--cast", "cast.toml").exit_code == 0
    assert ("Annie" in peer.calls[0].material, "the neighbour" in peer.calls[0].material) == (True, False)
