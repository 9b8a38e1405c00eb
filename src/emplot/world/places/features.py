"""The candidates for each scene's place, and their features."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import get_args

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from emplot.language.encoder import Vectors, unit
from emplot.language.place_noun import PlaceKind
from emplot.narrative.ranker import Candidates, Indices, Mask
from emplot.narrative.story import Story
from emplot.storage.features import Columns
from emplot.world.places.cues import MentionFlags, goes_there
from emplot.world.places.mentions import PlaceMention, scenes_of
from emplot.world.places.neighbours import Neighbours, opens_chapter, scene_neighbours
from emplot.world.places.probes import SURROUNDINGS, PlaceProbes

_UNSHOWN = 0.3  # What a mention in speech or in the past perfect counts.
_OPENING = 60  # Tokens: about two sentences.
# Besides its own mentions, a scene chooses among so many of the places around it. More gained nothing in training.
_NEARBY = 8
_LIKE_SCENES = 6


@dataclass(frozen=True, slots=True)
class PlaceFeatures:
    """A row of `choices` for each candidate: that a scene is set at one of the `keys`.

    `destinations` is a table of scenes by keys: where someone goes in a scene's first sentences.
    """

    keys: tuple[str, ...]
    choices: Candidates
    neighbours: Neighbours
    destinations: Mask

    def column(self, feature: str) -> Vectors:
        return self.choices.features.column(feature)

    def spread(self, values: Vectors) -> Vectors:
        """The rows' values as a table of scenes by keys."""
        table = np.zeros((len(self.neighbours.before), len(self.keys)), np.float32)
        table[self.choices.asked, self.choices.options] = values
        return table


def place_features(
    story: Story, mentions: Sequence[PlaceMention], cues: MentionFlags, probes: PlaceProbes, scenery: Vectors
) -> PlaceFeatures:
    """The features of every candidate. The story must have a scene and a mention of a place."""
    sites = np.array([mention.kind != "named" for mention in mentions])
    firsts = {mention.key: mention for mention in reversed(mentions)}
    keys = {key: number for number, key in enumerate(sorted(firsts))}
    named = np.array([firsts[key].proper for key in keys])
    heads = np.array([mention.head for mention in mentions])
    extents = np.array([(x.start, x.stop) for x in map(story.parse.covering, story.scenes)])
    scene = np.array(scenes_of(story, mentions))
    key = np.array([keys[mention.key] for mention in mentions])

    def table(values: NDArray[np.generic], combine: np.ufunc = np.add) -> Vectors:
        cells = np.zeros((len(story.scenes), len(keys)), np.float32)
        combine.at(cells, (scene, key), (values * sites).astype(np.float32))
        return cells

    neighbours, spoken, shown = scene_neighbours(story), cues["spoken"], cues["shown"]
    setting, someone = expit(probes.setting), expit(probes.someone)
    support = table(setting * np.where(shown, 1, _UNSHOWN))
    near = (neighbours.before + neighbours.after / 2) @ support
    asked, options = np.nonzero((table(~spoken) > 0) | _largest(near, _NEARBY))

    since_start, until_end = heads - extents[scene, 0], extents[scene, 1] - heads
    position = since_start / (since_start + until_end)
    tables = {
        "spoken setting": spoken * setting,
        "someone": shown * someone,
        "opening": shown * setting * (since_start < _OPENING),
        "closing": shown * setting * (until_end < _OPENING),
        "early": shown * setting * (1 - position),
    } | {name: flags if name in ("spoken", "recalled", "staying") else shown * flags for name, flags in cues.items()}
    columns: Columns = {name: table(values)[asked, options] for name, values in tables.items()}
    peaks = {"best setting": shown * setting, "best someone": shown * someone, "first": shown * (1 - position)}
    columns |= {name: table(values, np.maximum)[asked, options] for name, values in peaks.items()}
    columns["closing before"] = (neighbours.previous @ table(tables["closing"]))[asked, options]
    columns["opening after"] = (neighbours.previous.T @ table(tables["opening"]))[asked, options]
    columns |= _in_context("support", support, neighbours, asked, options)

    columns |= _in_context("sure", table(shown * setting**2, np.maximum), neighbours, asked, options)
    columns["sure in like scenes"] = (_likeness(scenery) @ table(shown * setting, np.maximum))[asked, options]

    uses = np.bincount(key)
    kinds = Counter((mention.key, mention.kind) for mention in mentions)
    of_keys = {
        "named": named,
        "vague": np.array(
            [firsts[x].word.lower() in story.parse.language.words.group("world/place-words", "vague") for x in keys]
        ),
    } | {f"kind {kind}": np.array([kinds[x, kind] for x in keys]) / uses for kind in get_args(PlaceKind)}
    columns |= {name: values[options] for name, values in of_keys.items()}
    fits = expit(probes.scenery)
    surroundings = np.array([SURROUNDINGS[firsts[x].kind] for x in keys])
    columns["scenery fits"] = fits[asked, surroundings[options]]
    columns |= {f"scenery {number}": fits[asked, number] for number in range(fits.shape[1])}
    columns |= {name: np.asarray(values)[asked] for name, values in _scene_features(story, extents).items()}
    columns["cast kept"] = (neighbours.previous * neighbours.alike).sum(axis=1)[asked]
    destinations = np.zeros(support.shape, np.bool_)
    np.logical_or.at(destinations, (scene, key), goes_there(cues) & (since_start < _OPENING))
    return PlaceFeatures(tuple(keys), Candidates.from_columns(asked, options, columns), neighbours, destinations)


def _in_context(name: str, table: Vectors, neighbours: Neighbours, asked: Indices, options: Indices) -> Columns:
    """A table's value here and around here, each also less that of the best rival."""
    views = {
        "here": table,
        "previous": neighbours.previous @ table,
        "next": neighbours.previous.T @ table,
        "before": neighbours.before @ table,
        "after": neighbours.after @ table,
        "long before": neighbours.long_before @ table,
        "long after": neighbours.long_after @ table,
        "same cast": neighbours.same_cast @ table,
    }
    columns: Columns = {}
    for view, values in views.items():
        best = values.max(axis=1)[asked]
        columns[f"{name} {view}"] = values[asked, options]
        columns[f"{name} {view}, behind the best"] = best - values[asked, options]
    columns[f"{name}, best of the scene"] = table.max(axis=1)[asked]
    return columns


def _likeness(scenery: Vectors) -> Vectors:
    """For each scene, equal weights on those whose narration has the most similar nouns."""
    centred = unit(scenery - scenery.mean(axis=0))
    similar = centred @ centred.T * (1 - np.eye(len(scenery), dtype=np.float32))
    return (_largest(similar, _LIKE_SCENES) / _LIKE_SCENES).astype(np.float32)


def _largest(table: NDArray[np.floating], count: int) -> NDArray[np.bool_]:
    """The largest positive cells of each row."""
    chosen = np.zeros(table.shape, np.bool_)
    np.put_along_axis(chosen, np.argsort(-table, axis=1, kind="stable")[:, :count], True, axis=1)
    return chosen & (table > 0)


def _scene_features(story: Story, extents: NDArray[np.int64]) -> Columns:
    moves = frozenset().union(
        *(story.parse.language.words.group("world/place-words", group) for group in ("arrive", "go", "leave"))
    )
    moving = np.array([token.lemma in moves for token in story.parse.tokens]) & ~story.narration.spoken
    return {
        "scene length": [np.log1p(stop - start) for start, stop in extents],
        "scene talk": [scene.talk for scene in story.scenes],
        "scene cast": [len(scene.present) for scene in story.scenes],
        "scene opens chapter": opens_chapter(story),
        "opens with speech": [story.narration.spoken[start : start + 1].any() for start, _ in extents],
        "opens moving": [moving[max(start - _OPENING // 2, 0) : start + _OPENING].sum() for start, _ in extents],
    }
