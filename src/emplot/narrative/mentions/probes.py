"""Linear probes on the encoder's word vectors, and the nouns that they show to be people in one book."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from emplot.language.encoder import WIDTH, Encoding, Vectors
from emplot.language.mention_candidate import opens_sentence
from emplot.language.parse import Parse, Token
from emplot.language.people import follows_saying, tells
from emplot.storage.features import dimension_names
from emplot.storage.weights import load_probe

PROBE_FEATURES = (*dimension_names("token state", WIDTH), "bias")

_CHUNK = 20_000  # Tokens that are unpacked at once.
_SURELY_A_PERSON = 2.0  # Mean log-odds. Below it, the nouns of our novels include groups and abstractions.
_FABLE = 600  # Tokens. In a text so short, whatever is "the Sun" more than once is a figure.


@dataclass(frozen=True, slots=True)
class Probes:
    """Log-odds for each token.

    Of a noun: that it is a `person`, and `female`. Of a verb: that its subject (`has_agent`) or its object
    (`has_patient`) is a person. Of a pronoun: that it is `personal`, and not a thing, a plural or empty. Of a mention,
    and of the word that governs it: that the one who is meant is there (`on_stage`, `stages`).
    """

    person: Vectors
    female: Vectors
    has_agent: Vectors
    has_patient: Vectors
    personal: Vectors
    on_stage: Vectors
    stages: Vectors


def apply_probes(encoding: Encoding) -> Probes:
    """Each probe is stored as a vector, with its bias at the end."""
    weights = np.stack([load_probe("cast/probes", field.name, PROBE_FEATURES) for field in fields(Probes)], axis=1)
    starts = range(0, len(encoding.packed_states) + 1, _CHUNK)
    odds = np.concatenate([encoding.states(slice(at, at + _CHUNK)) @ weights[:-1] for at in starts]) + weights[-1]
    return Probes(*odds.T)


def find_animate_nouns(parse: Parse, probes: Probes, spoken: Sequence[bool]) -> dict[str, str]:
    """This book's nouns for someone, beyond the word lists: a `role` by its meaning, and a `thing` that speaks."""
    subjects = parse.language.labels.subject
    uses: dict[str, Counter[str]] = defaultdict(Counter)
    odds: dict[str, float] = defaultdict(float)
    for token in parse.tokens:
        if token.pos in ("NOUN", "PROPN") and not token.has("Number=Plur") and token.text.isalpha():
            use = uses[token.lower]
            use["all"] += 1
            odds[token.lower] += float(probes.person[token.i])
            if (article := _article(parse, token)) is not None:
                use["articled"] += 1
                use["subject"] += token.dep in subjects
                use["speaks"] += not spoken[token.i] and (tells(parse, token) or follows_saying(parse, article))
                use["capital"] += token.text.istitle() and not opens_sentence(parse, token)
    # Where every noun has a capital, a capital says nothing.
    capitals_tell = sum(use["capital"] for use in uses.values()) < 0.9 * sum(use["articled"] for use in uses.values())
    found = {}
    for noun, use in uses.items():
        if use["articled"] * 2 <= use["all"] or noun in parse.language.words["non-character-nouns"]:
            continue
        person = odds[noun] / use["all"]
        capital = capitals_tell and use["capital"] > 1 and use["capital"] * 2 > use["all"]
        personified = capital and (use["speaks"] or len(parse.tokens) < _FABLE)
        # What is mostly carried and spoken of is a thing, however much it sounds like a trade.
        acts = use["speaks"] or use["subject"] * 3 >= use["articled"]
        if acts and person > (0 if use["speaks"] else _SURELY_A_PERSON):
            found[noun] = "role"
        elif use["speaks"] * 6 >= use["all"] > 1 or use["speaks"] > 3 or personified:
            found[noun] = "thing"
    return found


def _article(parse: Parse, noun: Token) -> int | None:
    """The noun's own article. That of "the Prince Prospero" is the prince's."""
    if parse.tokens[noun.i - 1].text in parse.language.words.titles:
        return None
    return next((child.i for child in parse.children(noun) if child.pos == "DET"), None)
