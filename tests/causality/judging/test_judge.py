"""`emplot judge`, with a judge whose taste is known."""

import json
from dataclasses import replace

import pytest

from emplot.causality.judging.verdicts import CRITERIA, DIMENSIONS
from emplot.model.causal import Episode, Link
from emplot.output.plot_json import FILE_NAME, dumps
from tests.causality.llm.peer import Says, answer_batch
from tests.causality.llm.test_notice import COST

GOOD, POOR = "Martha rang the bell for the barge.", "Something happened."


def preferring(better: str) -> dict:
    return {"verdicts": [{"dimension": name, "reason": "", "better": better} for name in DIMENSIONS]}


def fair(call) -> dict:
    """Favours the graph or the list that has the good event, and writes poor graphs itself."""
    if call.kind == "compare":
        return preferring("B" if GOOD in call.material.partition('<graph name="B">')[2] else "A")
    if call.kind == "rate":
        score = 5 if GOOD in call.material else 2
        return {"ratings": [{"criterion": name, "reason": "", "score": score} for name in CRITERIA]}
    if call.kind == "stac":
        return {"events": [{"number": number, "stac": "action"} for number in call.events.values()]}
    events = [{"number": number, "event": POOR, "episode": "All", "decision": False} for number in (1, 2)]
    return {"events": events, "links": [{"cause": 1, "effect": 2}]}


@pytest.fixture
def folders(english_plot, tmp_path, peer):
    """Two analyses of the same two books, in folders of other names."""
    peer.react = fair
    for folder, first in (("ours", GOOD), ("theirs", POOR)):
        model = english_plot.events[0]
        events = (
            replace(model, id="e1", text=first, stac="action", decision=True),
            replace(model, id="e2", text="Owen paid.", stac="action", decision=False),
            replace(model, id="e3", text="Spring came.", stac="situation", decision=False),
        )
        links = (Link(cause="e1", effect="e2", reason="Gratitude."), Link(cause="e2", effect="e3", kind="sequence"))
        episodes = (Episode("p1", "The fog", ("e1", "e2", "e3")),)
        for book in ("one", "two"):
            text = f"{english_plot.text}\n\nEnd of book {book}."
            plot = replace(english_plot, text=text, events=events, links=links, episodes=episodes, pruned=())
            (tmp_path / folder / f"{folder}-{book}").mkdir(parents=True)
            (tmp_path / folder / f"{folder}-{book}" / FILE_NAME).write_bytes(dumps(plot))
    return tmp_path / "ours", tmp_path / "theirs"


@pytest.fixture
def judged(command):
    def run(*words) -> dict:
        result = command("judge", *words, "--llm", "openai:sage", "--json")
        assert result.exit_code == 0, result.stderr
        return json.loads(result.stdout)

    return run


def test_the_better_graph_wins_on_eight_dimensions_whichever_side_it_is_on(judged, folders, peer):
    ours, theirs = folders
    result = judged("graphs", ours, "--against", theirs)
    assert result["stories"] == ["ours-one", "ours-two"]
    assert [figures["win_rate"] for figures in result["figures"].values()] == [1.0] * 8
    assert result["figures"]["accuracy"]["low"] == pytest.approx(0.342, abs=1e-3)
    assert judged("graphs", theirs, "--against", ours)["figures"]["accuracy"]["losses"] == 2
    assert len(peer.calls) == 4


def test_the_judge_sees_causes_decisions_and_episodes_but_not_who_made_them(judged, folders, peer):
    judged("graphs", folders[0], "--against", folders[1])
    shown = [call.task + call.material for call in peer.calls]
    graph = f"Episode: The fog\n1. {GOOD} (decision) Leads to: 2\n2. Owen paid.\n3. Spring came.\n"
    assert all(graph in text for text in shown)
    assert not any(word in text for text in shown for word in ("ours-", "theirs", "emplot", "Gratitude"))


def test_a_judge_who_always_picks_the_first_decides_nothing(judged, folders, peer):
    peer.react = lambda call: preferring("A")
    figures = judged("graphs", folders[0], "--against", folders[1])["figures"]["causality"]
    assert (figures["win_rate"], figures["ties"], figures["consistent"]) == (0.5, 2, 0)


def test_a_story_with_a_verdict_in_only_one_order_is_left_out(judged, folders, peer):
    def react(call):
        spoilt = "End of book two" in call.material and fair(call) == preferring("B")
        return {"verdicts": preferring("B")["verdicts"][:3]} if spoilt else fair(call)

    peer.react = react
    assert judged("graphs", folders[0], "--against", folders[1])["stories"] == ["ours-one"]


@pytest.mark.parametrize(("baseline", "examples"), [("one-go", 0), ("one-go-examples", 10)])
def test_the_baseline_is_written_in_one_go_without_sight_of_our_graph(judged, folders, peer, baseline, examples):
    result = judged("graphs", folders[0], "--against", baseline, "--writer", "anthropic:scribe")
    assert result["figures"]["accuracy"]["wins"] == 2
    written = [call for call in peer.calls if call.kind == "one-go"]
    assert [(call.body["model"], call.task.count("\nStory: ")) for call in written] == [("scribe", examples)] * 2
    assert not any(GOOD in call.material for call in written)


def test_event_lists_are_rated_each_alone(judged, folders, peer):
    figures = judged("events", folders[0], "--against", folders[1])["figures"]
    assert {name: row["mean"] for name, row in figures.items()} == {
        **dict.fromkeys(CRITERIA, 5),
        **{f"rival_{name}": 2 for name in CRITERIA},
    }
    assert not any(GOOD in call.material and POOR in call.material for call in peer.calls)


def test_stac_by_prompt_is_compared_with_the_classifier(judged, folders):
    assert judged("stac", folders[0])["figures"]["prompt_vs_classifier"]["agreement"] == pytest.approx(2 / 3)


def test_stac_by_prompt_is_compared_with_a_users_labels(judged, peer, tmp_path):
    peer.react = fair
    events = [{"text": "Martha rang the bell.", "stac": "action"}, {"text": "The river was deep.", "stac": "situation"}]
    (tmp_path / "labels.jsonl").write_text(json.dumps({"lang": "en", "events": events}))
    figures = judged("stac", tmp_path / "labels.jsonl")["figures"]
    assert (figures["prompt_vs_reference"]["agreement"], figures["classifier_vs_reference"]["agreement"]) == (0.5, 1)


def test_a_batch_writes_the_baseline_in_one_round_and_judges_in_the_next(command, folders, tmp_path):
    kinds = []
    while (result := command("judge", "graphs", folders[0], "--llm", f"batch:{tmp_path / 'b'}")).exit_code == 3:
        kinds.append([call.kind for call in answer_batch(tmp_path / "b", fair)])
    assert kinds == [["one-go"] * 2, ["compare"] * 4]
    assert "against one-go, model-judged by batch. Stories: 2." in result.stdout
    assert result.stdout.splitlines()[2].split() == ["causality", "1.00", "0.34", "1.00", "2", "0", "0", "1.00"]


@pytest.mark.parametrize("words", [["graphs"], ["events"], ["events", "--against", "one-go-examples"], ["stac"]])
def test_a_paid_judgement_says_what_it_takes_and_a_repeated_one_does_not(command, folders, peer, words):
    book = folders[0] / "ours-one"
    paid, again = (command("judge", words[0], book, *words[1:], "--llm", "openai:sage") for _ in range(2))
    ((requests, tokens, _),) = COST.findall(paid.stderr)
    sent = sum(len(call.task + call.material) for call in peer.calls) / 3.7
    assert (int(requests), int(tokens.replace(",", ""))) == (len(peer.calls), pytest.approx(sent, rel=0.4))
    assert (again.stdout, COST.findall(again.stderr)) == (paid.stdout, [])


def test_the_writer_and_the_judge_have_a_line_of_cost_each(command, folders):
    told = command("judge", "graphs", folders[0], "--llm", "openai:sage", "--writer", "anthropic:scribe").stderr
    assert "2 requests to anthropic:scribe" in told
    assert "4 requests to openai:sage" in told


def test_a_judge_who_fails_on_every_story_gives_no_figures(command, folders, peer):
    peer.react = lambda call: Says("Both are lovely.")
    result = command("judge", "events", folders[0], "--llm", "openai:sage")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "ours-one: not judged" in result.stderr


def test_graphs_of_different_books_are_not_compared(command, folders, peer):
    ours, theirs = folders
    result = command("judge", "graphs", ours / "ours-one", "--against", theirs / "theirs-two", "--llm", "openai:sage")
    assert (result.exit_code, peer.calls) == (1, [])
    assert "holds none of the same texts" in result.stderr


def test_a_wrong_label_is_named_by_its_line(command, peer, tmp_path):
    (tmp_path / "labels.jsonl").write_text('\n{"lang": "en", "events": [{"text": "Anna ran.", "stac": "deed"}]}')
    result = command("judge", "stac", tmp_path / "labels.jsonl", "--llm", "openai:sage")
    assert result.exit_code == 1
    assert "labels.jsonl, line 2: Invalid enum value 'deed'" in result.stderr
