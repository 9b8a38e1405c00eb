"""Reading a reader's corrections from cast.toml."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from itertools import chain, repeat
from pathlib import Path
from typing import Any, Literal

from emplot.files.decoding import read_text_file
from emplot.model.errors import InputError
from emplot.model.story import Gender
from emplot.narrative.corrections.checksums import CHECKSUM_LINE, parse_checksums, table_checksum, text_checksum
from emplot.narrative.corrections.entries import CharacterEntry, Corrections, PassageEntry

PASSAGES = "passage"

_HEADING = re.compile(r"""\s*\[+\s*["']?(.*?)["']?\s*\]""")
STRAIGHT_QUOTES = str.maketrans("“”„\xa0", '""" ')
_GENDERS: dict[str, Gender | Literal["unknown"]] = {"female": "female", "male": "male", "unknown": "unknown"}
_KEYS: dict[str, tuple[type, str]] = {
    "name": (str, 'name = "Mr. Bennet"'),
    "aliases": (list, 'aliases = ["Lizzy", "Miss Eliza"]'),
    "gender": (str, 'gender = "female", "male" or "unknown"'),
    "same_as": (str, 'same_as = "id of the other character"'),
    "narrator": (bool, "narrator = true"),
    "drop": (bool, "drop = true"),
}
_PASSAGE_KEYS: dict[str, tuple[type, str]] = {
    "words": (str, 'words = "a few words from the book"'),
    "until": (str, 'until = "the last words of the tale"'),
    "mention": (str, 'mention = "id of the character"'),
    "speaker": (str, 'speaker = "id of the character"'),
    "teller": (str, 'teller = "id of the character"'),
    "present": (list, 'present = ["id of the character"]'),
    "absent": (list, 'absent = ["id of the character"]'),
}


def read_corrections(path: Path) -> Corrections | None:
    """The corrections in the file, or None if nobody edited it.

    A mistake raises an `InputError` that names its line.
    """
    content = read_text_file(path) if not path.is_file() or path.stat().st_size else ""
    checksums = CHECKSUM_LINE.search(content)
    if checksums and checksums[1] == text_checksum(content.replace(checksums[0], "")):
        return None
    written = parse_checksums(checksums[2]) if checksums else {}
    file = _CastFile(path, content.split("\n"))
    tables = file.tables()
    passages = file.passages(tables.pop(PASSAGES)) if _holds_passages(tables.get(PASSAGES)) else ()
    entries = {key: file.entry(key, table) for key, table in tables.items()}
    deleted = {key: CharacterEntry(key, str(path), drop=True) for key in written if key not in tables}
    for key, (checksum, parts) in written.items():
        own = entries if key in entries else deleted
        own[key] = replace(own[key], checksum=checksum, written=parts)
    changed = [entry for key, entry in entries.items() if entry.checksum != table_checksum(tables[key])]
    _check_aliases(changed, file)
    if len(narrators := [entry for entry in changed if entry.narrator and not entry.checksum]) > 1:
        raise file.mistake(f"[{narrators[0].id}] is the narrator already. Keep one.", narrators[1].id, "narrator")
    merged = (replace(entry, same_as=_merge_target(entry, entries, file, whole=bool(checksums))) for entry in changed)
    untouched = tuple(entry for entry in entries.values() if entry not in changed)
    return Corrections((*merged, *deleted.values()), untouched, passages)


def _holds_passages(value: object) -> bool:
    """A character may have that id too. One passage in single brackets is still a passage."""
    return isinstance(value, list) or (isinstance(value, dict) and not _PASSAGE_KEYS.keys().isdisjoint(value))


@dataclass(frozen=True)
class _CastFile:
    """The lines of a cast.toml. It parses and checks the tables, and finds the line of each mistake."""

    path: Path
    lines: list[str]

    def tables(self) -> dict[str, Any]:
        content = "\n".join(self.lines)
        try:
            return tomllib.loads(content)
        except tomllib.TOMLDecodeError:
            pass  # Word processors curl the quotation marks.
        try:
            return tomllib.loads(content.translate(STRAIGHT_QUOTES) + "\n")
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            cause, _, position = str(error).partition(" (at ")
            number = int(found[1]) if (found := re.search(r"line (\d+)", position)) else len(self.lines)
            if "twice" in cause or "overwrite" in cause:
                advice = "This id or line stands twice. Keep one, or change the id."
            elif "array" in cause:
                starts = (n for n in range(min(number, len(self.lines)), 0, -1) if "= [" in self.lines[n - 1])
                number, advice = next(starts, number), f"Write {_KEYS['aliases'][1]}."
            else:
                advice = 'Write an id as [letters-a-to-z], and a line as name = "words in quotation marks".'
            raise InputError(f"{self.path}, line {number}: cannot be read ({cause}). {advice}") from None

    def entry(self, key: str, table: object) -> CharacterEntry:
        if not isinstance(table, dict):
            raise self.mistake(f"{key} belongs to no character. Begin each character with its [id].", key)
        values = self.checked_values(table, _KEYS, self.line(key))
        if values.get("drop") and "same_as" in values:
            raise self.mistake("a character cannot be both dropped and merged. Keep drop or same_as.", key, "drop")
        return CharacterEntry(
            key,
            f"{self.path}, line {self.line(key)}",
            name=" ".join(values["name"].split()) if "name" in values else None,
            aliases=tuple(" ".join(x.split()) for x in values["aliases"]) if "aliases" in values else None,
            gender=_GENDERS.get(values.get("gender", "").lower()),
            same_as=values.get("same_as"),
            narrator=values.get("narrator"),
            drop=values.get("drop", False),
        )

    def passages(self, tables: object) -> tuple[PassageEntry, ...]:
        lines = chain(self.heading_lines(PASSAGES), repeat(self.line(PASSAGES)))
        return tuple(map(self.passage, tables if isinstance(tables, list) else [tables], lines))

    def passage(self, table: object, line: int) -> PassageEntry:
        values = self.checked_values(table if isinstance(table, dict) else {}, _PASSAGE_KEYS, line)
        where = f"{self.path}, line {line}"
        if mistake := _passage_mistake(values):
            raise InputError(f"{where}: {mistake}")
        values |= {name: tuple(values.get(name, ())) for name in ("present", "absent")}
        return PassageEntry(where, **values)

    def checked_values(
        self, table: Mapping[str, Any], keys: Mapping[str, tuple[type, str]], start: int
    ) -> dict[str, Any]:
        """The table's values, if each is known and of the right kind. A list of one may go without its brackets."""
        values = {}
        for name, given in table.items():
            where = f"{self.path}, line {self.setting_line(name, start)}"
            if name not in keys:
                raise InputError(f"{where}: {name!r} is not understood. {_advice(name, keys)}")
            kind, example = keys[name]
            value = values[name] = [given] if kind is list and isinstance(given, str) else given
            if not _is_well_formed(value, kind) or (name == "gender" and given.lower() not in _GENDERS):
                raise InputError(f"{where}: {name} cannot be {value!r}. Write {example}.")
        return values

    def heading_lines(self, key: str) -> list[int]:
        return self._headings.get(key, [])

    @cached_property
    def _headings(self) -> dict[str, list[int]]:
        """The lines of the headings, by each one's whole key and by its first dotted part."""
        headings = defaultdict(list)
        for number, line in enumerate(self.lines, 1):
            if found := _HEADING.match(line):
                for key in {found[1], found[1].split(".")[0]}:
                    headings[key].append(number)
        return headings

    def setting_line(self, name: str, start: int) -> int:
        """The first line from `start` on that sets the name."""
        setting_line = re.compile(rf"""\s*["']?{re.escape(name)}["']?\s*[=.]""")
        return next((n for n in range(start, len(self.lines) + 1) if setting_line.match(self.lines[n - 1])), start)

    def line(self, key: str, name: str | None = None) -> int:
        """Where a character begins, or where it sets `name`."""
        start = next(iter(self.heading_lines(key)), None)
        return start if start and name is None else self.setting_line(name or key, start or 1)

    def mistake(self, what: str, key: str, name: str | None = None) -> InputError:
        return InputError(f"{self.path}, line {self.line(key, name)}: {what}")


def _advice(unknown: str, keys: Mapping[str, object]) -> str:
    if unknown in _PASSAGE_KEYS:
        return "Begin a passage with the line [[passage]]."
    near = get_close_matches(unknown.lower(), keys, 1)
    return f"Did you mean {near[0]}?" if near else f"Use {', '.join(keys)}."


def _is_well_formed(value: object, kind: type) -> bool:
    if not isinstance(value, kind):
        return False
    words = value if isinstance(value, list) else [value]
    return kind is bool or all(isinstance(x, str) and x.strip() for x in words)


def _passage_mistake(values: Mapping[str, Any]) -> str | None:
    if not re.search(r"[^\W_]", values.get("words", "")):
        return f"a passage needs its words. Write {_PASSAGE_KEYS['words'][1]}."
    if "until" in values and "teller" not in values:
        return f"until ends a tale, so it needs a teller. Write {_PASSAGE_KEYS['teller'][1]}."
    if len(values) == 1:
        return "nothing is said of this passage. Add mention, speaker, teller, present or absent."
    if "mention" in values and not re.search(r"\[.*?[^\W_].*?\]", values["words"]):
        return 'which word is meant? Put it in brackets, as in words = "and [he] left".'
    return None


def _check_aliases(entries: Sequence[CharacterEntry], file: _CastFile) -> None:
    owners: dict[str, CharacterEntry] = {}
    for entry, alias in _aliases(entries):
        if (other := owners.setdefault(alias.casefold(), entry)) is not entry:
            raise file.mistake(f"{alias!r} is also an alias of [{other.id}]. Keep one.", entry.id, "aliases")


def _aliases(entries: Sequence[CharacterEntry]) -> Iterator[tuple[CharacterEntry, str]]:
    return ((entry, alias) for entry in entries if not (entry.drop or entry.same_as) for alias in entry.aliases or ())


def _merge_target(
    entry: CharacterEntry, entries: Mapping[str, CharacterEntry], file: _CastFile, *, whole: bool
) -> str | None:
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
            raise file.mistake(f"there is no character {wanted!r}. {advice}", seen[-1], "same_as")
        if key in seen:
            raise file.mistake("same_as leads in a circle. Take it from the one who is to stay.", seen[-1], "same_as")
        if entries[key].drop:
            raise file.mistake(f"[{key}] is dropped. Keep it, or drop this one too.", seen[-1], "same_as")
        seen.append(key)
    return seen[-1] if len(seen) > 1 else None
