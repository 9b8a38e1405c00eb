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
from emplot.causality.llm.request import MalformedAnswer, Request, build_request, clean_text, one_line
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
HEAVIEST = 5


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
    """The model lists the `motives` only so that it has them before it while it writes the events."""

    motives: list[str] = []
    events: list[PlotEvent]


@dataclass(frozen=True, slots=True)
class _Choice:
    """An event of the plot, and the notes that tell it, the best first."""

    telling: EventMention
    notes: tuple[EventNote, ...]


def choose_plot(
    book: BookContext, notes: Notes, cast: SettledCast, limit: int
) -> tuple[list[EventMention], list[DroppedEvent]]:
    """At most `limit` events in the order told, each with its weight as a share, and the notes that were not used."""
    noted = notes.events

    def share(part: Sequence[int]) -> int:
        # Differences of a rounded running total add up to the limit, however the parts are cut.
        return round(limit * (part[-1] + 1) / len(noted)) - round(limit * part[0] / len(noted))

    parts = excerpts.batches(range(len(noted)), notes_per_request(book.runner.source, len(noted), limit))
    choices: list[_Choice] = []
    dropped: list[DroppedEvent] = []
    surplus: list[_Choice] = []
    for outcome in book.runner.ask(
        [part for part in parts if share(part)],
        lambda part: _request(book, notes, cast, part, share(part)),
        lambda part, answer: _read(book, notes, cast, answer),
        excerpts.halves,
    ):
        if outcome.answer is None:
            book.warn(f"Events are as first noted, without a view of the whole book ({outcome.trouble}).")
        own, loose = outcome.answer or ([_as_noted(noted[index], cast) for index in outcome.part], [])
        new = _without_repeats(own, choices)
        kept = _heaviest(new, share(outcome.part))
        choices += kept
        surplus += [choice for choice in new if choice not in kept]
        dropped += loose
    used = {note for choice in choices if not choice.telling.inferred for note in choice.notes}
    unused = [note for note in noted if note not in used]
    # Any other event beyond the limit is on record through its note.
    dropped += [_dropped(x.telling) for x in surplus if x.telling.inferred or x.notes[0] not in unused]
    dropped += map(_dropped, unused)
    return sorted((choice.telling for choice in choices), key=lambda x: (x.start, not x.inferred)), dropped


def notes_per_request(source: LlmSource, notes: int, limit: int) -> int:
    """So many that their share of the events fits one answer, and that they leave room to show others."""
    answerable = source.answer_tokens // EVENT_TOKENS * max(notes, limit) // max(limit, 1)
    return max(FEWEST_ASKED, min(answerable, source.book_room // NOTE_ROOM // 2))


def evenly_spaced(items: Sequence[T], count: int) -> list[T]:
    """So many of the items, evenly spaced."""
    count = min(count, len(items))
    return [items[(2 * i + 1) * len(items) // (2 * count)] for i in range(count)]


def _dropped(event: EventMention | EventNote) -> DroppedEvent:
    return DroppedEvent(text=event.text, start=event.start, end=event.end, dropped_by="choice")


def _request(book: BookContext, notes: Notes, cast: SettledCast, part: Sequence[int], limit: int) -> Request:
    """It shows all notes, or else the part's own and the weightiest of the others. A short story is shown too."""
    noted, own = notes.events, set(part)
    others = sorted((i for i in range(len(noted)) if i not in own), key=lambda i: (-noted[i].weight, abs(i - part[0])))
    shown = sorted([*part, *others[: max(FEWEST_ASKED, book.room // NOTE_ROOM - len(part))]])
    is_short = len(book.text.content) <= min(book.runner.room, book.room - NOTE_ROOM * len(shown))
    offsets = {index + 1: noted[index].start for index in shown}

    def listed(index: int) -> tuple[int, EventNote, int, str, str]:
        note, teller = noted[index], teller_at(noted[index].start, cast.tellings)
        words = one_line(book.words(note), LONGEST_QUOTATION) if index in own and not is_short else ""
        return index + 1, note, notes.section_number(note), cast.people[teller].name if teller else "", words

    return build_request(
        "plot",
        PlotAnswer,
        language=book.text.language,
        limit=limit,
        aim=max(1, round((SHORT_STORY_AIM if is_short else AIM) * min(limit, len(part)))),
        characters=list(cast.people.values())[: min(LISTED_CHARACTERS, book.room // NOTE_ROOM // 4)],
        text=excerpts.marked_text(book.parse, offsets) if is_short else "",
        sections=notes.summarised(Span(noted[part[0]].start, noted[part[-1]].end), book.room // 4),
        notes=list(map(listed, shown)),
        asked=(part[0] + 1, part[-1] + 1) if len(part) < len(noted) else None,
    )


def _read(
    book: BookContext, notes: Notes, cast: SettledCast, answer: PlotAnswer
) -> tuple[list[_Choice], list[DroppedEvent]]:
    """The events that rest on a note or on a quotation of their own, and the others."""
    noted, characters = dict(enumerate(notes.events, 1)), cast.characters
    choices: dict[str, _Choice] = {}
    loose, reached = [], 0
    for one in answer.events:
        text = as_sentence(one.event)
        note = noted.get(one.note) or note_from_quotation(book, one.quote, text, reached)
        if not (text and note and follows_from(book, text, note)):
            loose.append(DroppedEvent(text=text, dropped_by="evidence"))
            continue
        reached = note.start
        retold = confirmed_repeats(text, note, [noted[number] for number in sorted(set(one.retold)) if number in noted])
        not_chosen = clean_text(one.not_chosen, LONGEST_REMARK)
        telling = EventMention(
            note.start,
            note.end,
            text,
            agent=agent_of(one.agent, text, characters),
            decision=bool(not_chosen),
            origin="llm",
            statement=as_sentence(one.statement) or None,
            importance=min(max(one.weight, 1), HEAVIEST) / HEAVIEST,
            not_chosen=not_chosen or None,
            inferred=one.inferred,
            retold=tuple(Span(other.start, other.end) for other in retold),
        )
        choices.setdefault(text, _Choice(telling, (note, *retold)))
    if len(choices) < max(1, len(loose)):
        raise MalformedAnswer(
            "most of its events have nothing to do with the notes that it names" if loose else "it is empty"
        )
    return list(choices.values()), [event for event in loose if event.text]


def _as_noted(note: EventNote, cast: SettledCast) -> _Choice:
    agent = agent_of("", note.text, cast.characters)
    telling = EventMention(
        note.start, note.end, note.text, agent, origin="llm", importance=(note.weight + 1) / HEAVIEST
    )
    return _Choice(telling, (note,))


def _without_repeats(own: Sequence[_Choice], earlier: list[_Choice]) -> list[_Choice]:
    """An event that an earlier part has too is merged into that one."""
    kept = []
    for choice in own:
        same = next((i for i, other in enumerate(earlier) if _is_same(choice, other)), None)
        if same is None:
            kept.append(choice)
        else:
            first, again = earlier[same].telling, Span(choice.telling.start, choice.telling.end)
            passages = (*first.retold, again, *choice.telling.retold)
            retold = tuple(dict.fromkeys(x for x in passages if x.start != first.start))
            earlier[same] = _Choice(replace(first, retold=retold), earlier[same].notes + choice.notes)
    return kept


def _is_same(one: _Choice, other: _Choice) -> bool:
    shares_a_note = one.notes[0] in other.notes or other.notes[0] in one.notes
    return shares_a_note and one.telling.inferred == other.telling.inferred


def _heaviest(choices: Sequence[_Choice], count: int) -> list[_Choice]:
    """Of equal weights, an even spread, so that no end of the book is lost."""
    kept: list[_Choice] = []
    for weight in sorted({choice.telling.importance or 0 for choice in choices}, reverse=True):
        kept += evenly_spaced([x for x in choices if (x.telling.importance or 0) == weight], count - len(kept))
    return [choice for choice in choices if choice in kept]
