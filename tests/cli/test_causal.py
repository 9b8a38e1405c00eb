"""`emplot causal` and `emplot why`."""

import json

import pytest

import emplot

EVENTS = ["Peter lost his purse.", "Peter could not pay the rent.", "The landlord threw Peter out."]


@pytest.fixture(scope="module")
def folder(english_plot, tmp_path_factory):
    place = tmp_path_factory.mktemp("why") / "ferry"
    emplot.save(english_plot, place)
    return place


def test_causal_keeps_a_users_events_and_links_them(command, tmp_path):
    source = tmp_path / "events.jsonl"
    source.write_text(json.dumps({"id": "purse", "lang": "en", "events": EVENTS}) + "\n")
    graph = json.loads(command("causal", source).stdout)
    assert [event["text"] for event in graph["events"]] == EVENTS
    assert ("e1", "e2", "causal") in {(x["cause"], x["effect"], x["kind"]) for x in graph["links"]}


def test_causal_takes_lists_of_one_event_and_of_none(command, tmp_path):
    source = tmp_path / "events.jsonl"
    source.write_text(json.dumps([{"id": "one", "lang": "en", "events": EVENTS[:1]}, {"id": "none", "events": []}]))
    graphs = [json.loads(line) for line in command("causal", source).stdout.splitlines()]
    assert [(x["id"], len(x["events"]), x["links"]) for x in graphs] == [("one", 1, []), ("none", 0, [])]


def test_causal_never_writes_over_the_events(command, tmp_path):
    source = tmp_path / "events.jsonl"
    source.write_text(line := json.dumps({"id": "purse", "lang": "en", "events": EVENTS}))
    assert command("causal", source, "-o", source).exit_code == 2
    assert source.read_text() == line


def test_why_shows_each_direct_cause_with_its_reason(command, folder, english_plot):
    link = next(link for link in english_plot.links if link.kind == "causal")
    shown = " ".join(command("why", folder, link.effect).stdout.split())
    cause = next(event for event in english_plot.events if event.id == link.cause)
    assert f"[{cause.id}] {cause.text}" in shown
    assert link.reason in shown


def test_why_shows_effects_only_on_request(command, folder, english_plot):
    link = next(link for link in english_plot.links if link.kind == "causal")
    assert f"[{link.effect}]" not in command("why", folder, link.cause).stdout
    assert f"[{link.effect}]" in command("why", folder, link.cause, "--effects").stdout


def test_why_finds_an_event_by_its_words(command, folder, english_plot):
    event = max(english_plot.events, key=lambda event: len(event.text))
    assert command("why", folder, event.text.lower()).stdout.startswith(f"[{event.id}]")
