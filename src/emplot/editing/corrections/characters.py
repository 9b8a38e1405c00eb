"""Correcting a character in the whole book."""

from collections.abc import Iterator
from typing import Any, Literal

from emplot.editing.book import EditedBook, NoLongerThere, PageSpan
from emplot.editing.changes import AliasChange, Change, CharacterTableChange, SettingChange, aliases_in
from emplot.editing.corrections.base import Correction, TypedText, required_text
from emplot.editing.history import HistoryStep
from emplot.model.errors import InputError
from emplot.narrative.cast.characters import unique_id
from emplot.narrative.corrections.concordance import same_words
from emplot.narrative.corrections.matching import character_of

LONGEST_NAME = 8  # Words.


class Merge(Correction, frozen=True):
    """Merges the character `who` into another."""

    who: str
    into: str

    def step(self, book: EditedBook) -> HistoryStep:
        if self.who == self.into:
            raise InputError("Choose two different characters.")
        tables = CastTables(book)
        tables.set(tables.id_of(self.who), "same_as", tables.id_of(self.into))
        return tables.step(f"Merge {book.character(self.who).name} into {book.character(self.into).name}")


class Split(Correction, frozen=True):
    """Gives some of a character's aliases `to` another, or to someone new, who is named after the first."""

    who: str
    aliases: tuple[str, ...]
    to: str | None = None

    def step(self, book: EditedBook) -> HistoryStep:
        who, tables = book.character(self.who), CastTables(book)
        if not self.aliases or self.to == self.who:
            raise InputError("Choose the names that mean someone else, and who that is.")
        if not set(self.aliases) <= set(who.aliases):
            raise NoLongerThere("name")
        own = tables.id_of(self.who)
        merged = [key for key in tables.merged_into(own) if tables.values(key).get("name") in self.aliases]
        target = tables.id_of(self.to) if self.to else merged[0] if merged else None
        for key in merged:  # An earlier merge is taken back, or leads elsewhere.
            tables.set(key, "same_as", None if key == target else target)
        for holder in (key for key in (own, *tables.merged_into(own)) if key != target):
            for alias in self.aliases:
                tables.list_alias(holder, alias, listed=False)
        if target is None:
            tables.add(self.aliases[0], self.aliases[1:])
        else:
            for alias in self.aliases:
                tables.list_alias(target, alias, listed=alias != tables.values(target).get("name"))
        whither = f" to {book.character(self.to).name}" if self.to else ""
        return tables.step(f"{'Move' if self.to else 'Split'} {', '.join(self.aliases)} from {who.name}{whither}")


class Rename(Correction, frozen=True):
    """Gives a character a new name."""

    who: str
    name: TypedText

    def step(self, book: EditedBook) -> HistoryStep:
        name, tables = required_text(self.name, "a name"), CastTables(book)
        if book.character(self.who).narrator:
            _check_narrator_is_free(book)
        if any(same_words(name, other.name) for other in book.plot.characters if other.id != self.who):
            raise InputError(f"Another character is called {name}. If the two are one person, merge them.")
        tables.set(tables.id_of(self.who), "name", name)
        return tables.step(f"Rename {book.character(self.who).name} to {name}")


class SetGender(Correction, frozen=True):
    """Sets a character's gender."""

    who: str
    gender: Literal["female", "male", "unknown"]

    def step(self, book: EditedBook) -> HistoryStep:
        tables = CastTables(book)
        tables.set(tables.id_of(self.who), "gender", self.gender)
        return tables.step(f"Set the gender of {book.character(self.who).name} to {self.gender}")


class SetNarrator(Correction, frozen=True):
    """Makes a character the narrator."""

    who: str

    def step(self, book: EditedBook) -> HistoryStep:
        _check_narrator_is_free(book)
        tables = CastTables(book)
        own = tables.id_of(self.who)
        for key, values in book.cast.tables.items():
            if values.get("narrator") and key != own:
                tables.set(key, "narrator", None)
        tables.set(own, "narrator", True)
        return tables.step(f"Make {book.character(self.who).name} the narrator")


class DropCharacter(Correction, frozen=True):
    """Drops a character, with all who were merged into that one."""

    who: str

    def step(self, book: EditedBook) -> HistoryStep:
        tables = CastTables(book)
        own = tables.id_of(self.who)
        for key in (*tables.merged_into(own), own):
            tables.set(key, "same_as", None)
            tables.set(key, "drop", True)
        return tables.step(f"Drop {book.character(self.who).name}")


class AddCharacter(Correction, frozen=True):
    """Adds someone whom the book calls by the words of the passage."""

    passage: PageSpan

    def step(self, book: EditedBook) -> HistoryStep:
        name = book.quoter.wording(book.quoter.whole_words(book.span(self.passage)))
        if len(name.split()) > LONGEST_NAME:
            raise InputError("Choose only the words that name the character.")
        if known := next((x for x in book.plot.characters if name.casefold() == x.name.casefold()), None):
            raise InputError(f"{known.name} is in the cast already.")
        tables = CastTables(book)
        for key in book.cast.tables:
            tables.list_alias(key, name, listed=False)
        tables.add(name, ())
        return tables.step(f"Add the character {name}")


class CastTables:
    """The characters' tables in cast.toml. It collects the changes that are asked of them."""

    def __init__(self, book: EditedBook) -> None:
        self._book, self.changes = book, list[Change]()

    def step(self, label: str) -> HistoryStep:
        return HistoryStep(label, "cast.toml", tuple(self.changes))

    def values(self, key: str) -> dict[str, Any]:
        return self._book.cast.tables.get(key, {})

    def id_of(self, character: str) -> str:
        """The id of the character's table, which is added if there is none.

        An edited file is never written anew, so it may be from a run with other ids.
        """
        who, tables, stated = self._book.character(character), self._book.cast.tables, self._book.corrections
        if stated is None and who.id in tables:
            return who.id
        entries = (*stated.entries, *stated.untouched) if stated else ()
        staying = {x.id: x for x in entries if not (x.drop or x.same_as)}
        characters = self._book.plot.characters
        if who.id in staying and character_of(staying[who.id], characters) in (who, None):
            return who.id
        if key := next((key for key, entry in staying.items() if character_of(entry, characters) == who), None):
            return key
        if any(entry.id == who.id for entry in entries):
            raise NoLongerThere("character")
        self._make(CharacterTableChange(who.id, {}, exists=True))
        return who.id

    def merged_into(self, key: str) -> Iterator[str]:
        names = {key.casefold(), str(self.values(key).get("name", key)).casefold()}
        for other, values in self._book.cast.tables.items():
            if other != key and str(values.get("same_as", "")).casefold() in names:
                yield from self.merged_into(other)
                yield other

    def set(self, key: str, name: str, value: object) -> None:
        self._make(SettingChange(key, name, self.values(key).get(name), value))

    def list_alias(self, key: str, words: str, *, listed: bool) -> None:
        aliases = aliases_in(self.values(key))
        self._make(AliasChange(key, words, aliases.index(words) if words in aliases else len(aliases), listed))

    def add(self, name: str, aliases: tuple[str, ...]) -> None:
        stated = self._book.corrections
        taken = {*self._book.cast.tables, *(who.id for who in self._book.plot.characters)}
        taken |= {entry.id for entry in stated.entries} if stated else set()
        self._make(CharacterTableChange(unique_id(name, taken), {"name": name, "aliases": list(aliases)}, exists=True))

    def _make(self, change: Change) -> None:
        if not change.holds_in(self._book.cast):
            change.make(self._book.cast)
            self.changes.append(change)


def _check_narrator_is_free(book: EditedBook) -> None:
    if narrator := book.plot.provenance.settings.get("narrator"):
        raise InputError(f"The narrator was given as {narrator}, with --narrator or in --meta. Change it there.")
