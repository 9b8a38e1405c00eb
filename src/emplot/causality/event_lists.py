"""A user's own lists of events, one JSON object a line, and the graphs that are written for them."""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from emplot.files.decoding import read_text_file
from emplot.files.headers import normalize_header
from emplot.files.tables import is_missing
from emplot.language import get_language
from emplot.model.causal import CausalGraph
from emplot.model.errors import InputError
from emplot.model.text import LANGUAGE_NAMES, LanguageCode
from emplot.reading.detection import detect_language

MOST_EVENTS, LONGEST_EVENT = 20_000, 20_000  # Events a list, and characters an event.
_FORM = 'Write each story as {"id": "...", "lang": "en", "events": ["A sentence.", ...]}.'
_KEYS = {"id": (), "lang": ("language", "sprache"), "events": ("ereignisse",)}


@dataclass(frozen=True, slots=True)
class EventList:
    """One story, given as its events in order."""

    id: str
    language: LanguageCode
    events: tuple[str, ...]


def read_event_lists(path: Path) -> list[EventList]:
    """The file's lists. Objects may also span lines, or stand in one array. Without `lang` the language is detected."""
    lists: dict[str, EventList] = {}
    for line, record in _records(read_text_file(path), path):
        found = _event_list(record, f"{path}, line {line}", len(lists) + 1)
        if lists.setdefault(found.id, found) is not found:
            raise InputError(f"{path}, line {line}: the id {found.id!r} is used twice. Give each story its own.")
    if not lists:
        raise InputError(f"{path}: holds no events. {_FORM}")
    return list(lists.values())


def _records(content: str, path: Path) -> Iterator[tuple[int, object]]:
    decoder, offset, line = json.JSONDecoder(), 0, 1
    while True:
        start = json.decoder.WHITESPACE.match(content, offset).end()  # type: ignore[attr-defined]
        if start == len(content):
            return
        line += content.count("\n", offset, start)
        try:
            value, end = decoder.raw_decode(content, start)
        except json.JSONDecodeError as error:
            raise InputError(f"{path}, line {error.lineno}: is not JSON ({error.msg}). {_FORM}") from None
        except (RecursionError, ValueError):
            raise InputError(
                f"{path}, line {line}: is nested too deeply, or holds too long a number. {_FORM}"
            ) from None
        yield from ((line, record) for record in (value if isinstance(value, list) else [value]))
        line, offset = line + content.count("\n", start, end), end


def _event_list(record: object, where: str, number: int) -> EventList:
    given = record if isinstance(record, dict) else {}
    # A key that is spelt exactly as asked outranks one that differs in case.
    record = dict(zip(normalize_header(list(given), _KEYS), given.values(), strict=True)) | given
    if not isinstance(record.get("events"), list):
        raise InputError(f'{where}: has no list called "events". {_FORM}')
    events = [event.get("text") if isinstance(event, dict) else event for event in record["events"]]
    if len(events) > MOST_EVENTS:
        raise InputError(f"{where}: has more than {MOST_EVENTS:,} events. Split the list.")
    for position, event in enumerate(events, start=1):
        if not isinstance(event, str) or not event.strip() or len(event) > LONGEST_EVENT:
            raise InputError(f"{where}: event {position} is not a sentence of 1 to {LONGEST_EVENT:,} characters.")
        if is_missing(event.strip()):
            raise InputError(
                f"{where}: event {position} is {event!r}, which marks a missing value. Write it or remove it."
            )
    texts = tuple(str(event).encode(errors="replace").decode() for event in events)
    language = _language(record.get("lang"), texts, where)
    name = record.get("id")
    unnamed = name is None or (isinstance(name, float) and math.isnan(name))
    return EventList(str(number if unnamed else name).encode(errors="replace").decode(), language, texts)


def _language(stated: object, texts: Sequence[str], where: str) -> LanguageCode:
    """The language that a list states by its code ("en-GB") or its name, or else that of its events."""
    written = str(stated or "").strip()
    name = "" if is_missing(written) else written.lower().replace("_", "-").partition("-")[0]
    if not name:
        return detect_language(" ".join(texts), where) if texts else next(iter(LANGUAGE_NAMES))
    for language in map(get_language, LANGUAGE_NAMES):
        if name in (language.code, language.name.lower(), *language.other_names):
            return language.code
    supported = " and ".join(LANGUAGE_NAMES)
    raise InputError(f"{where}: the language {stated!r} is not supported. emplot reads {supported}.")


def graph_line(story: EventList, graph: CausalGraph) -> bytes:
    """The graph as one line of JSON, without the fields that only an event in a book has."""
    fields = msgspec.to_builtins(graph)
    of_a_book = ("start", "end", "scene", "agent")
    fields["events"] = [{key: value for key, value in x.items() if key not in of_a_book} for x in fields["events"]]
    return msgspec.json.encode({"id": story.id, "lang": story.language, **fields}) + b"\n"
