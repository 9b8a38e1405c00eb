"""Correcting events and links."""

from functools import cached_property

import msgspec

from emplot.analysis.edit_anchors import read_anchored_edits
from emplot.causality.edits.anchors import EditAnchors, EventAnchor, events_named
from emplot.editing.book import EditedBook, NoLongerThere, PageSpan
from emplot.editing.changes import EntryChange
from emplot.editing.corrections.base import Correction, TypedText, clean_typed, required_text
from emplot.editing.history import HistoryStep
from emplot.editing.toml_file import Values
from emplot.model.causal import Event
from emplot.model.errors import InputError
from emplot.model.text import Span, jaccard, overlap
from emplot.narrative.corrections.concordance import same_words

LONGEST_EVENT = 150  # Words of its passage.


class ShownEvent(msgspec.Struct, frozen=True):
    """An event as the page shows it. Ids move with every event that is added, so the passage must agree too."""

    id: str
    passage: PageSpan | None = None


class AddEvent(Correction, frozen=True):
    """Adds an event for a passage, in the user's words."""

    passage: PageSpan
    text: TypedText

    def step(self, book: EditedBook) -> HistoryStep:
        span, text = book.quoter.whole_words(book.span(self.passage)), required_text(self.text, "what happens")
        if len(book.quoter.wording(span).split()) > LONGEST_EVENT:
            raise InputError("Choose only the sentence that tells the event.")
        _check_has_graph(book)
        entry = EntryChange("event", None, {"passage": book.quoter.around(span), "text": text})
        return HistoryStep(f"Add an event{book.cited(span)}", "edits.toml", (entry,))


class RewordEvent(Correction, frozen=True):
    """Replaces an event's wording."""

    event: ShownEvent
    text: TypedText

    def step(self, book: EditedBook) -> HistoryStep:
        entries, text = _EditEntries(book), required_text(self.text, "what happens")
        event = entries.event(self.event)
        old = entries.wording_of(event)
        changes = [EntryChange("event", old, (old or {"find": entries.words_for(event)}) | {"text": text})]
        for link in entries.links_of(event) if old else ():  # A link may name the event by the wording that now goes.
            ends = [end for end in ("cause", "effect") if entries.names_by_wording(link[end], event)]
            changes += [EntryChange("link", link, link | dict.fromkeys(ends, text))] if ends else []
        return HistoryStep(f"Reword an event{entries.cited(event)}", "edits.toml", tuple(changes))


class SetTurning(Correction, frozen=True):
    """Marks or unmarks a turning point."""

    event: ShownEvent
    turning: bool

    def step(self, book: EditedBook) -> HistoryStep:
        entries = _EditEntries(book)
        event = entries.event(self.event)
        old = next(reversed(entries.marks_of(event)), None)
        entry = EntryChange("event", old, (old or {"find": entries.words_for(event)}) | {"turning": self.turning})
        label = f"{'Mark' if self.turning else 'Unmark'} a turning point{entries.cited(event)}"
        return HistoryStep(label, "edits.toml", (entry,))


class DropEvent(Correction, frozen=True):
    """Drops an event, with the user's links to it and any mark as a turning point."""

    event: ShownEvent

    def step(self, book: EditedBook) -> HistoryStep:
        entries = _EditEntries(book)
        event = entries.event(self.event)
        old = entries.wording_of(event)
        find = old.get("find") if old else entries.words_for(event)
        changes = [EntryChange("link", link, None) for link in entries.links_of(event)]
        changes += [EntryChange("event", mark, None) for mark in entries.marks_of(event)]
        changes.append(EntryChange("event", old, {"find": find, "drop": True} if find else None))
        return HistoryStep(f"Drop an event{entries.cited(event)}", "edits.toml", tuple(changes))


class SetLink(Correction, frozen=True):
    """Draws or confirms a link, or with `drop` deletes it."""

    cause: ShownEvent
    effect: ShownEvent
    reason: TypedText = ""
    drop: bool = False

    def step(self, book: EditedBook) -> HistoryStep:
        entries = _EditEntries(book)
        cause, effect = entries.event(self.cause), entries.event(self.effect)
        if cause == effect:
            raise InputError("An event cannot be its own cause. Choose another.")
        old = entries.link(cause, effect)
        new: Values = {"cause": entries.words_for(cause), "effect": entries.words_for(effect)}
        new |= {"drop": True} if self.drop else {"reason": reason} if (reason := clean_typed(self.reason)) else {}
        changes = [EntryChange("link", old, new)]
        if not self.drop and (contrary := entries.link(effect, cause)) and not contrary.get("drop"):
            changes.append(EntryChange("link", contrary, None))
        is_known = any((x.cause, x.effect) == (cause.id, effect.id) for x in book.plot.links)
        verb = "Delete" if self.drop else "Confirm" if is_known else "Draw"
        return HistoryStep(f"{verb} a link{entries.cited(effect)}", "edits.toml", tuple(changes))


class _EditEntries:
    """Which entries of edits.toml are about which events."""

    def __init__(self, book: EditedBook) -> None:
        self._book, self._plot = book, book.plot

    def event(self, shown: ShownEvent) -> Event:
        span = shown.passage and self._book.span(shown.passage)
        found = [x for x in self._plot.events if _span_of(x) == span]
        if event := found[0] if len(found) == 1 else next((x for x in found if x.id == shown.id), None):
            return event
        raise NoLongerThere("event")

    def cited(self, event: Event) -> str:
        return self._book.cited(span) if (span := _span_of(event)) else ""

    def words_for(self, event: Event) -> str:
        """Words that name the event: the book's, which outlast a corrected cast, unless another event has them too."""
        span = _span_of(event)
        if span is None or not any(map(str.isalnum, self._plot.text[span.start : span.end])):
            return event.text
        quoter = self._book.quoter
        own = quoter.wording(quoter.whole_words(span))
        unambiguous = (x for x in (own, event.text) if events_named(x, self._plot.events, self._plot.text) == [event])
        return next(unambiguous, None) or quoter.around(span)

    def wording_of(self, event: Event) -> Values | None:
        """The entry that has added or reworded the event."""
        own = [x for x in self._book.edits.entries("event") if x.get("text", "").strip() == event.text]
        own = own if event.origin == "user" else []
        located = [x for x in own if self._refers_to(x.get("find") or x["passage"], self._anchors.events, event)]
        return next(reversed(located or own), None)

    def marks_of(self, event: Event) -> list[Values]:
        marks = [x for x in self._book.edits.entries("event") if x.keys() == {"find", "turning"}]
        return [mark for mark in marks if self._refers_to(mark["find"], self._anchors.events, event)]

    def links_of(self, event: Event) -> list[Values]:
        links = self._book.edits.entries("link")
        return [
            x for x in links if any(self._refers_to(x[end], self._anchors.links, event) for end in ("cause", "effect"))
        ]

    def link(self, cause: Event, effect: Event) -> Values | None:
        for entry in reversed(self._book.edits.entries("link")):
            if self._refers_to(entry["cause"], self._anchors.links, cause) and (
                self._refers_to(entry["effect"], self._anchors.links, effect)
            ):
                return entry
        return None

    def names_by_wording(self, words: str, event: Event) -> bool:
        return self._refers_to(words, self._anchors.links, event) and not self._book.quoter.where(words)

    def _refers_to(self, words: str, anchors: dict[str, EventAnchor | None], event: Event) -> bool:
        anchor, quoter = anchors.get(words), self._book.quoter
        passage = quoter.concordance.locate(anchor.excerpt) if anchor else quoter.where(words)
        there = [x for x in self._plot.events if passage and (span := _span_of(x)) and overlap(span, passage)]
        if len(there) > 1 and anchor and passage:  # One sentence may hold several events.
            there = [x for x in there if same_words(x.text, anchor.wording)] or [
                max(there, key=lambda x: jaccard(_span_of(x) or passage, passage))
            ]
        return (there or events_named(words, self._plot.events, self._plot.text)) == [event]

    @cached_property
    def _anchors(self) -> EditAnchors:
        return read_anchored_edits(self._book.folder / "edits.toml", self._book.folder).anchors


def _span_of(event: Event) -> Span | None:
    return None if event.start is None or event.end is None else Span(event.start, event.end)


def _check_has_graph(book: EditedBook) -> None:
    if book.plot.provenance.settings.get("causal") is False:
        raise InputError("This book was analysed with --no-causal, so it has no events. Analyse it with --causal.")
