"""The words that place a passage in time, by the classes of `world/chronology.txt`."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache

import numpy as np
from numpy.typing import NDArray

from emplot.language.parse import Parse
from emplot.language.words import word_rows
from emplot.model.text import Language, Span

CUES = ("ago", "recent", "remote", "youth", "then", "now", "memory", "first-person", "second-person")


def cue_masks(parse: Parse) -> dict[str, NDArray[np.bool_]]:
    """For each of `CUES`, the tokens that are one of its words or begin one of its pairs."""
    masks = {name: np.zeros(len(parse.tokens), np.bool_) for name in CUES}
    for i, name in _cues_in(parse, range(len(parse.tokens))):
        if name in masks:
            masks[name][i] = True
    return masks


def has_cue(parse: Parse, span: Span, name: str) -> bool:
    return any(found == name for _, found in _cues_in(parse, parse.covering(span)))


def _cues_in(parse: Parse, tokens: range) -> Iterator[tuple[int, str]]:
    classes = _classes(parse.language)
    words = [parse.tokens[i].lower for i in tokens]
    for i, word, following in zip(tokens, words, [*words[1:], ""], strict=False):
        for name in (*classes.get(word, ()), *classes.get(f"{word} {following}", ())):
            yield i, name


@cache
def _classes(language: Language) -> dict[str, list[str]]:
    classes = defaultdict(list)
    for name, *words in word_rows(language, "world/chronology"):
        for word in words:
            classes[word].append(name)
    return dict(classes)
