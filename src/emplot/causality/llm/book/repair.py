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

    The strict sentence stands in for a free one in another language. Other violations are tolerated.
    """
    language, strict = book.text.language, [event.statement or event.text for event in events]
    violations = find_violations(strict, language)
    rewrites = _ask_for_rewrites(book, events, strict, violations)
    for (index, text), left in zip(rewrites.items(), find_violations(list(rewrites.values()), language), strict=True):
        if _severity(left) <= _severity(violations[index]):
            strict[index], violations[index] = text, left
    repaired: list[EventMention | None] = []
    for event, statement, broken, free in zip(
        events, strict, violations, find_violations([event.text for event in events], language), strict=True
    ):
        is_readable = "language" not in free and not ("pronoun" in free and event.statement is None)
        text = event.text if is_readable else statement
        is_usable = UNUSABLE.isdisjoint(broken) or UNUSABLE.isdisjoint(free)
        repaired.append(
            replace(event, text=text, statement=statement if statement != text else None) if is_usable else None
        )
    return repaired


def _ask_for_rewrites(
    book: BookContext,
    events: Sequence[EventMention],
    strict: Sequence[str],
    violations: Sequence[tuple[Violation, ...]],
) -> dict[int, str]:
    def context(event: EventMention) -> str:
        near = excerpts.sentences_around(book.parse, excerpts.sentence_at(book.parse, event.start), 1, 0)
        return event.text if event.statement else excerpts.text_of_sentences(book.parse, near)[-REPAIR_ROOM // 3 :]

    def build(indices: Sequence[int]) -> Request:
        listed = [(strict[index], violations[index], context(events[index])) for index in indices]
        return build_request("repair", RepairAnswer, language=book.text.language, events=listed)

    def read(indices: Sequence[int], answer: RepairAnswer) -> dict[int, str]:
        return {indices[x.number - 1]: as_sentence(x.event) for x in answer.events if 1 <= x.number <= len(indices)}

    parts = excerpts.batches(
        [index for index, found in enumerate(violations) if found], book.runner.room // REPAIR_ROOM
    )
    return {
        index: text
        for result in book.runner.ask(parts, build, read, excerpts.halves)
        for index, text in (result.answer or {}).items()
        if text and follows_from(book, text, EventNote(events[index].start, events[index].end, events[index].text, 1))
    }


def _severity(violations: tuple[Violation, ...]) -> tuple[int, int]:
    return len(UNUSABLE.intersection(violations)), len(violations)
