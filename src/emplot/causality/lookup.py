"""Finding the event, or the passage, that a user means by a few words, as `emplot why` does."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from emplot.causality.query_search import SAME_MEANING, QueryMatch, QuerySearch, query_words, tells
from emplot.model.causal import Event
from emplot.model.errors import InputError
from emplot.model.plot import Plot
from emplot.model.text import Span


@dataclass(frozen=True, slots=True)
class EventMatches:
    """What a query finds. `meant` is None unless one event is clearly the one.

    `events` and `passages` are what else to offer, best first. `matched` says what has all the words: the other offers
    are only the nearest.
    """

    meant: Event | None = None
    events: tuple[Event, ...] = ()
    passages: tuple[Span, ...] = ()
    matched: Literal["event", "passage", "nothing"] = "event"


def find_event(plot: Plot, query: str, source: str) -> EventMatches:
    """The event with this id, or the events and other sentences of the book that have the query's words."""
    if not plot.events:
        raise InputError(f"{source}: has no events. If it was analysed with --no-causal, analyse it again without.")
    if re.fullmatch(r"e?\d+", wanted := query.strip().lower()):
        if found := [event for event in plot.events if event.id == f"e{wanted.lstrip('e')}"]:
            return EventMatches(found[0])
        raise InputError(f"{source}: has no event {wanted}. Its events are e1 to {plot.events[-1].id}.")
    if not query_words(query):
        return EventMatches(matched="nothing")
    search = QuerySearch(plot, query)
    matches = search.events()
    full_matches = [plot.events[match.index] for match in matches if match.has_all_words]
    if sure := _clearly_meant(matches, search):
        meant = plot.events[sure.index]
        return EventMatches(meant, tuple(event for event in full_matches if event is not meant))
    near = tuple(plot.events[match.index] for match in matches if match.is_near)
    passages = search.passages()
    with_all_words = [span for span, match in passages if match.has_all_words]
    if full_matches or with_all_words:
        return EventMatches(
            None, near, _without_events(with_all_words, full_matches), "event" if full_matches else "passage"
        )
    return EventMatches(
        None, near, _without_events((span for span, match in passages if match.is_near), near), "nothing"
    )


def events_near(plot: Plot, passage: Span) -> list[Event]:
    """The events that the passage tells, with the last one before it and the first one after it."""
    told = sorted((event for event in plot.events if event.start is not None), key=lambda event: event.start or 0)
    before = [event for event in told if (event.end or 0) <= passage.start]
    after = [event for event in told if (event.start or 0) >= passage.end]
    return [*before[-1:], *(event for event in told if tells(passage, event)), *after[:1]]


def _clearly_meant(matches: Sequence[QueryMatch], search: QuerySearch) -> QueryMatch | None:
    """The only event with all the words, unless they are common in the book and it is about something else."""
    candidates = [match for match in matches if match.literal] or [match for match in matches if match.has_all_words]
    if len(candidates) != 1:
        return None
    only = candidates[0]
    return only if only.cosine >= SAME_MEANING or search.points_to(only.index) else None


def _without_events(passages: Iterable[Span], events: Sequence[Event]) -> tuple[Span, ...]:
    return tuple(span for span in passages if not any(tells(span, event) for event in events))
