"""The named town or house at which each stretch of the story stays.

One mention says little: in the training novels four of five names of places are not those of their scene. A place at
which the story stays is named again and again, so the stays are the states of a hidden Markov model. Since a place
that is much talked about looks the same to it, a stay is stated only as far as the narration bears it out.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from emplot.language.encoder import Vectors
from emplot.narrative.ranker import Mask
from emplot.narrative.story import Story
from emplot.world.places.cues import MentionFlags, goes_there
from emplot.world.places.mentions import PlaceMention, scenes_of
from emplot.world.places.neighbours import Neighbours

# These come from a random search on the training and dev novels, in which a wrong scene cost more than a right one won.
_UNSHOWN = 0.3  # What a mention in speech or in the past perfect counts, where a plain one in the narration counts 1.
_STAYING = 0.2  # Added where someone is said to be there or to arrive.
_OPENING = 4.0  # Added in the first sentences of a chapter.
_AWAY = -0.7  # What it counts that someone comes from there, or is to go there.
_GAIN = 2.0  # From the logarithm of that count to log-odds, in which the rest are.
_SILENCE = 0.11  # What a scene of a thousand tokens costs a stay.
_ENTER = 2.75  # Times the logarithm of the number of scenes, as is the next: a short story moves on sooner.
_LEAVE = 0.4
_ARRIVAL = 1.8  # How much less it costs to enter where the narration tells of going there.
_ESTABLISHED = 1.6  # And for each unit of the logarithm of how often the book says that someone is there.
_SURE = 0.6  # The probability from which on a stay is stated.


def find_localities(
    story: Story, mentions: Sequence[PlaceMention], cues: MentionFlags, neighbours: Neighbours
) -> list[str | None]:
    """Each scene's locality, as a key. A country is none, because it does not say where a scene is."""
    keys = sorted({x.key for x in mentions if x.proper and x.kind in ("named", "town", "dwelling")})
    keys = [key for key in keys if key.lower() not in story.parse.language.words.group("world/place-words", "country")]
    if not keys:
        return [None] * len(story.scenes)
    counts_for, scenes = _counts_for(mentions, keys), np.array(scenes_of(story, mentions))
    columns = np.array([counts_for.get(mention.key, -1) for mention in mentions])
    counted = columns >= 0

    def table(values: ArrayLike) -> Vectors:
        cells = np.zeros((len(story.scenes), len(keys)), np.float32)
        np.add.at(cells, (scenes[counted], columns[counted]), np.asarray(values, np.float32)[counted])
        return cells

    staying = cues["staying"]
    away = cues["preposition from"] | (cues["preposition to"] & ~cues["verb arrive"])
    signs = table(
        np.where(
            away,
            _AWAY,
            np.where(cues["shown"], 1, _UNSHOWN) + _STAYING * staying + _OPENING * (cues["opens chapter"] & ~away),
        )
    )
    lengths = np.array([[len(story.parse.covering(scene))] for scene in story.scenes])
    # The logarithm, because a place that one scene keeps naming is talked about, as likely as not.
    gains = np.sign(signs) * np.log1p(np.abs(signs)) * _GAIN - _SILENCE * np.sqrt(lengths / 1000)
    arrivals = table(staying | (cues["shown"] & cues["verb go"] & cues["happens"])) > 0
    inertia = np.log(len(story.scenes) + 1)
    entries = np.exp(_ARRIVAL * arrivals + _ESTABLISHED * np.log1p(table(staying).sum(axis=0)) - _ENTER * inertia)
    beliefs = np.zeros_like(signs)
    for telling in np.unique(neighbours.telling):
        own = neighbours.telling == telling
        beliefs[own] = _posteriors(gains[own], entries[own], _LEAVE * inertia)
    # A scene that shows someone at another locality, and has no word for this one, may be an outing.
    beliefs[table(staying & cues["main clause"]).any(axis=1, keepdims=True) & (signs <= 0)] = 0
    # "The county built a bridge at Stoke" puts no one there.
    impersonal = staying & cues["happens"] & ~(cues["character acts"] | cues["verb be"] | cues["verb arrive"])
    named = table(cues["here"] | goes_there(cues) | (cues["shown"] & ~away & ~impersonal)) > 0
    stays = beliefs >= _SURE
    for telling in np.unique(neighbours.telling):
        own = neighbours.telling == telling
        stays[own] = _borne_out(stays[own], named[own])
    return [keys[row.argmax()] if row.any() else None for row in stays]


def _borne_out(stays: Mask, named: Mask) -> Mask:
    """Scenes by localities. A stay begins no sooner than the narration has `named` the place.

    One that a single scene names holds for that scene alone.
    """
    reached, current = np.zeros_like(stays), np.zeros(stays.shape[1], np.bool_)
    for scene, (staying, naming) in enumerate(zip(stays, named, strict=True)):
        reached[scene] = current = naming | (current & (staying | ~staying.any()))
    return np.asarray(stays & (named | (reached & (named.sum(axis=0) > 1))))


def _counts_for(mentions: Sequence[PlaceMention], keys: Sequence[str]) -> dict[str, int]:
    """The locality that each name speaks for: its own, or the one that it is named after, as Oakley Mill is."""
    numbers = {key: number for number, key in enumerate(keys)}
    bare = {x.word.title(): numbers[x.key] for x in mentions if x.proper and not x.genus and x.key in numbers}
    found: dict[str, int] = {}
    for mention in mentions:
        if mention.proper and mention.key not in found:
            rest = " ".join(word for word in mention.key.split() if word.lower() != mention.genus)
            number = bare.get(rest) if mention.kind != "way" else None
            number = numbers.get(mention.key) if number is None else number
            if number is not None:
                found[mention.key] = number
    return found


def _posteriors(gains: Vectors, entries: Vectors, leave: float) -> Vectors:
    """Scenes by localities, by the forward-backward algorithm. `entries` has the odds of a stay's beginning.

    A first state, which is not returned, stands for no known place. It gains nothing, and is entered freely.
    """
    likelihoods = np.exp(np.pad(gains, ((0, 0), (1, 0))), dtype=np.float64)
    entries = np.pad(entries, ((0, 0), (1, 0)), constant_values=1)
    leaves = np.where(np.arange(likelihoods.shape[1]) > 0, np.exp(-leave), 1)
    stays = np.arange(likelihoods.shape[1]) > 0
    forward, backward = np.empty_like(likelihoods), np.ones_like(likelihoods)
    belief = (~stays).astype(np.float64)
    for scene in range(len(gains)):
        belief = (belief * stays + belief @ leaves * entries[scene]) * likelihoods[scene]
        forward[scene] = belief = belief / belief.sum()
    for scene in range(len(gains) - 1, 0, -1):
        ahead = backward[scene] * likelihoods[scene]
        behind = ahead * stays + ahead @ entries[scene] * leaves
        backward[scene - 1] = behind / behind.sum()
    joint = forward * backward
    posteriors: Vectors = (joint / joint.sum(axis=1, keepdims=True))[:, 1:].astype(np.float32)
    return posteriors
