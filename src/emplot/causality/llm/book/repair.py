"""Holding each event's strict sentence to the paper's rules, with one request to repair those that break one."""

from collections.abc import Sequence
from dataclasses import replace

from msgspec import Struct

from emplot.causality.engine import EventMention
from emplot.causality.llm import excerpts
from emplot.causality.llm.book.context import BookContext
from emplot.causality.llm.book.event_rules import Violation, find_violations
from emplot.causality.llm.book.grounding import follows_from
from emplot.causality.llm.book.notes import EventNote
from emplot.causality.llm.book.wording import as_sentence
from emplot.causality.llm.request import Request, build_request

REPAIR_ROOM = 600  # Characters of room for one event and its answer.
UNUSABLE: frozenset[Violation] = frozenset({"length", "language", "pronoun"})  # The parser is seldom wrong about these.


class Rewrite(Struct):
    number: int
    event: str


class RepairAnswer(Struct):
    events: list[Rewrite]


def repair_events(book: BookContext, events: Sequence[EventMention]) -> list[EventMention | None]:
    """Each event after the repair, or None if it has no usable sentence even then.

    The strict sentence stands in for a free one in another language. Other doubts of the parser's are borne.
    """
    language, strict = book.text.language, [event.statement or event.text for event in events]
    faults = find_violations(strict, language)
    rewrites = _rewrites(book, events, strict, faults)
    for (place, text), left in zip(rewrites.items(), find_violations(list(rewrites.values()), language), strict=True):
        if _gravity(left) <= _gravity(faults[place]):
            strict[place], faults[place] = text, left
    mended: list[EventMention | None] = []
    for event, statement, broken, free in zip(
        events, strict, faults, find_violations([event.text for event in events], language), strict=True
    ):
        is_readable = "language" not in free and not ("pronoun" in free and event.statement is None)
        text = event.text if is_readable else statement
        is_usable = UNUSABLE.isdisjoint(broken) or UNUSABLE.isdisjoint(free)
        mended.append(
            replace(event, text=text, statement=statement if statement != text else None) if is_usable else None
        )
    return mended


def _rewrites(
    book: BookContext, events: Sequence[EventMention], strict: Sequence[str], faults: Sequence[tuple[Violation, ...]]
) -> dict[int, str]:
    def context(event: EventMention) -> str:
        near = excerpts.sentences_around(book.parse, excerpts.sentence_at(book.parse, event.start), 1, 0)
        return event.text if event.statement else excerpts.text_of_sentences(book.parse, near)[-REPAIR_ROOM // 3 :]

    def write(places: Sequence[int]) -> Request:
        listed = [(strict[place], faults[place], context(events[place])) for place in places]
        return build_request("repair", RepairAnswer, language=book.text.language, events=listed)

    def read(places: Sequence[int], answer: RepairAnswer) -> dict[int, str]:
        return {places[x.number - 1]: as_sentence(x.event) for x in answer.events if 1 <= x.number <= len(places)}

    parts = excerpts.batches([place for place, found in enumerate(faults) if found], book.runner.room // REPAIR_ROOM)
    return {
        place: text
        for outcome in book.runner.ask(parts, write, read, excerpts.halves)
        for place, text in (outcome.answer or {}).items()
        if text and follows_from(book, text, EventNote(events[place].start, events[place].end, events[place].text, 1))
    }


def _gravity(faults: tuple[Violation, ...]) -> tuple[int, int]:
    return len(UNUSABLE.intersection(faults)), len(faults)
