"""A rerun without `--llm` keeps a language model's graph, and sends nothing."""

import shutil
from pathlib import Path

import pytest

import emplot
from emplot.analysis.stage_memo import StageMemo
from emplot.analysis.stages import analyze_book
from emplot.output.plot_json import dumps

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


def test_a_graph_from_an_earlier_prompt_is_kept_and_no_passage_is_read_again(rerun, peer, tmp_path):
    (answer,) = tmp_path.glob("home/answers/*/plot-*.json")
    answer.rename(answer.with_name("plot-of-an-earlier-prompt.json"))
    before = emplot.load("out/purse")
    assert "the result is kept" in rerun("--force").stderr
    assert (peer.calls, emplot.load("out/purse")) == ([], before)
    assert "This takes about" in rerun("--force", *LLM).stderr
    assert peer.kinds() == ["plot"]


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


def test_what_is_reused_gives_the_plot_of_a_fresh_run_from_stored_answers(read, lodger, peer, tmp_path):
    reuse, scenes = StageMemo(), len(read().scenes)
    peer.calls.clear()
    files = {name: tmp_path / f"{name}.toml" for name in ("cast", "edits")}
    settings = emplot.Settings(llm="openai:sage", min_scene_words=10, **files)
    reworded = '[[event]]\nfind = "I burned the letter"\ntext = "Hester burned it."\n'
    boundary = '[[boundary]]\npassage = "He called himself Mr. Grey"\n'
    renamed = '[tom]\nname = "Thomas"\n'
    for cast, edits in [("", ""), (renamed, ""), (renamed, reworded), ("", boundary + reworded)]:
        files["cast"].write_text(cast)
        files["edits"].write_text(edits)
        plot = analyze_book(lodger, settings, may_ask=False, reuse=reuse)
        assert dumps(plot) == dumps(analyze_book(lodger, settings, may_ask=False))
        assert ("Thomas" in [one.name for one in plot.characters]) == bool(cast)
    assert (len(plot.scenes), peer.calls) == (scenes + 1, [])
    assert "Hester burned it." in [event.text for event in plot.events]
