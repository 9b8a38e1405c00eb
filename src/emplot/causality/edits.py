"""A user's corrections to events and links, from `edits.toml`.

An edit names an event by some of its words, or of its passage's, and never by id: ids shift when the cast changes.
"""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from emplot.causality.engine import Telling
from emplot.causality.passes import Linking
from emplot.causality.phrases import phrase
from emplot.model.causal import Event, Link
from emplot.model.errors import InputError
from emplot.model.text import Span, Text
from emplot.narrative.story import Story
from emplot.reading.decoding import read_text_file


class EventEdit(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """`find` with `drop` or `text` changes an event; `passage` with `text` adds one."""

    find: str = ""
    passage: str = ""
    text: str = ""
    drop: bool = False


class LinkEdit(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Drops a link, or else adds it or rewords its reason."""

    cause: str
    effect: str
    reason: str = ""
    drop: bool = False


@dataclass(frozen=True, slots=True)
class Edits:
    """Each edit comes with where it stands, such as `edits.toml, line 7`."""

    events: tuple[tuple[str, EventEdit], ...] = ()
    links: tuple[tuple[str, LinkEdit], ...] = ()


def read_edits(path: Path) -> Edits:
    content = read_text_file(path)
    try:
        tables = tomllib.loads(content)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f'{path}: {error}. Write each line as name = "words", with straight quotes.') from None
    entries: dict[str, list[tuple[str, object]]] = {"event": [], "link": []}
    for name, listed in tables.items():
        if name not in entries or not isinstance(listed, list):
            raise InputError(f"{path}: {name!r} is not understood. Begin each edit with [[event]] or [[link]].")
        heads = [content.count("\n", 0, m.end()) + 1 for m in re.finditer(rf"(?m)^[ \t]*\[\[ *{name} *\]\]", content)]
        for number, entry in enumerate(listed):
            where = f"line {heads[number]}" if len(heads) == len(listed) else f"{name} {number + 1}"
            try:
                edit = (
                    _checked(msgspec.convert(entry, EventEdit)) if name == "event" else msgspec.convert(entry, LinkEdit)
                )
            except (msgspec.ValidationError, ValueError) as error:
                raise InputError(f"{path}, {where}: {error}.") from None
            entries[name].append((f"{path.name}, {where}", edit))
    return Edits(
        tuple((where, edit) for where, edit in entries["event"] if isinstance(edit, EventEdit)),
        tuple((where, edit) for where, edit in entries["link"] if isinstance(edit, LinkEdit)),
    )


def _checked(edit: EventEdit) -> EventEdit:
    changes = edit.find and not edit.passage and edit.drop != bool(edit.text.strip())
    adds = edit.passage and edit.text.strip() and not (edit.find or edit.drop)
    if not (changes or adds):
        raise ValueError("an event needs find with drop = true, find with text, or passage with text")
    return edit


def words_pattern(words: str) -> re.Pattern[str]:
    """Matches these words in this order, whatever their case and the marks and spaces between them."""
    return re.compile(r"(?<!\w)" + (r"\W+".join(re.findall(r"\w+", words)) or "(?!)") + r"(?!\w)", re.IGNORECASE)


def edit_events(tellings: Sequence[Telling], edits: Edits, story: Story) -> tuple[list[Telling], list[str]]:
    """The edited events in the order told, and a warning for each edit that no longer fits."""
    edited: list[Telling | None] = list(tellings)
    warnings = []
    for where, edit in edits.events:
        try:
            if edit.passage:
                edited.append(_added(edit, story))
            else:
                place = _find(edit.find, tellings, story.text)
                edited[place] = None if edit.drop else replace(tellings[place], text=edit.text.strip(), origin="user")
        except LookupError as error:
            warnings.append(f"{where}: {error}, so this edit was left out.")
    return sorted(filter(None, edited), key=lambda telling: (telling.start, telling.end)), warnings


def edit_links(found: Linking, edits: Edits, events: Sequence[Event], text: Text) -> tuple[Linking, list[str]]:
    links, pruned, warnings = {(link.cause, link.effect): link for link in found.links}, list(found.pruned), []
    for where, edit in edits.links:
        try:
            cause, effect = (events[_find(words, events, text)].id for words in (edit.cause, edit.effect))
            if cause == effect:
                raise LookupError("cause and effect are the same event")
            if edit.drop and (cause, effect) not in links:
                raise LookupError("there is no such link")
        except LookupError as error:
            warnings.append(f"{where}: {error}, so this edit was left out.")
            continue
        reason = edit.reason or phrase(text.language, "user")
        pruned = [link for link in pruned if (link.cause, link.effect) != (cause, effect)]
        if edit.drop:
            pruned.append(links.pop((cause, effect)).pruned("user", reason))
        else:
            links[cause, effect] = Link(
                cause=cause, effect=effect, score=1.0, reason=reason, step="user", origin="user"
            )
    return Linking(tuple(links.values()), tuple(pruned)), warnings


def _find(words: str, events: Sequence[Telling | Event], text: Text) -> int:
    pattern = words_pattern(words)
    places = [place for place, event in enumerate(events) if pattern.search(event.text)] or [
        place for place, event in enumerate(events) if pattern.search(text.content[event.start : event.end])
    ]
    whole = [place for place in places if pattern.fullmatch(events[place].text.rstrip(".!?"))]
    if len(whole or places) != 1:
        raise LookupError(f"{len(places) or 'no'} events have the words {words!r}")
    return (whole or places)[0]


def _added(edit: EventEdit, story: Story) -> Telling:
    found = [Span(*match.span()) for match in words_pattern(edit.passage).finditer(story.text.content)]
    if len(found) != 1:
        raise LookupError(f"{len(found) or 'no'} passages have the words {edit.passage!r}")
    named = (c.id for c in story.characters for name in (c.name, *c.aliases) if words_pattern(name).match(edit.text))
    return Telling(found[0].start, found[0].end, edit.text.strip(), agent=next(named, None), origin="user")
