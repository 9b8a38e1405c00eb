"""The last line of cast.toml: checksums of what emplot wrote, by which it tells what a reader changed.

All that the reader left alone may then follow the book when the chapters, the settings or the models change.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from hashlib import sha256
from itertools import combinations, product
from typing import Any
from unicodedata import normalize

from emplot.narrative.corrections.entries import CharacterEntry, WrittenCharacter

CHECKSUM_PREFIX = "# Leave this line, by which emplot sees what you changed:"
CHECKSUM_LINE = re.compile(rf"^{CHECKSUM_PREFIX} (\w+)(.*)$", re.MULTILINE)

_MOST_TRIED = 12  # Names and aliases with which a table of format 1 is searched for.


def checksum_line(body: str, tables: Mapping[str, Mapping[str, Any]]) -> str:
    """The last line for the file's body. Each character gets `id=table.name.gender.narrator.alias.alias...`."""
    parts = []
    for key, table in tables.items():
        own = _checksums_of(table)
        aliases = "".join(f".{alias}" for alias in sorted(own.aliases))
        parts.append(f" {key}={table_checksum(table)}.{own.name}.{own.gender}.{own.narrator:d}{aliases}")
    return f"{CHECKSUM_PREFIX} {text_checksum(body)}{''.join(parts)}"


def parse_checksums(characters: str) -> dict[str, tuple[str, WrittenCharacter | None]]:
    """The checksum of each character's table, and its parts, from what follows the checksum of the file."""
    found: dict[str, tuple[str, WrittenCharacter | None]] = {}
    for key, sums in re.findall(r"(\S+)=([\w.]+)", characters):
        whole, *parts = sums.split(".")
        written = (
            WrittenCharacter(parts[0], frozenset(parts[3:]), parts[1], parts[2] == "1") if len(parts) > 2 else None
        )
        found[key] = whole, written
    return found


def recover_original(entry: CharacterEntry, names: Sequence[str]) -> WrittenCharacter | None:
    """What a table of format 1 was before it was edited, if a few changes lead back to its checksum.

    `names` are those that the character has now, among which its old name and any deleted alias are looked for.
    """
    listed, names = list(entry.aliases or ()), names[:_MOST_TRIED]
    old_names = dict.fromkeys(filter(None, [entry.name, *names, *listed[:_MOST_TRIED]]))
    for aliases in _former_aliases(listed, names):
        for name, gender, narrator in product(old_names, ("female", "male", "unknown"), ({}, {"narrator": True})):
            if (
                table_checksum(table := {"name": name, "aliases": aliases, "gender": gender} | narrator)
                == entry.checksum
            ):
                return _checksums_of(table)
    return None


def _former_aliases(listed: list[str], names: Sequence[str]) -> Iterator[list[str]]:
    yield listed
    for count in (1, 2):
        for added in combinations(listed[-_MOST_TRIED:], count):
            yield [alias for alias in listed if alias not in added]
    missing = [name for name in names if name not in listed]
    for deleted, index in product(missing, range(min(len(listed), _MOST_TRIED) + 1)):
        yield [*listed[:index], deleted, *listed[index:]]


def _checksums_of(table: Mapping[str, Any]) -> WrittenCharacter:
    aliases = frozenset(map(name_checksum, table["aliases"]))
    return WrittenCharacter(name_checksum(table["name"]), aliases, table["gender"][0], "narrator" in table)


def text_checksum(text: str) -> str:
    return sha256(normalize("NFC", " ".join(text.split())).encode(errors="replace")).hexdigest()[:12]


def table_checksum(table: object) -> str:
    return text_checksum(json.dumps(table, sort_keys=True, ensure_ascii=False, default=str))[:6]


@lru_cache(maxsize=16_384)  # Each table of the file is compared with the names of every character.
def name_checksum(words: str) -> str:
    return text_checksum(words)[:6]
