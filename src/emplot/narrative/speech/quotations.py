"""Pairing quotation marks.

Of all the ways to read a book's marks, the one with the fewest oddities wins. An unclosed mark is then one oddity,
where flipping every later mark would be thousands. The search keeps the best reading for each stack of open marks.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from emplot.language.parse import Parse
from emplot.model.text import Span, index_at
from emplot.narrative.speech.marks import Family, Mark, marks_by_paragraph, usual_family

Bounds = Literal["closed", "continued", "unclosed", "unopened", "dash"]

# The cost of each oddity, set by reading where the books of the training data depart from their own convention.
UNCLOSED = 3.0  # A paragraph ends inside a quotation, and nothing takes it up.
UNOPENED = 3.0
REOPENED = 1.0  # The next paragraph repeats the opening mark.
CARRIED = 0.3  # The next paragraph goes on without one, so a quotation can reach over about twenty.
CARRIED_SINGLE = 1.2  # Between single marks that is less likely than two apostrophes.
NESTED_ALIKE = 1.0  # Double marks inside double marks, or single inside single.
INNER_UNCLOSED = 1.0
UNUSUAL = 1.5  # Single marks outermost, in a book that prefers double ones.
HOPELESS = 9.0  # A reading this much worse than the best is given up.
DEEPEST = 3

# Dashes open speech if this many paragraphs begin with one for each that begins with a mark, and this share of all.
# The books of the training data that use the dash for a pause stay below both.
DASHES_A_MARK = 0.3
DASH_SHARE = 0.04

_OPENING_DASH = re.compile(r"(?:-{2,3}|[—–―]|-(?=\s))\s*[_.…]*\w")


@dataclass(frozen=True, slots=True)
class Quotation(Span):
    """What the outermost marks hold within one paragraph, with the marks.

    A `continued` quotation reaches over several paragraphs. Of an `unclosed` one and one that a `dash` opens only the
    start is certain, and of an `unopened` one only the end.
    """

    bounds: Bounds


class _Step(NamedTuple):
    """A turn of the outermost quotation, linked to the one before."""

    before: "_Step | None"
    turn: str
    offset: int


_Stack = tuple[Family, ...]
_Readings = dict[_Stack, tuple[float, _Step | None]]


def find_quotations(parse: Parse) -> list[Quotation]:
    """The text's quotations in order, whether or not they are speech. They do not overlap."""
    paragraphs = [parse.span(tokens) for tokens in parse.paragraphs]
    return _with_dashes(parse.content, paragraphs, quotations_within(parse, paragraphs))


def quotations_within(parse: Parse, paragraphs: list[Span]) -> list[Quotation]:
    """What the outermost marks in those stretches of the text hold."""
    marks = marks_by_paragraph(parse, paragraphs)
    return list(_quotations(parse.content, _best_reading(paragraphs, marks), paragraphs))


def _best_reading(paragraphs: list[Span], marks: list[list[Mark]]) -> list[_Step]:
    """The steps of the cheapest reading of all the marks, by a beam search over the stacks of open marks."""
    readings: _Readings = {(): (0.0, None)}
    usual = usual_family(marks)
    for index, paragraph in enumerate(paragraphs):
        for mark in marks[index]:
            readings = _best(
                (after, cost + more, _Step(step, turn, mark.offset) if turn else step)
                for stack, (cost, step) in readings.items()
                for after, more, turn in _mark_moves(stack, mark, usual)
            )
        last = index + 1 == len(paragraphs)
        first = None if last else next(iter(marks[index + 1]), None)
        reopening = first.family if first and first.offset == paragraphs[index + 1].start else None
        readings = _best(
            (after, cost + more, _Step(step, turn, paragraph.end))
            for stack, (cost, step) in readings.items()
            for after, more, turn in _paragraph_moves(stack, reopening, last)
        )
    steps, step = [], readings[()][1]
    while step:
        steps.append(step)
        step = step.before
    return steps[::-1]


def _best(moves: Iterator[tuple[_Stack, float, _Step | None]]) -> _Readings:
    best: _Readings = {}
    for stack, cost, step in moves:
        if stack not in best or cost < best[stack][0]:
            best[stack] = (cost, step)
    limit = min(cost for cost, _ in best.values()) + HOPELESS
    return {stack: reading for stack, reading in best.items() if reading[0] < limit}


def _mark_moves(stack: _Stack, mark: Mark, usual: Family) -> Iterator[tuple[_Stack, float, str]]:
    """Each way to read the mark: the stack after it, the cost, and what happens to the outermost quotation."""
    if mark.family in stack:
        depth = len(stack) - 1 - stack[::-1].index(mark.family)
        yield stack[:depth], mark.closing + INNER_UNCLOSED * (len(stack) - 1 - depth), "" if depth else "close"
    elif not stack and mark.ignoring:
        yield stack, mark.closing + UNOPENED, "close"
    elif stack and mark.ignoring:
        yield stack, mark.closing + INNER_UNCLOSED, ""
    if len(stack) < DEEPEST:
        oddity = NESTED_ALIKE * (stack[-1] == mark.family) if stack else UNUSUAL * ("single" == mark.family != usual)
        yield (*stack, mark.family), mark.opening + oddity, "" if stack else "open"
    if stack == (mark.family,):
        yield stack, mark.opening + UNCLOSED, "open"
    yield stack, mark.ignoring, ""


def _paragraph_moves(stack: _Stack, reopening: Family | None, last: bool) -> Iterator[tuple[_Stack, float, str]]:
    """Each way to end a paragraph: the stack after it, the cost, and what happens to the outermost quotation."""
    if not stack:
        yield stack, 0.0, "drop"
    elif reopening == stack[0]:
        yield (), REOPENED + CARRIED * (len(stack) - 1), "reopen"
    else:
        yield (), UNCLOSED + INNER_UNCLOSED * (len(stack) - 1), "drop"
        if not last:
            yield stack, CARRIED_SINGLE if "single" in stack else CARRIED, "carry"


def _quotations(content: str, steps: list[_Step], paragraphs: list[Span]) -> Iterator[Quotation]:
    starts = iter(paragraph.start for paragraph in paragraphs)
    free = next(starts, 0)
    opened: int | None = None
    taken_up = False
    for _, turn, offset in steps:
        if turn == "close":
            bounds: Bounds = "unopened" if opened is None else "continued" if taken_up else "closed"
            yield _trimmed(content, free if opened is None else opened, offset + 1, bounds)
            free, opened, taken_up = offset + 1, None, False
            continue
        if opened is not None:
            # A quotation that was taken up from the last paragraph may well end with this one, mark or no mark.
            whole = turn in ("reopen", "carry") or (taken_up and turn == "drop")
            yield _trimmed(content, opened, offset, "continued" if whole else "unclosed")
            taken_up = turn in ("reopen", "carry")
        if turn == "open":
            opened = offset
        else:
            free = next(starts, offset)
            opened = free if turn == "carry" else None


def _trimmed(content: str, start: int, end: int, bounds: Bounds) -> Quotation:
    words = content[start:end]
    return Quotation(end - len(words.lstrip()), start + len(words.rstrip()), bounds)


def _with_dashes(content: str, paragraphs: list[Span], marked: list[Quotation]) -> list[Quotation]:
    """Add the paragraphs that a dash opens, in a book where that is the convention."""
    dashed = [paragraph for paragraph in paragraphs if _OPENING_DASH.match(content, paragraph.start, paragraph.end)]
    closed = {quotation.start for quotation in marked if quotation.bounds == "closed"}
    quoted = sum(paragraph.start in closed for paragraph in paragraphs)
    if len(dashed) < max(DASHES_A_MARK * quoted, DASH_SHARE * len(paragraphs)):
        return marked
    spoken = [Quotation(paragraph.start, paragraph.end, "dash") for paragraph in dashed]
    others = [quotation for quotation in marked if index_at(quotation.start, spoken) is None]
    return sorted(spoken + others, key=lambda quotation: quotation.start)
