"""The third step: knowing the end, the model chooses the plot from its notes, merges repeats and adds hidden causes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from msgspec import Struct

from emplot.causality.engine import EventMention
from emplot.causality.llm import excerpts
from emplot.causality.llm.book.cast import SettledCast
from emplot.causality.llm.book.context import BookContext
from emplot.causality.llm.book.grounding import agent_of, confirmed_repeats, follows_from, note_from_quotation
from emplot.causality.llm.book.notes import EventNote, Notes
from emplot.causality.llm.book.wording import LONGEST_REMARK, as_sentence
from emplot.causality.llm.request import MalformedAnswer, Request, build_request, clean_text, clipped_line
from emplot.causality.llm.source import LlmSource
from emplot.model.causal import DroppedEvent
from emplot.model.story import teller_at
from emplot.model.text import Span

T = TypeVar("T")

# Of the limit, chosen on dev. Told to reach the limit itself, a model pads the plot with small steps, a short one most.
AIM, SHORT_STORY_AIM = 0.95, 0.84
NOTE_ROOM = 260  # Characters of room for a listed note, with its share of the cast and the summaries.
EVENT_TOKENS = 130  # Of the answer, for each event that is asked for.
FEWEST_ASKED = 6
LISTED_CHARACTERS = 60
LONGEST_QUOTATION = 110  # Characters.
TOP_WEIGHT = 5


class PlotEvent(Struct, kw_only=True):
    note: int
    quote: str = ""
    retold: list[int] = []
    event: str
    statement: str = ""
    agent: str = ""
    not_chosen: str = ""
    inferred: bool = False
    weight: int = 3


class PlotAnswer(Struct, kw_only=True):
    """The plot. The model lists the `motives` only so that it has them before it while it writes the events."""

    motives: list[str] = []
    events: list[PlotEvent]


@dataclass(frozen=True, slots=True)
class _ChosenEvent:
    """An event of the plot, and the notes that tell it, the best first."""

    mention: EventMention
    notes: tuple[EventNote, ...]


def choose_plot(
    book: BookContext, notes: Notes, cast: SettledCast, limit: int
) -> tuple[list[EventMention], list[DroppedEvent]]:
    """At most `limit` events in the order told, each with its weight as a share, and the notes that were not used."""
    noted = notes.events

    def quota(part: Sequence[int]) -> int:
        # Differences of a rounded running total add up to the limit, however the parts are cut.
        return round(limit * (part[-1] + 1) / len(noted)) - round(limit * part[0] / len(noted))

    parts = excerpts.batches(range(len(noted)), notes_per_request(book.runner.source, len(noted), limit))
    choices: list[_ChosenEvent] = []
    dropped: list[DroppedEvent] = []
    surplus: list[_ChosenEvent] = []
    for result in book.runner.ask(
        [part for part in parts if quota(part)],
        lambda part: _request(book, notes, cast, part, quota(part)),
        lambda part, answer: _read(book, notes, cast, answer),
        excerpts.halves,
    ):
        if result.answer is None:
            book.warn(f"Events are as first noted, without a view of the whole book ({result.failure}).")
        own, ungrounded = result.answer or ([_event_from_note(noted[index], cast) for index in result.part], [])
        new = _without_repeats(own, choices)
        kept = _weightiest(new, quota(result.part))
        choices += kept
        surplus += [choice for choice in new if choice not in kept]
        dropped += ungrounded
    used = {note for choice in choices if not choice.mention.inferred for note in choice.notes}
    unused = [note for note in noted if note not in used]
    # Any other event beyond the limit is on record through its note.
    dropped += [_dropped(x.mention) for x in surplus if x.mention.inferred or x.notes[0] not in unused]
    dropped += map(_dropped, unused)
    return sorted((choice.mention for choice in choices), key=lambda x: (x.start, not x.inferred)), dropped


def notes_per_request(source: LlmSource, notes: int, limit: int) -> int:
    """How many notes to ask about at once: their events must fit one answer, and leave room to show other notes."""
    answerable = source.answer_tokens // EVENT_TOKENS * max(notes, limit) // max(limit, 1)
    return max(FEWEST_ASKED, min(answerable, source.book_room // NOTE_ROOM // 2))


def evenly_spaced(items: Sequence[T], count: int) -> list[T]:
    """So many of the items, evenly spaced."""
    count = min(count, len(items))
    return [items[(2 * i + 1) * len(items) // (2 * count)] for i in range(count)]


def _dropped(event: EventMention | EventNote) -> DroppedEvent:
    return DroppedEvent(text=event.text, start=event.start, end=event.end, dropped_by="choice")


def _request(book: BookContext, notes: Notes, cast: SettledCast, part: Sequence[int], limit: int) -> Request:
    """The request about a part. It shows all notes, or else the part's and the weightiest others, and a short story."""
    noted, own = notes.events, set(part)
    others = sorted((i for i in range(len(noted)) if i not in own), key=lambda i: (-noted[i].weight, abs(i - part[0])))
    shown = sorted([*part, *others[: max(FEWEST_ASKED, book.room // NOTE_ROOM - len(part))]])
    is_short = len(book.text.content) <= min(book.runner.room, book.room - NOTE_ROOM * len(shown))
    offsets = {index + 1: noted[index].start for index in shown}

    def listed(index: int) -> tuple[int, EventNote, int, str, str]:
        note, teller = noted[index], teller_at(noted[index].start, cast.tellings)
        words = clipped_line(book.words(note), LONGEST_QUOTATION) if index in own and not is_short else ""
        return index + 1, note, notes.section_number(note), cast.people[teller].name if teller else "", words

    return build_request(
        "plot",
        PlotAnswer,
        language=book.text.language,
        limit=limit,
        aim=max(1, round((SHORT_STORY_AIM if is_short else AIM) * min(limit, len(part)))),
        characters=list(cast.people.values())[: min(LISTED_CHARACTERS, book.room // NOTE_ROOM // 4)],
        text=excerpts.text_with_event_numbers(book.parse, offsets) if is_short else "",
        sections=notes.sections_to_show(Span(noted[part[0]].start, noted[part[-1]].end), book.room // 4),
        notes=list(map(listed, shown)),
        asked=(part[0] + 1, part[-1] + 1) if len(part) < len(noted) else None,
    )


def _read(
    book: BookContext, notes: Notes, cast: SettledCast, answer: PlotAnswer
) -> tuple[list[_ChosenEvent], list[DroppedEvent]]:
    """The events that rest on a note or on a quotation of their own, and the others."""
    noted, characters = dict(enumerate(notes.events, 1)), cast.characters
    choices: dict[str, _ChosenEvent] = {}
    ungrounded, reached = [], 0
    for one in answer.events:
        text = as_sentence(one.event)
        note = noted.get(one.note) or note_from_quotation(book, one.quote, text, reached)
        if not (text and note and follows_from(book, text, note)):
            ungrounded.append(DroppedEvent(text=text, dropped_by="evidence"))
            continue
        reached = note.start
        retold = confirmed_repeats(text, note, [noted[number] for number in sorted(set(one.retold)) if number in noted])
        not_chosen = clean_text(one.not_chosen, LONGEST_REMARK)
        mention = EventMention(
            note.start,
            note.end,
            text,
            agent=agent_of(one.agent, text, characters),
            decision=bool(not_chosen),
            origin="llm",
            statement=as_sentence(one.statement) or None,
            importance=min(max(one.weight, 1), TOP_WEIGHT) / TOP_WEIGHT,
            not_chosen=not_chosen or None,
            inferred=one.inferred,
            retold=tuple(Span(other.start, other.end) for other in retold),
        )
        choices.setdefault(text, _ChosenEvent(mention, (note, *retold)))
    if len(choices) < max(1, len(ungrounded)):
        raise MalformedAnswer(
            "most of its events have nothing to do with the notes that it names" if ungrounded else "it is empty"
        )
    return list(choices.values()), [event for event in ungrounded if event.text]


def _event_from_note(note: EventNote, cast: SettledCast) -> _ChosenEvent:
    agent = agent_of("", note.text, cast.characters)
    mention = EventMention(
        note.start, note.end, note.text, agent, origin="llm", importance=(note.weight + 1) / TOP_WEIGHT
    )
    return _ChosenEvent(mention, (note,))


def _without_repeats(own: Sequence[_ChosenEvent], earlier: list[_ChosenEvent]) -> list[_ChosenEvent]:
    """The events that no earlier part has. A repeat is merged into its entry of `earlier`."""
    kept = []
    for choice in own:
        same = next((i for i, other in enumerate(earlier) if _is_same(choice, other)), None)
        if same is None:
            kept.append(choice)
        else:
            first, again = earlier[same].mention, Span(choice.mention.start, choice.mention.end)
            passages = (*first.retold, again, *choice.mention.retold)
            retold = tuple(dict.fromkeys(x for x in passages if x.start != first.start))
            earlier[same] = _ChosenEvent(replace(first, retold=retold), earlier[same].notes + choice.notes)
    return kept


def _is_same(one: _ChosenEvent, other: _ChosenEvent) -> bool:
    shares_a_note = one.notes[0] in other.notes or other.notes[0] in one.notes
    return shares_a_note and one.mention.inferred == other.mention.inferred


def _weightiest(choices: Sequence[_ChosenEvent], count: int) -> list[_ChosenEvent]:
    """The `count` events of most weight. Among equals it takes an even spread, so that no end of the book is lost."""
    kept: list[_ChosenEvent] = []
    for weight in sorted({choice.mention.importance or 0 for choice in choices}, reverse=True):
        kept += evenly_spaced([x for x in choices if (x.mention.importance or 0) == weight], count - len(kept))
    return [choice for choice in choices if choice in kept]
