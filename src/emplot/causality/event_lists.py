"""A user's own lists of events, one JSON object a line, and the graphs that are written for them."""

import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import msgspec

from emplot.files.decoding import read_text_file
from emplot.files.headers import named
from emplot.files.tables import is_missing
from emplot.model.causal import CausalGraph
from emplot.model.errors import InputError
from emplot.model.text import LanguageCode
from emplot.reading.detection import detect_language

MOST_EVENTS, LONGEST_EVENT = 20_000, 20_000  # Events a list, and characters an event.
_FORM = 'Write each story as {"id": "...", "lang": "en", "events": ["A sentence.", ...]}.'
_LANGUAGES: dict[str, LanguageCode] = {
    "en": "en",
    "english": "en",
    "de": "de",
    "german": "de",
    "deutsch": "de",
    "englisch": "en",
}
_KEYS = {"id": (), "lang": ("language", "sprache"), "events": ("ereignisse",)}


@dataclass(frozen=True, slots=True)
class EventList:
    id: str
    language: LanguageCode
    events: tuple[str, ...]


def read_event_lists(path: Path) -> list[EventList]:
    """Objects may also be spread over several lines, or stand in one array. Without `lang` the language is detected."""
    lists: dict[str, EventList] = {}
    for line, record in _records(read_text_file(path), path):
        found = _event_list(record, f"{path}, line {line}", len(lists) + 1)
        if lists.setdefault(found.id, found) is not found:
            raise InputError(f"{path}, line {line}: the id {found.id!r} is used twice. Give each story its own.")
    if not lists:
        raise InputError(f"{path}: holds no events. {_FORM}")
    return list(lists.values())


def _records(content: str, path: Path) -> Iterator[tuple[int, object]]:
    decoder, place, line = json.JSONDecoder(), 0, 1
    while True:
        start = json.decoder.WHITESPACE.match(content, place).end()  # type: ignore[attr-defined]
        if start == len(content):
            return
        line += content.count("\n", place, start)
        try:
            value, end = decoder.raw_decode(content, start)
        except json.JSONDecodeError as error:
            raise InputError(f"{path}, line {error.lineno}: is not JSON ({error.msg}). {_FORM}") from None
        except (RecursionError, ValueError):
            raise InputError(
                f"{path}, line {line}: is nested too deeply, or holds too long a number. {_FORM}"
            ) from None
        yield from ((line, record) for record in (value if isinstance(value, list) else [value]))
        line, place = line + content.count("\n", start, end), end


def _event_list(record: object, where: str, number: int) -> EventList:
    given = record if isinstance(record, dict) else {}
    # A key that is spelt exactly as asked outranks one that differs in case.
    record = dict(zip(named(list(given), _KEYS), given.values(), strict=True)) | given
    if not isinstance(record.get("events"), list):
        raise InputError(f'{where}: has no list called "events". {_FORM}')
    events = [event.get("text") if isinstance(event, dict) else event for event in record["events"]]
    if len(events) > MOST_EVENTS:
        raise InputError(f"{where}: has more than {MOST_EVENTS:,} events. Split the list.")
    for place, event in enumerate(events, start=1):
        if not isinstance(event, str) or not event.strip() or len(event) > LONGEST_EVENT:
            raise InputError(f"{where}: event {place} is not a sentence of 1 to {LONGEST_EVENT:,} characters.")
        if is_missing(event.strip()):
            raise InputError(
                f"{where}: event {place} is {event!r}, which marks a missing value. Write it or remove it."
            )
    texts = tuple(str(event).encode(errors="replace").decode() for event in events)
    written = str(record.get("lang") or "").strip()
    code = "" if is_missing(written) else written.lower().replace("_", "-").partition("-")[0]
    if code and code not in _LANGUAGES:
        raise InputError(f"{where}: the language {record['lang']!r} is not supported. emplot reads en and de.")
    language = _LANGUAGES.get(code) or (detect_language(" ".join(texts), where) if texts else "en")
    name = record.get("id")
    unnamed = name is None or (isinstance(name, float) and math.isnan(name))
    return EventList(str(number if unnamed else name).encode(errors="replace").decode(), language, texts)


def graph_line(story: EventList, graph: CausalGraph) -> bytes:
    fields = msgspec.to_builtins(graph)
    placeless = ("start", "end", "scene", "agent")
    fields["events"] = [{key: value for key, value in x.items() if key not in placeless} for x in fields["events"]]
    return msgspec.json.encode({"id": story.id, "lang": story.language, **fields}) + b"\n"
