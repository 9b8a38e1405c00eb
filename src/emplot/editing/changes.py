"""The smallest changes to cast.toml and edits.toml. Each can be taken back, and can tell whether the file still has it.

A change names what it touches by content and never by line, so it holds while somebody else edits the file.
"""

from collections.abc import Hashable
from typing import Any

import msgspec
from tomlkit.items import Array, Table

from emplot.editing.toml_file import TomlFile, Values


class _Change(msgspec.Struct, frozen=True, tag=True):
    pass


class SettingChange(_Change, frozen=True):
    """Changes a line of a character's table. None stands for no such line."""

    table: str
    key: str
    old: Any
    new: Any

    @property
    def subjects(self) -> set[Hashable]:
        """What a later change must touch to supersede this one."""
        return {(self.table, self.key)}

    def holds_in(self, file: TomlFile) -> bool:
        return bool(file.tables.get(self.table, {}).get(self.key) == self.new)

    def make(self, file: TomlFile) -> None:
        if self.table in file.tables:
            file.change(self.table, None, lambda table: _set(table, {self.key: self.new}))

    def inverse(self) -> "SettingChange":
        return SettingChange(self.table, self.key, self.new, self.old)


class AliasChange(_Change, frozen=True):
    """Puts an alias into a character's list at the `index`, or takes it out."""

    table: str
    words: str
    index: int = msgspec.field(name="place")  # As stored histories have it.
    is_listed: bool

    @property
    def subjects(self) -> set[Hashable]:
        return {(self.table, "aliases", self.words)}

    def holds_in(self, file: TomlFile) -> bool:
        return (self.words in aliases_in(file.tables.get(self.table, {}))) == self.is_listed

    def make(self, file: TomlFile) -> None:
        if self.table in file.tables:
            file.change(self.table, None, self._edit)

    def _edit(self, table: Table) -> None:
        """Change the table's list. One on several lines keeps its layout."""
        old = table.get("aliases")
        listed = old if isinstance(old, Array) and "\n" in old.as_string() else aliases_in(table.unwrap())
        if self.is_listed:
            listed.insert(min(self.index, len(listed)), self.words)
        else:
            listed.remove(self.words)
        table["aliases"] = listed

    def inverse(self) -> "AliasChange":
        return AliasChange(self.table, self.words, self.index, not self.is_listed)


class CharacterTableChange(_Change, frozen=True):
    """Adds a character's table, or takes it out."""

    table: str
    values: Values
    exists: bool

    @property
    def subjects(self) -> set[Hashable]:
        return {self.table}

    def holds_in(self, file: TomlFile) -> bool:
        return (self.table in file.tables) == self.exists

    def make(self, file: TomlFile) -> None:
        if self.exists:
            file.append(self.table, self.values, listed=False)
        else:
            file.remove(self.table, None)

    def inverse(self) -> "CharacterTableChange":
        return CharacterTableChange(self.table, self.values, not self.exists)


class EntryChange(_Change, frozen=True):
    """Replaces one `[[name]]` by another. None stands for no entry."""

    name: str
    old: Values | None
    new: Values | None

    @property
    def subjects(self) -> set[Hashable]:
        return {(self.name, msgspec.json.encode(x, order="sorted")) for x in (self.old, self.new) if x is not None}

    def holds_in(self, file: TomlFile) -> bool:
        return self.old not in file.entries(self.name) if self.new is None else self.new in file.entries(self.name)

    def make(self, file: TomlFile) -> None:
        old, new = self.old, self.new
        if new is None:
            file.remove(self.name, old)
        elif old is not None and old in file.entries(self.name):
            changed = {key: new.get(key) for key in old | new if old.get(key) != new.get(key)}
            file.change(self.name, old, lambda table: _set(table, changed))
        else:
            file.append(self.name, new, listed=True)

    def inverse(self) -> "EntryChange":
        return EntryChange(self.name, self.new, self.old)


Change = SettingChange | AliasChange | CharacterTableChange | EntryChange


def aliases_in(values: Values) -> list[str]:
    """The aliases in a table. A list of one may stand without its brackets."""
    aliases = values.get("aliases", [])
    return [aliases] if isinstance(aliases, str) else list(aliases)


def _set(table: Table, values: Values) -> None:
    for key, value in values.items():
        if value is None:
            table.pop(key, None)
        else:
            table[key] = value
