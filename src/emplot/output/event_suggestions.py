"""The events and passages that `emplot why` suggests when a few words do not name one event."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from emplot.causality.lookup import EventMatches, events_near
from emplot.model.causal import Event
from emplot.model.plot import Plot
from emplot.model.text import Span
from emplot.output.chain_of_causes import wrapped
from emplot.output.citation import cite_offset, quotation
from emplot.output.event_text import marked_text
from emplot.output.shell import shell_word

EVENTS_OFFERED, PASSAGES_OFFERED = 5, 3

# The headings over the events and over the passages, by what has matched all the words.
_HEADINGS = {
    "event": ("It is not clear which event you mean. The nearest:", "The words also match a passage that is no event:"),
    "passage": ("Events with some of the words:", "These words match a passage of the book, but no event:"),
    "nothing": ("No event has all of these words. The nearest:", "No passage has all of these words. The nearest:"),
}


def suggestion_lines(plot: Plot, found: EventMatches, folder: Path) -> Iterator[str]:
    if found.meant:
        if found.events:
            yield from ("", "If you meant another event, give its id:", *_events(plot, found.events))
        return
    of_events, of_passages = _HEADINGS[found.matched]
    offers = [(of_events, list(_events(plot, found.events))), (of_passages, list(_passages(plot, found.passages)))]
    for heading, lines in reversed(offers) if found.matched == "passage" else offers:
        if lines:
            yield from (heading, *lines, "")
    if found.events or found.passages:
        yield f"Ask for an event by its id: emplot why {shell_word(folder)} ID"


def _events(plot: Plot, events: Sequence[Event]) -> Iterator[str]:
    for event in events[:EVENTS_OFFERED]:
        where = cite_offset(plot, event.start)
        yield wrapped(f"[{event.id}] {marked_text(event)}" + (f" ({where})" if where else ""), 1)


def _passages(plot: Plot, passages: Sequence[Span]) -> Iterator[str]:
    for span in passages[:PASSAGES_OFFERED]:
        yield wrapped(f"{cite_offset(plot, span.start)}: {quotation(plot, span.start, span.end)}", 1)
        if near := events_near(plot, span):
            yield wrapped("Events near it:", 2)
            yield from (wrapped(f"[{event.id}] {marked_text(event)}", 2) for event in near)
