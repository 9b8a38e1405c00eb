"""Linear probes on the encoder's token vectors, and the animacy of a book's nouns."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from emplot.language.encoder import WIDTH, Encoding, Vectors
from emplot.language.mention_candidate import opens_sentence
from emplot.language.parse import Parse, Token
from emplot.language.people import follows_speech_verb, is_speaker
from emplot.storage.features import dimension_names
from emplot.storage.weights import load_probe

PROBE_FEATURES = (*dimension_names("token state", WIDTH), "bias")

_CHUNK = 1024  # Tokens that are unpacked at once, so that they stay in the processor's cache.
_PERSON_LOG_ODDS = 2.0  # Mean log-odds. Below it, the nouns of our novels include groups and abstractions.
_FABLE = 600  # Tokens. In a text so short, whatever is "the Sun" more than once is a character.


@dataclass(frozen=True, slots=True)
class Probes:
    """The log-odds that each probe gives each token.

    Attributes:
        person: That a noun is a person.
        female: That a noun is a woman.
        has_agent: That a verb's subject is a person.
        has_patient: That a verb's object is a person.
        personal: That a pronoun is one person, and not a thing, a plural or pleonastic.
        on_stage: That the person whom a mention refers to is present in the scene.
        stages: The same, judged by the word that governs the mention.
    """

    person: Vectors
    female: Vectors
    has_agent: Vectors
    has_patient: Vectors
    personal: Vectors
    on_stage: Vectors
    stages: Vectors


def apply_probes(encoding: Encoding) -> Probes:
    """Score every token with every probe. A probe is stored as a vector with its bias at the end."""
    weights = np.stack([load_probe("cast/probes", field.name, PROBE_FEATURES) for field in fields(Probes)], axis=1)
    starts = range(0, len(encoding.packed_states) + 1, _CHUNK)
    log_odds = np.concatenate([encoding.states(slice(at, at + _CHUNK)) @ weights[:-1] for at in starts]) + weights[-1]
    return Probes(*log_odds.T)


def find_animate_nouns(parse: Parse, probes: Probes, spoken: Sequence[bool]) -> dict[str, str]:
    """The nouns that stand for a character in this book, beyond those in the word lists.

    Each is a `role` if it means a person, or a `thing` if it speaks or is personified. `spoken` says which tokens are
    direct speech.
    """
    subjects = parse.language.labels.subject
    uses: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    log_odds: dict[str, float] = defaultdict(float)
    for token in parse.tokens:
        if token.pos in ("NOUN", "PROPN") and not token.has("Number=Plur") and token.text.isalpha():
            use = uses[noun := token.lower]
            use["all"] += 1
            log_odds[noun] += probes.person.item(token.i)
            if (article := _article(parse, token)) is not None:
                use["articled"] += 1
                use["subject"] += token.dep in subjects
                use["speaks"] += not spoken[token.i] and (
                    is_speaker(parse, token) or follows_speech_verb(parse, article)
                )
                use["capital"] += token.text.istitle() and not opens_sentence(parse, token)
    # Where every noun has a capital, a capital says nothing.
    capitals_matter = sum(use["capital"] for use in uses.values()) < 0.9 * sum(use["articled"] for use in uses.values())
    found = {}
    for noun, use in uses.items():
        if use["articled"] * 2 <= use["all"] or noun in parse.language.words["non-character-nouns"]:
            continue
        person = log_odds[noun] / use["all"]
        capital = capitals_matter and use["capital"] > 1 and use["capital"] * 2 > use["all"]
        personified = capital and (use["speaks"] or len(parse.tokens) < _FABLE)
        # What is mostly carried and spoken of is a thing, however much it sounds like a trade.
        acts = use["speaks"] or use["subject"] * 3 >= use["articled"]
        if acts and person > (0 if use["speaks"] else _PERSON_LOG_ODDS):
            found[noun] = "role"
        elif use["speaks"] * 6 >= use["all"] > 1 or use["speaks"] > 3 or personified:
            found[noun] = "thing"
    return found


def _article(parse: Parse, noun: Token) -> int | None:
    """The noun's own article. That of "the Prince Prospero" is the prince's."""
    if parse.tokens[noun.i - 1].text in parse.language.words.titles:
        return None
    return next((child.i for child in parse.children(noun) if child.pos == "DET"), None)
