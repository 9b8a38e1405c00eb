"""Tying the words of an edit to the passage of the event that they named in a result that the user has seen."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import msgspec

from emplot.causality.edits.entries import EventEdit
from emplot.causality.edits.file import Edits
from emplot.model.causal import Event
from emplot.model.plot import Plot
from emplot.model.text import Span
from emplot.narrative.corrections.concordance import Excerpt, concordance_of, has_words, same_words

Applied = Literal["yes", "no", "perhaps"]
"""Whether an edit has already shaped a result."""


class EventAnchor(msgspec.Struct, frozen=True):
    """An event as it was shown, and its passage."""

    wording: str
    excerpt: Excerpt


class EditAnchors(msgspec.Struct, frozen=True):
    """The content of `.anchors.json`: for the words by which an edit names an event, that event's anchor.

    `events` is keyed by each `find`, and `links` by the words of links and orders. An anchor is None where no result
    has shown the event.
    """

    events: dict[str, EventAnchor | None] = {}
    links: dict[str, EventAnchor | None] = {}

    def completed_by(self, other: "EditAnchors") -> "EditAnchors":
        """These anchors, with the other's wherever one is missing."""
        events, links = (
            {words: own.get(words) or more.get(words) for words in own | more}
            for own, more in ((self.events, other.events), (self.links, other.links))
        )
        return EditAnchors(events, links)


@dataclass(frozen=True, slots=True)
class AnchoredEdits(Edits):
    """The edits of a file, with what earlier results say of their passages."""

    anchors: EditAnchors = field(default_factory=EditAnchors)


def find_anchors(plot: Plot, edits: Edits, known: EditAnchors, applied: Applied) -> EditAnchors:
    """The anchors of these edits: those that are `known`, and the others as far as the plot shows their events.

    An edit that is `known` has been applied to the plot, and `applied` says whether the others have.
    """
    shown = [event for event in plot.events if event.start is not None]

    def anchor(found: Sequence[Event]) -> EventAnchor | None:
        if len(found) != 1:
            return None
        passage = Span(found[0].start or 0, found[0].end or 0)
        return EventAnchor(found[0].text, concordance_of(plot.text).excerpt(passage))

    events: dict[str, EventAnchor | None] = {}
    for _, edit in edits.events:
        if edit.find and not events.get(edit.find):
            state = "yes" if edit.find in known.events else applied
            events[edit.find] = known.events.get(edit.find) or anchor(_events_changed_by(edit, state, shown, plot.text))
    own_texts = [edit.text for _, edit in edits.events if edit.text]
    named = [words for _, link in edits.links for words in (link.cause, link.effect)]
    named += [words for _, move in edits.order for words in move.words]
    links = {
        words: known.links.get(words) or anchor(_events_linked_by(words, own_texts, shown, plot.text))
        for words in named
    }
    return EditAnchors(events, links)


def best_matches(words: str, texts: Sequence[str]) -> list[int]:
    """The indices of the texts that consist of the words, or else of those that hold them."""
    holding = [index for index, text in enumerate(texts) if has_words(text, words)]
    return [index for index in holding if same_words(texts[index], words)] or holding


def _events_changed_by(edit: EventEdit, applied: Applied, events: Sequence[Event], content: str) -> list[Event]:
    """The events that the edit may mean.

    An edit that was applied has taken its words out of the plot: any event that still has them is another one.
    """
    if applied == "no" or edit.only_marks:
        return events_named(edit.find, events, content)
    reworded = [event for event in events if event.origin == "user" and event.text == edit.text]
    if applied == "yes":
        return reworded
    return [event for event in events if same_words(event.text, edit.find)] or reworded


def _events_linked_by(words: str, own_texts: Sequence[str], events: Sequence[Event], content: str) -> list[Event]:
    """The events that a link's words may mean.

    The words may be those of an event of the user's that the plot does not have yet.
    """
    found = events_named(words, events, content)
    if best_matches(words, own_texts):
        return [event for event in found if event.text in own_texts or same_words(event.text, words)]
    return found


def events_named(words: str, events: Sequence[Event], content: str) -> list[Event]:
    """The events that have the words in their wording, or else in their passage."""
    worded = [events[index] for index in best_matches(words, [event.text for event in events])]
    return worded or [event for event in events if has_words(content[event.start : event.end], words)]
