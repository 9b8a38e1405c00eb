"""The quotation marks of a text, and how likely each is to open, to close, or to be an apostrophe.

A mark is read by the spacing around it and not by its shape, since » opens in one book and closes in the next, and “
opens in English and closes in German. Its shape decides only where the spacing does not, as this book uses it.
"""

import re
from collections import Counter
from dataclasses import dataclass
from math import inf
from typing import Literal

from emplot.language.parse import Parse
from emplot.model.text import Span

Family = Literal["double", "single"]

DOUBLE_MARKS = '"“”„‟«»'
SINGLE_MARKS = "'‘’‚‛‹›`´"

# Costs, on the scale of those in `quotations`. Their order matters, and their exact values hardly do.
AGAINST_SPACING = 4.0  # Reading a mark the other way than its spacing says, as for `said,” Come in.”`
AGAINST_SHAPE = 1.5
IGNORED = 5.0  # A mark that is taken for a misprint.
DOUBTFUL = 0.5  # An apostrophe that is taken for a mark.
PLURAL_POSSESSIVE = 2.0  # The same in "the millers' dog", which costs more than a speech that goes on after a break.
UNLISTED_ELISION = 1.5  # An apostrophe before a word in lower case that is not known to lose its first letters,
UNLISTED_NAME = 3.5  # and before one with a capital: 'Change, 'Arry.

_MARK = re.compile(f"[{DOUBLE_MARKS}{SINGLE_MARKS}]")
_WORD = re.compile(r"\w+")
_SHORT_YEAR = re.compile(r"\d\ds?")
_INCHES = '"”'
_MEASURE = re.compile(r"[\d½¼¾]\Z")
_POSSESSIVE = re.compile(r"s.\s+\w")
_DASHES = "-—–―"


@dataclass(frozen=True, slots=True)
class Mark:
    """A possible quotation mark, with the cost of each way to read it."""

    offset: int
    family: Family
    opening: float
    closing: float
    ignoring: float


def marks_by_paragraph(parse: Parse, paragraphs: list[Span]) -> list[list[Mark]]:
    """The possible quotation marks of each of the stretches of text."""
    content = parse.content
    leanings = [
        [
            (match.start(), _leaning(content, match.start(), paragraph))
            for match in _MARK.finditer(content, paragraph.start, paragraph.end)
            if not _inside_word(content, match.start())
        ]
        for paragraph in paragraphs
    ]
    votes = Counter((content[offset], leaning) for found in leanings for offset, leaning in found)
    elisions = parse.language.words["elisions"]
    return [[_mark(content, offset, leaning, votes, elisions) for offset, leaning in found] for found in leanings]


def usual_family(marks: list[list[Mark]]) -> Family:
    """The marks that this book puts around speech, going by those that surely close."""
    closers = Counter(mark.family for found in marks for mark in found if mark.closing == 0)
    return "single" if closers["single"] > closers["double"] else "double"


def _inside_word(content: str, offset: int) -> bool:
    before, after = content[offset - 1 : offset].replace("_", "a"), content[offset + 1 : offset + 2]
    return content[offset] in SINGLE_MARKS and before.isalnum() and after.isalnum()


def _leaning(content: str, offset: int, paragraph: Span) -> int:
    """1 if the spacing says that the mark opens, -1 if it closes, and 0 if it could do either."""
    skipped = DOUBLE_MARKS + SINGLE_MARKS + "_"
    before = content[max(paragraph.start, offset - 4) : offset].rstrip(skipped)[-1:]
    after = content[offset + 1 : min(paragraph.end, offset + 5)].lstrip(skipped)[:1]
    if not before or not after:
        return 1 if after else -1
    left = 0 if before.isspace() or before in "([" else 1 if before in _DASHES + ":" else 2
    right = 0 if after.isspace() or after in ",;:!?)]" else 1 if after in _DASHES + ".…" else 2
    return (right > left) - (right < left)


def _mark(content: str, offset: int, leaning: int, votes: Counter[tuple[str, int]], elisions: frozenset[str]) -> Mark:
    """The mark at the offset with its costs. `votes` counts how often each shape leans each way in this book."""
    shape = content[offset]
    opens, closes = votes[shape, 1], votes[shape, -1]
    habit = 1 if opens > 4 * closes else -1 if closes > 4 * opens else 0
    if shape in _INCHES and _MEASURE.search(content, max(offset - 8, 0), offset):
        return Mark(offset, "double", inf, DOUBTFUL, 0.0)  # Inches, unless a speech is open.
    if shape in DOUBLE_MARKS:
        against = AGAINST_SPACING if leaning else AGAINST_SHAPE
        way = leaning or habit
        return Mark(offset, "double", against * (way < 0), against * (way > 0), IGNORED)
    if leaning > 0:
        word = _WORD.match(content, offset + 1)
        if word and (word.group().lower() in elisions or _SHORT_YEAR.fullmatch(word.group())):
            return Mark(offset, "single", DOUBTFUL, inf, 0.0)
        elision = IGNORED if not word else UNLISTED_ELISION if word.group().islower() else UNLISTED_NAME
        return Mark(offset, "single", 0.0, inf, elision)
    if leaning < 0 and content[offset - 1 : offset].isalnum():
        owns = _POSSESSIVE.match(content, offset - 1)
        return Mark(offset, "single", inf, PLURAL_POSSESSIVE if owns else DOUBTFUL, 0.0)
    if leaning < 0:
        return Mark(offset, "single", inf, 0.0, IGNORED)
    return Mark(offset, "single", AGAINST_SHAPE * (habit < 0), AGAINST_SHAPE * (habit > 0), UNLISTED_ELISION)
