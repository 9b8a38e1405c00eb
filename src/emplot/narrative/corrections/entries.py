"""The entries of cast.toml: what a reader says of a character in the whole book, and of one passage."""

from dataclasses import dataclass
from typing import Literal

from emplot.model.story import Gender

NOBODY = "nobody"


@dataclass(frozen=True, slots=True)
class WrittenCharacter:
    """A character as emplot wrote it into the file. Its name and aliases are kept only as checksums."""

    name: str
    aliases: frozenset[str]
    gender: str
    narrator: bool


@dataclass(frozen=True, slots=True)
class CharacterEntry:
    """A character's table in the file. What the table leaves out is None, and `where` is its file and line.

    Where emplot wrote the table first, `checksum` is that of the whole table as it was, and `written` its parts. Files
    of format 1 have only the checksum.
    """

    id: str
    where: str
    name: str | None = None
    aliases: tuple[str, ...] | None = None
    gender: Gender | Literal["unknown"] | None = None
    same_as: str | None = None
    narrator: bool | None = None
    drop: bool = False
    checksum: str | None = None
    written: WrittenCharacter | None = None


@dataclass(frozen=True, slots=True)
class PassageEntry:
    """A `[[passage]]` table, about where the `words` stand. People are given by id or name, or as NOBODY."""

    where: str
    words: str
    until: str | None = None
    mention: str | None = None
    speaker: str | None = None
    teller: str | None = None
    present: tuple[str, ...] = ()
    absent: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Corrections:
    """The content of an edited cast.toml.

    `entries` are the characters that a reader changed, added or deleted, and `untouched` are the others.
    """

    entries: tuple[CharacterEntry, ...] = ()
    untouched: tuple[CharacterEntry, ...] = ()
    passages: tuple[PassageEntry, ...] = ()
