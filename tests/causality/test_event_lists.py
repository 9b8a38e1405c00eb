import json

import pytest

from emplot.causality.event_lists import EventList, read_event_lists
from emplot.model.errors import InputError

STORY = {"id": "ä", "lang": "de", "events": ["Jörg fiel.", "Jörg weinte."], "note": "ignored"}


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(STORY).encode(),
        json.dumps(STORY, ensure_ascii=False).encode("utf-8-sig") + b"\r\n\r\n",
        json.dumps(STORY, ensure_ascii=False).encode("utf-16"),
        json.dumps(STORY, ensure_ascii=False).encode("cp1252"),
        json.dumps([STORY], indent=2).encode(),
        json.dumps({"ID": "ä", "Sprache": "Deutsch", "Ereignisse": STORY["events"]}).encode(),
        json.dumps(STORY | {"lang": "de-AT", "events": [{"text": text} for text in STORY["events"]]}).encode(),
    ],
)
def test_a_list_is_read_however_it_was_saved(tmp_path, content):
    (tmp_path / "events.jsonl").write_bytes(content)
    assert read_event_lists(tmp_path / "events.jsonl") == [EventList("ä", "de", ("Jörg fiel.", "Jörg weinte."))]


@pytest.mark.parametrize(
    ("second_line", "message"),
    [
        ('{"id": "b", "events": ["Cut off', "is not JSON"),
        ('{"id": "b", "sentences": []}', 'no list called "events"'),
        ('{"id": "b", "lang": "fr", "events": ["Il pleut."]}', "'fr' is not supported"),
        ('{"id": "b", "lang": "en", "events": ["Ann fell.", 3]}', "event 2 is not a sentence"),
        ('{"id": "b", "lang": "en", "events": ["Ann fell.", "NA"]}', "event 2 is 'NA'"),
        ('{"id": "b", "language": "fr", "events": ["Ann fell."]}', "'fr' is not supported"),
        (json.dumps(STORY), "used twice"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_named_with_its_line(tmp_path, second_line, message):
    (tmp_path / "events.jsonl").write_text(f"{json.dumps(STORY)}\n{second_line}")
    with pytest.raises(InputError, match=f"events.jsonl, line 2: .*{message}"):
        read_event_lists(tmp_path / "events.jsonl")


@pytest.mark.parametrize(("name", "language"), [("null", '"NA"'), ("null", "null"), ("NaN", "NaN")])
def test_a_missing_id_is_numbered_and_a_missing_language_detected(tmp_path, name, language):
    line = f'{{"id": {name}, "lang": {language}, "events": ["Der Wolf ging in den Wald."]}}\n'
    (tmp_path / "events.jsonl").write_text(line * 2)
    assert [(x.id, x.language) for x in read_event_lists(tmp_path / "events.jsonl")] == [("1", "de"), ("2", "de")]
