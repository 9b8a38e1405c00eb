"""The tone of a passage: how warm it is, and what kind of tie it sounds like. Both are linear in its features."""

from collections.abc import Sequence
from typing import get_args

import numpy as np

from emplot.language.encoder import WIDTH, Vectors
from emplot.narrative.story import Story
from emplot.storage.weights import arrays, check_features
from emplot.world.relations.lexicon import lexicon, syntax
from emplot.world.relations.passages import Channel, Passage, passage_vectors

CLASSES = ("loving", "kind", "cold", "hostile")
NEGATION_REACH = 3  # Tokens before a word of feeling, as in "did not really love".

# A word says more of two people where the passage is short, and where it is said to the other's face.
_COUNTS = ("{}", "{} per word", "{} denied", "{} said to", "{} with both named")
FEATURES = (
    *(count.format(label) for count in _COUNTS for label in CLASSES),
    *get_args(Channel),
    *(f"encoder {number}" for number in range(WIDTH)),
)
# What the passage's source is to its target.
SOUNDS = ("parent", "child", "sibling", "spouse", "kin", "lover", "friend", "enemy", "employer", "employee")


def tone_features(story: Story, passages: Sequence[Passage]) -> Vectors:
    """A row of `FEATURES` for each passage."""
    totals = np.vstack([np.zeros((1, 2 * len(CLASSES))), np.cumsum(_words_of_feeling(story), axis=0)])
    first, stop = (np.array([getattr(x.tokens, edge) for x in passages], int) for edge in ("start", "stop"))
    affirmed, denied = np.hsplit(np.sqrt(totals[stop] - totals[first]), 2)
    channels = np.array([x.channel for x in passages], str)[:, None] == np.array(get_args(Channel))
    said_to = np.array([x.channel in ("said_to", "manner") for x in passages], bool)[:, None]
    both = np.array([x.people > 1 for x in passages], bool)[:, None]
    counts = [affirmed, affirmed * 3 / np.sqrt(stop - first)[:, None], denied, affirmed * said_to, affirmed * both]
    return np.hstack([*counts, channels, passage_vectors(story, passages)], dtype=np.float32)


def warmth_of(features: Vectors) -> Vectors:
    """For each row, from -1 to 1."""
    return np.asarray(np.clip(_linear("relations/warmth", features)[:, 0], -1, 1))


def sounds_of(features: Vectors) -> Vectors:
    """For each row, a score for each of `SOUNDS`. Only the mean over many passages says much."""
    return _linear("relations/sounds", features)


def _linear(name: str, features: Vectors) -> Vectors:
    stored = arrays(name)
    check_features(FEATURES, stored["features"].tolist())
    return np.asarray(features @ stored["weights"] + stored["bias"], np.float32)


def _words_of_feeling(story: Story) -> Vectors:
    """Tokens by classes, and again by classes for the words that are denied."""
    tokens, language = story.parse.tokens, story.parse.language
    listed, negations = lexicon(language, "warmth"), syntax(language, "negation")
    found = np.zeros((len(tokens), 2 * len(CLASSES)), np.float32)
    for token in tokens:
        if (label := listed.of(token)) and token.pos != "PROPN":
            near = [*tokens[max(token.i - NEGATION_REACH, 0) : token.i], *story.parse.children(token)]
            found[token.i, CLASSES.index(label) + len(CLASSES) * any(x.lower in negations for x in near)] = 1
    return found
