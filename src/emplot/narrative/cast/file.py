"""cast.toml: writing a cast for a reader to correct, and reading the corrections.

The last line is a seal: a checksum of the file and one of each character. It tells what a reader changed or deleted,
so that the rest may follow the book when the settings or the models change.
"""

import json
import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal
from unicodedata import normalize

from emplot.model.errors import InputError
from emplot.model.story import Character, Gender, Mention
from emplot.reading.decoding import read_text_file

_SEAL_LEAD = "# Leave this line, by which emplot sees what you changed:"
_SEAL = re.compile(rf"^{_SEAL_LEAD} (\w+)(.*)$", re.MULTILINE)
_HEADING = re.compile(r"""\s*\[+\s*["']?(.*?)["']?\s*\]""")
_STRAIGHT = str.maketrans("“”„\xa0", '""" ')
_GENDERS: dict[str, Gender | Literal["unknown"]] = {"female": "female", "male": "male", "unknown": "unknown"}
_KEYS: dict[str, tuple[type, str]] = {
    "name": (str, 'name = "Mr. Bennet"'),
    "aliases": (list, 'aliases = ["Lizzy", "Miss Eliza"]'),
    "gender": (str, 'gender = "female", "male" or "unknown"'),
    "same_as": (str, 'same_as = "id of the other character"'),
    "narrator": (bool, "narrator = true"),
    "drop": (bool, "drop = true"),
}


@dataclass(frozen=True, slots=True)
class Entry:
    """A character that a reader changed or added. What the file leaves out is None.

    `where` is its file and line. `was_written` says that emplot wrote it first, so that a missing alias was taken away.
    """

    id: str
    where: str
    name: str | None = None
    aliases: tuple[str, ...] | None = None
    gender: Gender | Literal["unknown"] | None = None
    same_as: str | None = None
    narrator: bool | None = None
    drop: bool = False
    was_written: bool = False


@dataclass(frozen=True, slots=True)
class Corrections:
    """What a reader changed in a cast file. `deleted` are the ids that emplot wrote and that are gone."""

    entries: tuple[Entry, ...] = ()
    deleted: frozenset[str] = frozenset()


def cast_toml(characters: Sequence[Character], mentions: Sequence[Mention]) -> str:
    """The file for a cast, in the characters' order."""
    counts = Counter(mention.character for mention in mentions)
    parts, sums = [(Path(__file__).parent / "instructions.txt").read_text(encoding="utf-8")], []
    for character in characters:
        table = {"name": character.name, "aliases": list(character.aliases), "gender": character.gender or "unknown"}
        lines = [f"{key} = {_toml(value)}" for key, value in table.items()] + ["narrator = true"] * character.narrator
        key = character.id if re.fullmatch(r"[\w-]+", character.id, re.ASCII) else _toml(character.id)
        count = counts[character.id]
        parts.append("\n".join([f"[{key}]  # {count} mention{'s' * (count != 1)}", *lines, ""]))
        sums.append(f" {character.id}={_table_sum(tomllib.loads(chr(10).join(lines)))}")
    body = "\n".join(parts)
    return f"{body}\n{_SEAL_LEAD} {_text_sum(body)}{''.join(sums)}\n"


def read_corrections(path: Path) -> Corrections | None:
    """None for a file that emplot wrote and nobody edited. A mistake raises an `InputError` that names its line."""
    content = read_text_file(path) if not path.is_file() or path.stat().st_size else ""
    seal = _SEAL.search(content)
    if seal and seal[1] == _text_sum(content.replace(seal[0], "")):
        return None
    written = dict(re.findall(r"(\S+)=(\w+)", seal[2])) if seal else {}
    source = _Source(path, content.split("\n"))
    tables = source.tables()
    entries = {key: replace(source.entry(key, table), was_written=key in written) for key, table in tables.items()}
    changed = [entry for key, entry in entries.items() if written.get(key) != _table_sum(tables[key])]
    _check_aliases(changed, source)
    if len(narrators := [entry for entry in changed if entry.narrator and not entry.was_written]) > 1:
        raise source.mistake(f"[{narrators[0].id}] is the narrator already. Keep one.", narrators[1].id, "narrator")
    merged = (replace(entry, same_as=_target(entry, entries, source, whole=bool(seal))) for entry in changed)
    return Corrections(tuple(merged), frozenset(written.keys() - tables.keys()))


@dataclass(frozen=True, slots=True)
class _Source:
    path: Path
    lines: list[str]

    def tables(self) -> dict[str, Any]:
        content = "\n".join(self.lines)
        try:
            return tomllib.loads(content)
        except tomllib.TOMLDecodeError:
            pass  # Word processors curl the quotation marks.
        try:
            return tomllib.loads(content.translate(_STRAIGHT) + "\n")
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            cause, _, place = str(error).partition(" (at ")
            number = int(found[1]) if (found := re.search(r"line (\d+)", place)) else len(self.lines)
            if "twice" in cause or "overwrite" in cause:
                advice = "This id or line stands twice. Keep one, or change the id."
            elif "array" in cause:
                starts = (n for n in range(min(number, len(self.lines)), 0, -1) if "= [" in self.lines[n - 1])
                number, advice = next(starts, number), f"Write {_KEYS['aliases'][1]}."
            else:
                advice = 'Write an id as [letters-a-to-z], and a line as name = "words in quotation marks".'
            raise InputError(f"{self.path}, line {number}: cannot be read ({cause}). {advice}") from None

    def entry(self, key: str, table: object) -> Entry:
        if not isinstance(table, dict):
            raise self.mistake(f"{key} belongs to no character. Begin each character with its [id].", key)
        values = dict(table)
        if isinstance(values.get("aliases"), str):
            values["aliases"] = [values["aliases"]]
        for name, value in values.items():
            if name not in _KEYS:
                near = get_close_matches(name.lower(), _KEYS, 1)
                advice = f"Did you mean {near[0]}?" if near else f"Use {', '.join(_KEYS)}."
                raise self.mistake(f"{name!r} is not understood. {advice}", key, name)
            words = value if isinstance(value, list) else [] if isinstance(value, bool) else [value]
            well_formed = isinstance(value, _KEYS[name][0]) and all(isinstance(x, str) and x.strip() for x in words)
            if not well_formed or (name == "gender" and value.lower() not in _GENDERS):
                raise self.mistake(f"{name} cannot be {value!r}. Write {_KEYS[name][1]}.", key, name)
        if values.get("drop") and "same_as" in values:
            raise self.mistake("a character cannot be both dropped and merged. Keep drop or same_as.", key, "drop")
        return Entry(
            key,
            f"{self.path}, line {self.line(key)}",
            name=" ".join(values["name"].split()) if "name" in values else None,
            aliases=tuple(" ".join(x.split()) for x in values["aliases"]) if "aliases" in values else None,
            gender=_GENDERS.get(values.get("gender", "").lower()),
            same_as=values.get("same_as"),
            narrator=values.get("narrator"),
            drop=values.get("drop", False),
        )

    def line(self, key: str, name: str | None = None) -> int:
        """Where a character begins, or where it sets `name`."""
        headings = ((n, _HEADING.match(line)) for n, line in enumerate(self.lines))
        start = next((n for n, found in headings if found and key in (found[1], found[1].split(".")[0])), None)
        if start is not None and name is None:
            return start + 1
        setting = re.compile(rf"""\s*["']?{re.escape(name or key)}["']?\s*[=.]""")
        return next((n for n in range(start or 0, len(self.lines)) if setting.match(self.lines[n])), start or 0) + 1

    def mistake(self, what: str, key: str, name: str | None = None) -> InputError:
        return InputError(f"{self.path}, line {self.line(key, name)}: {what}")


def _check_aliases(entries: Sequence[Entry], source: _Source) -> None:
    owners: dict[str, Entry] = {}
    for entry, alias in _aliases(entries):
        if (other := owners.setdefault(alias.casefold(), entry)) is not entry:
            raise source.mistake(f"{alias!r} is also an alias of [{other.id}]. Keep one.", entry.id, "aliases")


def _aliases(entries: Sequence[Entry]) -> Iterator[tuple[Entry, str]]:
    return ((entry, alias) for entry in entries if not (entry.drop or entry.same_as) for alias in entry.aliases or ())


def _target(entry: Entry, entries: Mapping[str, Entry], source: _Source, *, whole: bool) -> str | None:
    """The id at the end of the entry's `same_as`, which may be a name. Only a `whole` file lists every character."""
    seen = [entry.id]
    while (wanted := entries[seen[-1]].same_as) is not None:
        named = (x.id for x in entries.values() if wanted.casefold() in (x.id, (x.name or "").casefold()))
        key = wanted if wanted in entries else next(named, None)
        if key is None and not whole:
            return wanted
        if key is None:
            near = get_close_matches(wanted.lower(), entries.keys() - {entry.id}, 1)
            advice = f'Did you mean "{near[0]}"?' if near else "Use the id that stands in brackets."
            raise source.mistake(f"there is no character {wanted!r}. {advice}", seen[-1], "same_as")
        if key in seen:
            raise source.mistake("same_as leads in a circle. Take it from the one who is to stay.", seen[-1], "same_as")
        if entries[key].drop:
            raise source.mistake(f"[{key}] is dropped. Keep it, or drop this one too.", seen[-1], "same_as")
        seen.append(key)
    return seen[-1] if len(seen) > 1 else None


def _toml(value: object) -> str:
    """JSON's strings and lists are TOML's, but for one control character and lone surrogates."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f").encode(errors="replace").decode()


def _text_sum(text: str) -> str:
    return sha256(normalize("NFC", " ".join(text.split())).encode(errors="replace")).hexdigest()[:12]


def _table_sum(table: object) -> str:
    return _text_sum(json.dumps(table, sort_keys=True, ensure_ascii=False, default=str))[:6]
