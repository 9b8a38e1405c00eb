"""Joins a decorated initial to the rest of its word, where it is a picture or a block of its own."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import PurePosixPath
from string import ascii_lowercase

from emplot.reading.draft import PAGE_MARK, Block
from emplot.reading.words import any_term, terms
from emplot.storage.word_lists import extra_letters

UNKNOWN_INITIAL = "?"

_MARKS = "\"'“‘„‚»«›‹"
_LETTER = re.compile(rf"[{_MARKS}]{{0,2}}[^\W\d_]")
_KIND = rf"(?:{any_term('initial')}[\s:_-]*+)"
_DESCRIBED = re.compile(rf"{_KIND}++[{_MARKS}]?([^\W\d_])[{_MARKS}]?\.?|([^\W\d_])[\s_-]{_KIND}++", re.IGNORECASE)
_FILE_NAME = re.compile(rf"(?:.*[_-]|.*{_KIND})?([a-z])\d{{0,2}}", re.IGNORECASE)
_OPENING = re.compile(rf"((?:{PAGE_MARK.pattern}|\s)*+)([{_MARKS}’]*+)([^\W\d_]*+)")
_WORD = re.compile(r"[^\W\d_]+")


def initial_of_picture(description: str, file: str = "") -> str:
    """The letter that a picture shows, from its description: "M", "“M" or "Drop cap M".

    Otherwise the result is `UNKNOWN_INITIAL`, followed by a letter if the file's name suggests one.
    """
    description = description.strip()[:100]
    if _LETTER.fullmatch(description) and description.isupper():
        return description
    if described := _DESCRIBED.fullmatch(description):
        return (described[1] or described[2]).upper()
    named = _FILE_NAME.fullmatch(PurePosixPath(file[-60:]).stem)
    return UNKNOWN_INITIAL + (named[1].upper() if named else "")


def join_initials(blocks: Sequence[Block]) -> list[Block]:
    """Writes each block's `initial`, or a single capital in the block before it, at the start of its text."""

    @cache
    def vocabulary() -> Counter[str]:
        return Counter(word for block in blocks for word in _WORD.findall(block.text.lower()))

    joined: list[Block] = []
    for block in blocks:
        alone = joined[-1].text if joined and not joined[-1].level else ""
        if _LETTER.fullmatch(alone) and alone.isupper() and block.text[:1].islower():
            above = joined.pop()
            block = replace(block, initial=alone, label=above.label, space_above=above.space_above, start=above.start)
        joined.append(
            replace(block, text=_prepend_initial(block, vocabulary()), initial="") if block.initial else block
        )
    return joined


def _prepend_initial(block: Block, vocabulary: Counter[str]) -> str:
    """The block's text with its initial, which is either a word of its own ("I") or part of the first word."""
    opening = _OPENING.match(block.text)
    assert opening
    pages, marks, rest = opening[1].strip(), opening[3], opening[4]
    initial, text = block.initial.strip(), block.text[opening.start(4) :]
    if initial.startswith(UNKNOWN_INITIAL):
        initial = _guess_initial(initial[1:], rest, vocabulary) if not block.level else ""
    if not initial:
        return block.text
    letter = initial[-1]
    elsewhere, whole = vocabulary[rest.lower()] - 1, vocabulary[(letter + rest).lower()]
    # Project Gutenberg writes the word out, and hides its first letter behind the picture.
    if rest.startswith(letter) and not whole:
        return block.text
    if marks in ("'", "’") and letter.lower() in terms("letter"):
        return pages + initial + marks + text  # "I'll"
    is_word = elsewhere > 0 or rest.lower() in terms("second")
    own_word = letter.lower() in terms("letter") and not whole and (is_word or block.initial.endswith(" "))
    return pages + (initial[:-1] or marks) + letter + " " * own_word + text


def _guess_initial(named: str, rest: str, vocabulary: Counter[str]) -> str:
    """The letter in the file's name, or else the only letter that completes `rest` to a word of the book."""
    if not rest.islower():
        return ""
    fitting = {letter.upper() for letter in ascii_lowercase + extra_letters().lower() if letter + rest in vocabulary}
    is_fragment = vocabulary[rest] < 2
    if named and (named in fitting or is_fragment or named.lower() in terms("letter")):
        return named
    return fitting.pop() if len(fitting) == 1 and is_fragment else ""
