"""The words that place a passage in time, by the classes of `world/chronology.txt`."""

import re
from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from emplot.language import Language
from emplot.language.parse import Parse
from emplot.model.text import Span
from emplot.narrative.tellings.cues import cues_in

CUES = ("ago", "recent", "remote", "youth", "then", "now", "memory", "first-person", "second-person")

_ANNOUNCEMENT = 600  # Characters, or about a paragraph.


def cue_masks(parse: Parse, names: Iterable[str] = CUES) -> dict[str, NDArray[np.bool_]]:
    """For each of the classes, the tokens that are one of its words or begin one of its pairs."""
    masks = {name: np.zeros(len(parse.tokens), np.bool_) for name in names}
    for i, name in _cues_in(parse, range(len(parse.tokens))):
        if name in masks:
            masks[name][i] = True
    return masks


def has_cue(parse: Parse, span: Span, name: str) -> bool:
    """Whether the span has a cue of the class `name`."""
    return any(found == name for _, found in _cues_in(parse, parse.covering(span)))


def is_cued(language: Language, title: str, name: str) -> bool:
    """Whether the title has a word of the class `name`."""
    return any(
        name in language.words.groups_by_word("world/chronology").get(word, ())
        for word in re.findall(r"\w+", title.lower())
    )


def announces_tale(parse: Parse, start: int) -> bool:
    """Whether a sentence around that offset says that a story is told, or that a manuscript is read."""
    around = parse.covering(Span(max(start - _ANNOUNCEMENT, 0), start + _ANNOUNCEMENT // 2))
    found = (cues_in(parse, parse.sentences[x]) for x in {parse.tokens[i].sentence for i in around})
    return any(kinds & {"tale", "manuscript", "following"} and kinds & {"narrating", "reading"} for kinds in found)


def _cues_in(parse: Parse, tokens: range) -> Iterator[tuple[int, str]]:
    classes = parse.language.words.groups_by_word("world/chronology")
    words = [parse.tokens[i].lower for i in tokens]
    first_words = {entry.partition(" ")[0] for entry in classes}
    for i, word, following in zip(tokens, words, [*words[1:], ""], strict=False):
        if word in first_words:
            for name in (*classes.get(word, ()), *classes.get(f"{word} {following}", ())):
                yield i, name
