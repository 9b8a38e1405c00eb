"""The tone of a passage: how warm it is, and what kind of tie it sounds like. Both are linear in its features."""

from collections.abc import Mapping, Sequence
from math import exp, sqrt
from typing import get_args

import numpy as np
from scipy.special import softmax

from emplot.language.encoder import WIDTH, Vectors
from emplot.language.parse import Parse
from emplot.narrative.story import Story
from emplot.storage.features import check_features
from emplot.storage.weights import arrays
from emplot.world.relations.lexicon import function_words, lexicon
from emplot.world.relations.passages import Channel, PairPassage, passage_vectors

CLASSES = ("loving", "kind", "pleasant", "uneasy", "cold", "hostile")
NEGATION_REACH = 3  # Tokens before a word of feeling, as in "did not really love".
NEARNESS = 40  # Characters, about a clause, over which a word's bearing on a mention falls to 1/e.
UNDERSTOOD = 0.6  # The bearing of every word on someone who speaks, thinks or listens, and so needs no mention.
ENCODER_SCALE = 0.6  # Against the counts of words, under one penalty. At 1, it only added noise to narration.

_COUNTS = ("{}", "{} per word", "{} in speech", "{} near the two", "{} near a third", "{} denied")
_CHANNELS: tuple[Channel, ...] = get_args(Channel)
FEATURES = (
    *(count.format(label) for count in _COUNTS for label in CLASSES),
    *_CHANNELS,
    *(f"encoder {number}" for number in range(WIDTH)),
)
# What the passage's source is to its target.
TONE_ROLES = ("parent", "child", "sibling", "spouse", "kin", "lover", "friend", "enemy", "employer", "employee")

Feeling = tuple[int, bool]  # The index of a word's class, and whether it is denied.


def tone_features(story: Story, passages: Sequence[PairPassage]) -> Vectors:
    """A row of `FEATURES` for each passage. Counts go by their square root, or a tirade would outweigh all else."""
    feelings = _words_of_feeling(story.parse)
    counts = np.zeros((len(passages), len(_COUNTS), len(CLASSES)), np.float32)
    for passage, own in zip(passages, counts, strict=True):
        _count(passage, feelings, story.parse, own)
    channels = np.array([x.channel for x in passages], str)[:, None] == np.array(_CHANNELS)
    words = np.sqrt(counts).reshape(len(passages), len(_COUNTS) * len(CLASSES))
    return np.hstack([words, channels, ENCODER_SCALE * passage_vectors(story, passages)], dtype=np.float32)


def predict_warmth(features: Vectors) -> Vectors:
    """For each row, the probability that it is warm less the probability that it is cold."""
    cold, _, warm = softmax(_linear("relations/warmth", features), axis=1).T
    return np.asarray(warm - cold)


def predict_role_scores(features: Vectors) -> Vectors:
    """For each row, a score for each of `TONE_ROLES`. Only the mean over many passages says much."""
    return _linear("relations/sounds", features)


def _linear(name: str, features: Vectors) -> Vectors:
    stored = arrays(name)
    check_features(FEATURES, stored["features"].tolist())
    return np.asarray(features @ stored["weights"] + stored["bias"], np.float32)


def _words_of_feeling(parse: Parse) -> dict[int, Feeling]:
    listed, negations = lexicon(parse.language, "warmth"), function_words(parse.language, "negation")
    found = {}
    for token in parse.tokens:
        if (label := listed.of(token)) and token.pos != "PROPN":
            near = [*parse.tokens[max(token.i - NEGATION_REACH, 0) : token.i], *parse.children(token)]
            found[token.i] = CLASSES.index(label), any(x.lower in negations for x in near)
    return found


def _count(passage: PairPassage, feelings: Mapping[int, Feeling], parse: Parse, counts: Vectors) -> None:
    """Add the passage's words of feeling to `counts`, whose rows are those of `_COUNTS`."""
    spoken = passage.channel in ("said_to", "said_of")
    source_floor = UNDERSTOOD * (spoken or passage.channel in ("thought", "together"))
    target_floor = {"manner": 1, "together": UNDERSTOOD, "said_to": UNDERSTOOD**2}.get(passage.channel, 0)
    for i in filter(feelings.__contains__, passage.tokens):
        label, denied = feelings[i]
        if denied:
            counts[-1, label] += 1
            continue
        bearing = {passage.source: source_floor, passage.target: target_floor, None: 0.0}
        for mention in passage.mentions:
            who = mention.character if mention.character in bearing else None
            bearing[who] = max(bearing[who], exp(-abs(mention.start - parse.tokens[i].start) / NEARNESS))
        both = sqrt(bearing[passage.source] * bearing[passage.target])
        counts[:-1, label] += (1, 9 / len(passage.tokens), spoken, both, bearing[None])
