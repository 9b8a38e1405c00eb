"""Which character of this run an entry of cast.toml means, and what the reader changed about it.

The file may have been written for other chapters, with other settings or by an older emplot. An id alone will not do.
"""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from emplot.model.story import Character, Gender
from emplot.narrative.cast.characters import slug
from emplot.narrative.corrections.checksums import name_checksum, recover_original
from emplot.narrative.corrections.entries import CharacterEntry

_log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class CharacterChange:
    """What an entry says that emplot did not. None leaves a thing as it is found."""

    name: str | None
    added: tuple[str, ...]
    removed: tuple[str, ...]
    gender: Gender | Literal["unknown"] | None
    narrator: bool | None


def names_of(character: Character) -> tuple[str, ...]:
    return character.name, *character.aliases


def own_names(entry: CharacterEntry, character: Character) -> list[str]:
    """The character's names that the entry had when emplot wrote it."""
    if entry.written:
        sums = {entry.written.name, *entry.written.aliases}
        return [name for name in names_of(character) if name_checksum(name) in sums]
    listed = (entry.name, *(entry.aliases or ())) if entry.checksum else ()
    return [name for name in names_of(character) if name in listed or slug(name) == entry.id]


def character_of(entry: CharacterEntry, characters: Sequence[Character]) -> Character | None:
    """The character that the entry means. None for someone whom the reader adds, or whom this run has not found."""
    tests: list[Callable[[Character], object]]
    if written := entry.written:
        tests = [
            lambda x: name_checksum(x.name) == written.name,
            lambda x: written.name in map(name_checksum, x.aliases),
            lambda x: own_names(entry, x),
            lambda x: written.narrator and x.narrator,
        ]
    elif entry.checksum:
        tests = [
            lambda x: x.id == entry.id,
            lambda x: entry.id in map(slug, x.aliases),
            lambda x: own_names(entry, x),
            lambda x: entry.narrator and x.narrator,
        ]
    else:
        # `[lizzy]` with the name "Lizzy" splits that alias off. With another name, it is about whoever has the alias.
        splits = entry.id in map(slug, filter(None, (entry.name, *(entry.aliases or ()))))
        tests = [lambda x: x.id == entry.id, lambda x: not splits and entry.id in map(slug, x.aliases)]
    return next((character for test in tests for character in characters if test(character)), None)


def change_of(entry: CharacterEntry, character: Character | None) -> CharacterChange:
    """What the reader has changed in the entry, found by comparing it with the checksums of what emplot wrote."""
    names = names_of(character) if character else ()
    written = entry.written
    if written is None and entry.checksum and not entry.drop:
        written = recover_original(entry, names)
    if written is None:
        return _change_without_original(entry, character)
    listed = entry.aliases or ()
    kept = {name_checksum(words) for words in (entry.name or "", *listed)}
    deleted = frozenset() if entry.aliases is None else written.aliases - kept
    return CharacterChange(
        name=entry.name if entry.name and name_checksum(entry.name) != written.name else None,
        added=tuple(x for x in listed if name_checksum(x) not in written.aliases and x not in names),
        removed=tuple(x for x in names if name_checksum(x) in deleted),
        gender=entry.gender if entry.gender and entry.gender[0] != written.gender else None,
        narrator=bool(entry.narrator) if bool(entry.narrator) != written.narrator else None,
    )


def _change_without_original(entry: CharacterEntry, character: Character | None) -> CharacterChange:
    """Where nothing says what the table was, all that it holds is the reader's word."""
    names, listed = names_of(character) if character else (), entry.aliases or ()
    added = tuple(alias for alias in listed if alias not in names)
    if entry.checksum is None or character is None:
        return CharacterChange(entry.name, added, (), entry.gender, entry.narrator)
    # emplot wrote the table, so what it lacks was most likely deleted.
    unlisted = tuple(alias for alias in character.aliases if alias not in (entry.name, *listed))
    removed = () if entry.aliases is None else unlisted
    if removed:
        _log.warning("%s: [%s] loses %s. List any that are to stay.", entry.where, entry.id, ", ".join(removed))
    narrator = bool(entry.narrator) if character.narrator else entry.narrator
    return CharacterChange(entry.name, added, removed, entry.gender, narrator)
