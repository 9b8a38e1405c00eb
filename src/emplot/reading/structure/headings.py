"""Recognises headings in single blocks. `chapters` decides, from all blocks together, which are true headings."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Literal

from emplot.reading.draft import LONGEST_TITLE, in_title_case, is_title
from emplot.reading.structure.numerals import NUMBER, parse_number
from emplot.reading.words import any_term

HeadingKind = Literal["part", "chapter", "section", "bare"]

SHORT_BLOCKS = 10_000  # Those of a long novel. Each is parsed once, though several steps ask for it.

_KINDS: tuple[HeadingKind, ...] = ("part", "chapter", "section")
_KEYWORD = "|".join(any_term(kind) for kind in _KINDS)
_ARTICLE = rf"(?:{any_term('article')}\s)?"
_KEYWORD_FIRST = re.compile(rf"(?P<keyword>{_KEYWORD})(?:\s|(?=\d)){_ARTICLE}(?P<number>{NUMBER})", re.IGNORECASE)
_NUMBER_FIRST = re.compile(rf"{_ARTICLE}(?P<number>{NUMBER})\.?\s(?P<keyword>{_KEYWORD})\b", re.IGNORECASE)
_BARE = re.compile(rf"(?P<number>{NUMBER})", re.IGNORECASE)
_SEPARATOR = re.compile(r" ?[.:)\n—–-][\s.:—–-]*")
_ORNAMENT = " \n*#=~_—–-§[]()"


@dataclass(frozen=True, slots=True)
class NumberedHeading:
    """A heading such as "Chapter 2. The Storm".

    `series` names what it is counted with: its keyword or kind of numeral.
    """

    kind: HeadingKind
    series: str
    number: int
    title: str


def parse_numbered_heading(text: str) -> NumberedHeading | None:
    """The kind, number and title of a text that reads like a numbered heading, or None."""
    return _parse_short_text(text) if len(text) <= LONGEST_TITLE else None


@lru_cache(maxsize=SHORT_BLOCKS)
def _parse_short_text(text: str) -> NumberedHeading | None:
    text = text.strip(_ORNAMENT)
    if not (match := _KEYWORD_FIRST.match(text) or _NUMBER_FIRST.match(text) or _BARE.match(text)):
        return None
    rest, keyword, number = text[match.end() :], match.groupdict().get("keyword"), match["number"]
    separator = _SEPARATOR.match(rest)
    title = rest[separator.end() if separator else 0 :].strip()
    titled = is_title(title) or (in_title_case(title) and len(title.split()) > 1)
    if keyword:
        kind = next(kind for kind in _KINDS if re.fullmatch(any_term(kind), keyword, re.IGNORECASE))
        # "The first book I read was dull." is no heading, but "Chapter 2. In which nothing happens." is.
        fits = not rest or (keyword[0].isupper() and (titled or bool(separator) or title.isdigit()))
        return NumberedHeading(kind, keyword.lower(), parse_number(number), title) if fits else None
    series = "arabic" if number[0].isdigit() else "roman" if set(number.upper()) <= set("IVXLC") else "words"
    # "I" and "One" also begin sentences, so only a clear separator or capitals make a title of what follows.
    is_separated = separator or (series != "words" and title.isupper() and rest[0] == " ") if title else True
    initials = re.match(r"\.[A-Z]\.", rest)  # "V.R."
    if number[0].islower() or initials or not is_separated or (title and not (titled or "\n" in rest[:2])):
        return None
    return NumberedHeading("bare", series, parse_number(number), title)


def is_term(kind: str, text: str) -> bool:
    """Whether the text is only a term of that kind in `terms.txt`, as "CONTENTS." is for `contents`."""
    return len(text) <= LONGEST_TITLE and bool(
        _term_pattern(kind).fullmatch(" ".join(text.strip(_ORNAMENT + ".:").split()))
    )


def is_unnumbered_heading(text: str) -> bool:
    """Whether it is the heading of a prologue, an epilogue or the like, with or without a title."""
    first, *title = re.split(r"[.:\n—–]", text[:LONGEST_TITLE], maxsplit=1)
    return text[0].isupper() and is_term("unnumbered", first) and (not "".join(title) or is_title(text))


@cache
def _term_pattern(kind: str) -> re.Pattern[str]:
    return re.compile(any_term(kind), re.IGNORECASE)
