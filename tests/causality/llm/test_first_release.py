"""What users paid for with emplot 0.1.0 is not paid for again. That release wrote the files in `first-release`."""

import json
import shutil
from pathlib import Path

import pytest

import emplot
from emplot.causality.llm.source import parse_source
from emplot.causality.llm.store import store_folder

RELEASED = Path(__file__).with_name("first-release")
PAID = emplot.load(RELEASED / "purse")
LLM = ("--llm", "openai:sage")


@pytest.fixture
def rerun(command, fable, peer, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    fable(Path("purse.txt"))
    shutil.copytree(RELEASED / "purse", "out/purse")

    def run(*flags):
        result = command("analyze", "purse.txt", "--force", *flags)
        assert result.exit_code == 0, result.stderr
        return emplot.load("out/purse")

    return run


def graph(plot):
    events = [(x.id, x.text, plot.text[x.start : x.end], x.agent, x.stac, x.decision, x.origin) for x in plot.events]
    return events, plot.links, plot.pruned, plot.episodes


@pytest.mark.parametrize("flags", [(), LLM])
def test_a_folder_keeps_its_graph_and_its_edits_without_a_request(rerun, peer, flags):
    for _ in range(2):
        plot = rerun(*flags)
        assert (graph(plot), peer.calls, len(plot.tellings)) == (graph(PAID), [], 1)
    assert emplot.load("out/purse/plot-0.1.0.json") == PAID


def test_the_graph_moves_with_a_text_that_is_read_otherwise_today(rerun, peer):
    file = Path("out/purse/plot.json")
    old = json.loads(file.read_bytes())
    old["text"] = f"Contents\n\n{old['text']}"
    for event in old["events"]:
        event.update(start=event["start"] + 10, end=event["end"] + 10)
    file.write_text(json.dumps(old))
    plot = rerun()
    assert [(x.start, x.text) for x in plot.events] == [(x.start, x.text) for x in PAID.events]
    assert peer.calls == []


def test_it_comes_back_after_a_run_with_the_local_engine(rerun, peer):
    assert "llm" not in {event.origin for event in rerun("--reset").events}
    assert (graph(rerun(*LLM, "--events", 7)), peer.calls) == (graph(PAID), [])


def test_reset_asks_anew_and_the_new_graph_stays(rerun, peer):
    assert rerun(*LLM, "--events", 7, "--reset").summaries
    peer.calls.clear()
    assert (bool(rerun().summaries), peer.calls) == (True, [])
    assert emplot.load("out/purse/plot-0.1.0.json") == PAID


def test_the_answers_about_a_list_of_events_still_fit(command, peer):
    shutil.copytree(RELEASED / "answers", store_folder(parse_source("openai:sage")))
    result = command("causal", RELEASED / "events.jsonl", *LLM)
    paid = json.loads((RELEASED / "graphs.jsonl").read_bytes())
    assert (json.loads(result.stdout)["links"], peer.calls) == (paid["links"], [])
