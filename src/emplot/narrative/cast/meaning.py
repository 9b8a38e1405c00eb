"""What the encoder knows about single words: which stand for a person, and which for a woman."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from emplot.language.encoder import Encoding, Vectors
from emplot.language.parse import Parse
from emplot.language.people import PEOPLE, tells
from emplot.language.words import word_list

_CHUNK = 20_000  # Tokens that are unpacked at once.
_SURELY_A_PERSON = 2.0  # Mean log-odds. Below it, the nouns of our novels include groups and abstractions.


@dataclass(frozen=True, slots=True)
class Meaning:
    """Log-odds for each token."""

    person: Vectors
    female: Vectors


def meaning_of(encoding: Encoding, probes: Vectors) -> Meaning:
    """`probes` has a column for each question, with the bias in its last row."""
    starts = range(0, len(encoding.packed_states) + 1, _CHUNK)
    odds = np.concatenate([encoding.states(slice(at, at + _CHUNK)) @ probes[:-1] for at in starts]) + probes[-1]
    return Meaning(odds[:, 0], odds[:, 1])


def figure_nouns(parse: Parse, meaning: Meaning) -> dict[str, str]:
    """This book's nouns for someone, beyond the word lists: a `role` by its meaning, and a `thing` that speaks."""
    subjects = PEOPLE[parse.language].RELATIONS.subjects
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    odds: dict[str, float] = defaultdict(float)
    for token in parse.tokens:
        if token.pos in ("NOUN", "PROPN") and not token.has("Number=Plur") and token.text.isalpha():
            use = uses[token.lower]
            use["all"] += 1
            odds[token.lower] += float(meaning.person[token.i])
            if any(child.pos == "DET" for child in parse.children(token)):
                use["articled"] += 1
                use["subject"] += token.dep in subjects
                use["speaks"] += tells(parse, token)
    found = {}
    for noun, use in uses.items():
        if use["articled"] * 2 <= use["all"] or noun in word_list(parse.language, "not-figures"):
            continue
        person = odds[noun] / use["all"]
        if use["subject"] and person > (0 if use["speaks"] else _SURELY_A_PERSON):
            found[noun] = "role"
        elif use["speaks"] * 6 >= use["all"] > 1 or use["speaks"] > 3:
            found[noun] = "thing"
    return found
