"""Correcting places, times, flashbacks and relations."""

from emplot.causality.edits.entries import MOST_PLACE_WORDS
from emplot.editing.book import EditedBook, NoLongerThere, PageSpan
from emplot.editing.changes import EntryChange
from emplot.editing.corrections.base import Correction, TypedText, clean_typed
from emplot.editing.history import HistoryStep
from emplot.editing.toml_file import Values
from emplot.model.errors import InputError
from emplot.model.story import RelationKind
from emplot.narrative.corrections.concordance import same_words


class SetScene(Correction, frozen=True):
    """Sets a scene's place, time or gap. None leaves a field alone, and "" clears it."""

    scene: PageSpan
    place: TypedText | None = None
    time: TypedText | None = None
    gap: TypedText | None = None

    def step(self, book: EditedBook) -> HistoryStep:
        scene = book.plot.scenes[book.scene(self.scene)]
        given = {"place": self.place and _place_name(self.place), "time": self.time, "gap": self.gap}
        values = {name: clean_typed(typed) for name, typed in given.items() if typed is not None}
        if not values:
            raise InputError("Change the place, the time or the gap first.")
        label = f"Set the {' and '.join(values)} of a scene{book.cited(scene)}"
        return _append_step(book, label, "scene", {"passage": book.words_in(scene)} | values)


class RenamePlace(Correction, frozen=True):
    """Renames a place. An empty name drops it."""

    place: str
    name: TypedText

    def step(self, book: EditedBook) -> HistoryStep:
        place = next((x for x in book.plot.places if x.id == self.place), None)
        if place is None:
            raise NoLongerThere("place")
        is_unique = sum(same_words(x.name, place.name) for x in book.plot.places) == 1
        name = _place_name(self.name)
        values = {"name": place.name if is_unique else place.id} | ({"rename": name} if name else {"drop": True})
        return _append_step(book, f"Rename {place.name} to {name}" if name else f"Drop {place.name}", "place", values)


class SetFlashback(Correction, frozen=True):
    """Marks the passage as a flashback, or with `drop` unmarks it."""

    passage: PageSpan
    drop: bool = False

    def step(self, book: EditedBook) -> HistoryStep:
        span = book.quoter.whole_words(book.span(self.passage))
        first, last = book.quoter.opening(span), book.quoter.ending(span)
        is_short = len(book.quoter.wording(span)) <= len(first) + len(last)
        values: Values = {"passage": book.quoter.around(span)} if is_short else {"passage": first, "until": last}
        label = f"{'Drop' if self.drop else 'Mark'} a flashback{book.cited(span)}"
        return _append_step(book, label, "flashback", values | ({"drop": True} if self.drop else {}))


class SetRelation(Correction, frozen=True):
    """Sets a relation of this `kind`, which the `passage` shows, and drops the one that it is `instead_of`.

    It holds for the `stretch`, or else for the whole book.
    """

    a: str
    b: str
    kind: RelationKind | None = None
    instead_of: RelationKind | None = None
    passage: PageSpan | None = None
    stretch: PageSpan | None = None

    def step(self, book: EditedBook) -> HistoryStep:
        if self.a == self.b:
            raise InputError("Choose two different characters.")
        if not (self.kind or self.instead_of):
            raise InputError("Choose a kind of relation.")
        pair = {"a": _name_or_id(book, self.a), "b": _name_or_id(book, self.b)}
        shown = {"passage": book.quoter.around(book.span(self.passage))} if self.passage else {}
        if stretch := self.stretch and book.span(self.stretch):
            shown |= {"from": book.quoter.opening(stretch)} if stretch.start > 0 else {}
            shown |= {"until": book.quoter.ending(stretch)} if stretch.end < len(book.plot.text) else {}
        entries: list[Values] = []
        if self.instead_of not in (None, self.kind):
            entries.append(pair | {"kind": self.instead_of, "drop": True})
        if self.kind:
            entries.append({"a": pair["a"], "kind": self.kind, "b": pair["b"]} | shown)
        names = f"{book.character(self.a).name} and {book.character(self.b).name}"
        label = f"Set a relation of {names}: {self.kind}" if self.kind else f"Drop a relation of {names}"
        return _append_step(book, label, "relation", *entries)


def _append_step(book: EditedBook, label: str, name: str, *entries: Values) -> HistoryStep:
    """The step that appends the entries. They apply in the order of the file, so one that is there moves to its end."""
    earlier = [EntryChange(name, entry, None) for entry in entries if entry in book.edits.entries(name)]
    return HistoryStep(label, "edits.toml", (*earlier, *(EntryChange(name, None, entry) for entry in entries)))


def _name_or_id(book: EditedBook, key: str) -> str:
    """The character's name if no other has it, else the id. A name outlasts a merge, as an alias."""
    name = book.character(key).name
    return name if sum(same_words(name, who.name) for who in book.plot.characters) == 1 else key


def _place_name(typed: str) -> str:
    if len(typed.split()) > MOST_PLACE_WORDS:
        raise InputError(f"A place's name has at most {MOST_PLACE_WORDS} words.")
    return clean_typed(typed)
