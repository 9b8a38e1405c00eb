"""Reading `edits.toml`."""

import re
import tomllib
from dataclasses import dataclass
from pathlib import Path

import msgspec

from emplot.model.errors import InputError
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
    return msgspec.structs.replace(edit, text=edit.text.strip())
