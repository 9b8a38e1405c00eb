"""All that the model makes of a book before its events are linked."""

from dataclasses import dataclass, replace
from itertools import groupby
from math import ceil

from emplot.causality.engine import EventMention
from emplot.causality.graph import event_limit
from emplot.causality.llm.book.cast import SettledCast, settle_cast
from emplot.causality.llm.book.context import BookContext
from emplot.causality.llm.book.events import choose_plot
from emplot.causality.llm.book.notes import ChapterPart, Notes
from emplot.causality.llm.book.outline import outline_plot
from emplot.causality.llm.book.reading import take_notes
from emplot.causality.llm.book.repair import repair_events
from emplot.causality.llm.book.wording import name_replacer
from emplot.causality.llm.book.world import SettledWorld, settle_world
from emplot.causality.llm.runner import ask_together
from emplot.model.causal import DroppedEvent, Summary
from emplot.model.text import Span, index_at
from emplot.narrative.corrections.model_cast import ModelCast, ModelScene
from emplot.narrative.corrections.named_mentions import NameInPassage


@dataclass(frozen=True, slots=True)
class Understanding:
    """The model's cast, world, events and summaries of a book.

    `unread` are the passages on which the model failed. Their share of the events is left to the local engine.
    """

    cast: ModelCast
    world: SettledWorld
    events: tuple[EventMention, ...]
    summaries: tuple[Summary, ...]
    dropped: tuple[DroppedEvent, ...]
    unread: tuple[Span, ...]


def understand(book: BookContext, limit: int) -> Understanding | None:
    """Run all steps, for at most `limit` events. None if the model could read no passage.

    A smaller limit than the usual one leaves the notes as they are, so that they are not paid for again.
    """
    notes = take_notes(book, max(limit, event_limit(len(book.text.content.split()))))
    if not notes.passages:
        return None
    cast = settle_cast(book, notes)
    limit = max(1, limit - sum(event_share(passage, limit, book.text.content) for passage in notes.unread))
    world, plot = ask_together(lambda: settle_world(book, notes, cast), lambda: choose_plot(book, notes, cast, limit))
    chosen, unused = plot
    repaired, outlined = ask_together(lambda: repair_events(book, chosen), lambda: outline_plot(book, chosen))
    events, dropped = [], [*notes.dropped, *unused]
    for usable, event in zip(repaired, outlined, strict=True):
        if usable:
            events.append(replace(event, text=usable.text, statement=usable.statement))
        else:
            dropped.append(DroppedEvent(text=event.text, start=event.start, end=event.end, dropped_by="rules"))
    for cause, why in (("evidence", "could not be tied to the text"), ("rules", "broke a rule even after repair")):
        if lost := [f"“{event.text}”" for event in dropped if event.dropped_by == cause]:
            book.warn(f"{len(lost)} of the model's events {why}, and are left out. The first: {lost[0]}")
    return Understanding(
        _model_cast(notes, cast), world, tuple(events), _summaries(book, notes, cast), tuple(dropped), notes.unread
    )


def event_share(passage: Span, limit: int, content: str) -> int:
    """The passage's share of the `limit` of events, by its length."""
    return ceil(limit * (passage.end - passage.start) / len(content))


def _model_cast(notes: Notes, cast: SettledCast) -> ModelCast:
    return ModelCast(
        cast.characters,
        tuple(NameInPassage(x.start, x.end, words, cast.ids[x]) for x in notes.people for words in x.called),
        cast.tellings,
        tuple(ModelScene(x.start, x.end, tuple(cast.ids[who] for who in x.present)) for x in notes.scenes),
        notes.passages,
    )


def _summaries(book: BookContext, notes: Notes, cast: SettledCast) -> tuple[Summary, ...]:
    """One a chapter, or one a passage where there are no chapters. A teller gets the name that a passage lacked."""

    def with_true_names(section: ChapterPart) -> str:
        tellers = (x.teller for x in notes.tellers if x.teller and x.start < section.end and section.start < x.end)
        unnamed = {x.name: cast.people[cast.ids[x]].name for x in tellers if x.name not in book.words(x)}
        return name_replacer(unnamed)(section.summary)

    def chapter(section: Span) -> tuple[int | None, int]:
        number = index_at(section.start, book.text.chapters)
        return number, section.start if number is None else 0

    parts = (list(sections) for _, sections in groupby(notes.sections, chapter))
    joined = (Summary(x[0].start, x[-1].end, " ".join(filter(None, map(with_true_names, x)))) for x in parts)
    return tuple(summary for summary in joined if summary.text)
