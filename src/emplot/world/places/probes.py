"""Linear probes on the encoder's vectors for a mention of a place, its preposition and its verb."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from emplot.language.encoder import WIDTH, Encoding, Vectors
from emplot.language.parse import Parse
from emplot.language.place_noun import PlaceKind
from emplot.narrative.story import Story
from emplot.storage.features import dimension_names
from emplot.storage.weights import load_probe
from emplot.world.places.cues import MentionFlags, verb_of
from emplot.world.places.mentions import PlaceMention, preposition_of

# Indoors, out of doors in a settlement, in the open country, or in a vehicle.
SURROUNDINGS: dict[PlaceKind, int] = {"room": 0, "passage": 0, "dwelling": 0, "building": 0, "grounds": 1, "way": 1}
SURROUNDINGS |= {"town": 1, "named": 1, "land": 2, "vehicle": 3}
_CUE_SCALE = 4  # So that the penalty on large weights holds back the cues less than the states.


@dataclass(frozen=True, slots=True)
class PlaceProbes:
    """Log-odds for each mention: that `someone` is there now, and that it names the `setting` of its scene.

    `scenery` has a row for each scene, with the log-odds of each of the `SURROUNDINGS`.
    """

    someone: Vectors
    setting: Vectors
    scenery: Vectors


def probe_places(story: Story, mentions: Sequence[PlaceMention], cues: MentionFlags, scenery: Vectors) -> PlaceProbes:
    """Apply the trained probes to the mentions and the scenes."""
    stored = {key: load_probe("places/probes", key, features) for key, features in probe_features(cues).items()}
    vectors = mention_vectors(story.parse, story.encoding, mentions)
    setting = log_odds(stored["setting"], setting_vectors(vectors, mentions, cues))
    return PlaceProbes(log_odds(stored["someone"], vectors), setting, log_odds(stored["scenery"], scenery))


def probe_features(cues: MentionFlags) -> dict[str, tuple[str, ...]]:
    """The names of each probe's features: those of `mention_vectors`, `setting_vectors` and `scenery_vectors`."""
    states = [name for word in ("head", "preposition", "verb") for name in dimension_names(f"{word} state", WIDTH)]
    flags = [f"{kind}: {cue}" for kind in ("name", "noun") for cue in ("any", *cues)]
    return {
        "someone": (*states, "bias"),
        "setting": (*states, *flags, "bias"),
        "scenery": (*dimension_names("mean noun state", WIDTH), "bias"),
    }


def log_odds(probe: Vectors, vectors: Vectors) -> Vectors:
    """A probe is stored as a vector, with its bias at the end."""
    odds: Vectors = vectors @ probe[:-1] + probe[-1]
    return odds


def setting_vectors(vectors: Vectors, mentions: Sequence[PlaceMention], cues: MentionFlags) -> Vectors:
    """The vectors with the cues, which are apart for names and nouns.

    A name's own state is left out, or the probe would learn which towns the training novels are set in.
    """
    named = np.array([[mention.proper] for mention in mentions])
    flags = np.stack([np.ones(len(mentions)), *cues.values()], axis=1) * _CUE_SCALE
    parts = (vectors[:, :WIDTH] * ~named, vectors[:, WIDTH:], flags * named, flags * ~named)
    return np.concatenate(parts, axis=1, dtype=np.float32)


def mention_vectors(parse: Parse, encoding: Encoding, mentions: Sequence[PlaceMention]) -> Vectors:
    """The states of the head, the preposition and the verb, side by side. What is missing is zero."""
    vectors = np.zeros((len(mentions), 3, WIDTH), np.float32)
    for row, mention in zip(vectors, mentions, strict=True):
        words = (parse.tokens[mention.head], preposition_of(parse, mention), verb_of(parse, mention))
        for part, token in zip(row, words, strict=True):
            if token:
                part[:] = encoding.states(slice(token.i, token.i + 1))[0]
    return vectors.reshape(len(mentions), 3 * WIDTH)


def scenery_vectors(story: Story) -> Vectors:
    """The mean state of the nouns in each scene's narration: its chairs and windows, or its trees and clouds."""
    nouns = np.array([token.pos == "NOUN" for token in story.parse.tokens]) & ~story.narration.spoken
    extents = [story.parse.covering(scene) for scene in story.scenes]
    states = (story.encoding.states(tokens)[nouns[tokens.start : tokens.stop]] for tokens in extents)
    return np.array([own.mean(axis=0) if len(own) else np.zeros(WIDTH) for own in states], np.float32)
