"""Reading `edits.toml`."""

import re
import tomllib
from dataclasses import dataclass, field
from operator import itemgetter
from pathlib import Path

import msgspec

from emplot.causality.edits.entries import (
    BoundaryEdit,
    EventEdit,
    FlashbackEdit,
    LinkEdit,
    OrderEdit,
    PlaceEdit,
    RelationEdit,
    SceneEdit,
    WarmthEdit,
    WorldEdit,
)
from emplot.files.decoding import read_text_file
from emplot.model.errors import InputError

_TABLES: dict[str, type[msgspec.Struct]] = {
    "event": EventEdit,
    "link": LinkEdit,
    "order": OrderEdit,
    "boundary": BoundaryEdit,
    "scene": SceneEdit,
    "place": PlaceEdit,
    "flashback": FlashbackEdit,
    "relation": RelationEdit,
    "warmth": WarmthEdit,
}


@dataclass(frozen=True, slots=True)
class Edits:
    """The content of `edits.toml`, by kind and in the file's order.

    Each edit follows where it stands, as `edits.toml, line 7`.
    """

    events: tuple[tuple[str, EventEdit], ...] = ()
    links: tuple[tuple[str, LinkEdit], ...] = ()
    world: tuple[tuple[str, WorldEdit], ...] = field(default=(), kw_only=True)
    order: tuple[tuple[str, OrderEdit], ...] = field(default=(), kw_only=True)
    boundaries: tuple[tuple[str, BoundaryEdit], ...] = field(default=(), kw_only=True)


def read_edits(path: Path) -> Edits:
    """The edits in the file. A mistake raises an `InputError` that names its line."""
    content = read_text_file(path)
    try:
        tables = tomllib.loads(content)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f'{path}: {error}. Write each line as name = "words", with straight quotes.') from None
    found: list[tuple[int, str, object]] = []
    for name, listed in tables.items():
        if name not in _TABLES or not isinstance(listed, list):
            heads = ", ".join(f"[[{table}]]" for table in _TABLES)
            raise InputError(f"{path}: {name!r} is not understood. Begin each edit with one of {heads}.")
        lines = [content.count("\n", 0, m.end()) + 1 for m in re.finditer(rf"(?m)^[ \t]*\[\[ *{name} *\]\]", content)]
        for number, entry in enumerate(listed):
            line = lines[number] if len(lines) == len(listed) else 0
            where = f"line {line}" if line else f"{name} {number + 1}"
            try:
                edit = msgspec.convert(entry, _TABLES[name])
                found.append(
                    (line, f"{path.name}, {where}", _check_event(edit) if isinstance(edit, EventEdit) else edit)
                )
            except (msgspec.ValidationError, ValueError) as error:
                raise InputError(f"{path}, {where}: {error}.") from None
    entries = [(where, edit) for _, where, edit in sorted(found, key=itemgetter(0))]
    return Edits(
        tuple((where, edit) for where, edit in entries if isinstance(edit, EventEdit)),
        tuple((where, edit) for where, edit in entries if isinstance(edit, LinkEdit)),
        world=tuple((where, edit) for where, edit in entries if isinstance(edit, WorldEdit)),
        order=tuple((where, edit) for where, edit in entries if isinstance(edit, OrderEdit)),
        boundaries=tuple((where, edit) for where, edit in entries if isinstance(edit, BoundaryEdit)),
    )


def _check_event(edit: EventEdit) -> EventEdit:
    changes = edit.find and not edit.passage and edit.drop != bool(edit.text.strip() or edit.turning is not None)
    adds = edit.passage and edit.text.strip() and not (edit.find or edit.drop)
    if not (changes or adds):
        raise ValueError("an event needs find with drop = true, find with text or turning, or passage with text")
    return msgspec.structs.replace(edit, text=edit.text.strip())
