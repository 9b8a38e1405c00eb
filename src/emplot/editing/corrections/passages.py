"""Correcting the cast in one passage: who is meant, who speaks, who tells and who is there. `who=None` is nobody."""

from collections.abc import Callable

from emplot.editing.book import EditedBook, NoLongerThere, PageSpan
from emplot.editing.changes import EntryChange
from emplot.editing.corrections.base import Correction
from emplot.editing.corrections.characters import CastTables
from emplot.editing.history import HistoryStep
from emplot.editing.toml_file import Values
from emplot.model.errors import InputError
from emplot.model.story import Telling, direct_speech
from emplot.model.text import Span, overlap
from emplot.narrative.corrections.entries import NOBODY


class SetMention(Correction, frozen=True):
    """Sets whom the words of the passage mean."""

    passage: PageSpan
    who: str | None

    def step(self, book: EditedBook) -> HistoryStep:
        span = book.quoter.whole_words(book.span(self.passage))
        label = f"Say that {_name(book, self.who)} is meant{book.cited(span)}"
        return _passage_step(book, label, {"words": book.quoter.marked(span)}, "mention", self.who, span)


class SetSpeaker(Correction, frozen=True):
    """Sets the speaker of the first direct speech in the passage."""

    passage: PageSpan
    who: str | None

    def step(self, book: EditedBook) -> HistoryStep:
        span = book.span(self.passage)
        speech = next((x for x in direct_speech(book.plot.speech) if overlap(x, span)), None)
        if speech is None:
            raise InputError("emplot sees no direct speech in those words.")
        spoken = book.quoter.whole_words(Span(max(span.start, speech.start), speech.end))
        words = book.quoter.marked(Span(spoken.start, spoken.start + 1))
        label = f"Say that {_name(book, self.who)} speaks{book.cited(span)}"
        return _passage_step(book, label, {"words": words}, "speaker", self.who, spoken)


class SetTeller(Correction, frozen=True):
    """Sets the teller of the telling that has this span and level."""

    passage: PageSpan
    level: int
    who: str | None

    def step(self, book: EditedBook) -> HistoryStep:
        span = book.span(self.passage)
        wanted = (span.start, span.end, self.level)
        telling = next((x for x in book.plot.tellings if (x.start, x.end, x.level) == wanted), None)
        if telling is None:
            raise NoLongerThere("telling")
        return teller_step(book, telling, self.who)


class MarkTale(Correction, frozen=True):
    """Marks the passage as a tale, and sets its teller."""

    passage: PageSpan
    who: str | None

    def step(self, book: EditedBook) -> HistoryStep:
        span = book.quoter.whole_words(book.span(self.passage))
        values = {"words": book.quoter.opening(span), "until": book.quoter.ending(span)}
        label = f"Mark a tale that {_name(book, self.who)} tells{book.cited(span)}"
        return _passage_step(book, label, values, "teller", self.who, None)


class SetPresence(Correction, frozen=True):
    """Sets whether a character is present in a scene."""

    scene: PageSpan
    who: str
    there: bool

    def step(self, book: EditedBook) -> HistoryStep:
        scene, tables = book.plot.scenes[book.scene(self.scene)], CastTables(book)
        key = tables.id_of(self.who)

        def is_about_presence(entry: Values) -> bool:
            return len(entry) == 2 and [key] in (entry.get("present"), entry.get("absent"))

        new = {"words": book.words_in(scene), "present" if self.there else "absent": [key]}
        tables.changes.append(EntryChange("passage", _earlier_entry(book, scene, is_about_presence), new))
        name = book.character(self.who).name
        return tables.step(f"Say that {name} is {'present' if self.there else 'absent'}{book.cited(scene)}")


def teller_step(book: EditedBook, telling: Telling, who: str | None) -> HistoryStep:
    """The step that sets the teller. It holds for the innermost telling at its words, so they avoid any inner one."""
    own = book.quoter.whole_words(telling)
    for inner in sorted(book.plot.tellings, key=lambda x: x.start):
        if inner.level > telling.level and inner.start <= own.start < inner.end:
            own = book.quoter.whole_words(Span(inner.end, telling.end))
    label = f"Say that {_name(book, who)} tells{book.cited(telling)}"
    return _passage_step(
        book, label, {"words": book.quoter.opening(own)}, "teller", who, Span(own.start, own.start + 1)
    )


def _passage_step(
    book: EditedBook, label: str, values: Values, key: str, who: str | None, replacing: Span | None
) -> HistoryStep:
    """The step that adds a `[[passage]]`. It replaces an earlier one of its kind about the span `replacing`."""
    tables = CastTables(book)
    new = values | {key: tables.id_of(who) if who else NOBODY}
    old = _earlier_entry(book, replacing, lambda entry: entry.keys() == {"words", key}) if replacing else None
    tables.changes.append(EntryChange("passage", old, new))
    return tables.step(label)


def _earlier_entry(book: EditedBook, span: Span, is_alike: Callable[[Values], bool]) -> Values | None:
    """The last such `[[passage]]` about the span, since the last is the one that holds."""
    for entry in filter(is_alike, reversed(book.cast.entries("passage"))):
        if (found := book.quoter.where(entry["words"])) and overlap(found, span):
            return entry
    return None


def _name(book: EditedBook, who: str | None) -> str:
    return book.character(who).name if who else "nobody"
