"""`emplot causal`."""

import json

EVENTS = ["Peter lost his purse.", "Peter could not pay the rent.", "The landlord threw Peter out."]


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
