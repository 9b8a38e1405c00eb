"""How much each scene tells of the place of each other one."""

from dataclasses import dataclass

import numpy as np

from emplot.language.encoder import Vectors
from emplot.model.story import Scene, Telling
from emplot.narrative.ranker import Indices, Mask
from emplot.narrative.story import Story

# What is left of a scene's weight one scene further on: for rooms and houses, and for towns.
_SHORT_DECAY = 0.6
_LONG_DECAY = 0.9
_CAST_DECAY = 0.97


@dataclass(frozen=True, slots=True)
class Neighbours:
    """Tables of scenes by scenes. Only scenes of one telling are neighbours, so a frame resumes after its inner tale.

    `telling` numbers each scene's. `alike` is the Jaccard similarity of the casts.
    `same_cast` weighs the scenes by it, across tellings too.
    """

    telling: Indices
    previous: Vectors
    before: Vectors
    after: Vectors
    long_before: Vectors
    long_after: Vectors
    alike: Vectors
    same_cast: Vectors


def scene_neighbours(story: Story) -> Neighbours:
    """Weigh every two scenes by their distance within a telling, and by the likeness of their casts."""
    telling = np.array([_telling_of(scene, story.tellings) for scene in story.scenes])
    together = telling[:, None] == telling
    rank = np.tril(together).sum(axis=1)
    steps = np.where(together, rank[:, None] - rank, 0)

    def earlier(decay: float) -> Vectors:
        return np.where(steps > 0, (1 - decay) * decay ** (np.abs(steps) - 1.0), 0).astype(np.float32)

    people = sorted({person for scene in story.scenes for person in scene.present})
    there = np.array([[person in scene.present for person in people] for scene in story.scenes], np.float32)
    shared, sizes = there @ there.T, there.sum(axis=1)
    alike = shared / np.maximum(sizes[:, None] + sizes - shared, 1)
    distance = np.abs(np.subtract.outer(np.arange(len(telling)), np.arange(len(telling))))
    weights = (alike**2 * _CAST_DECAY**distance * (distance > 0)).astype(np.float32)
    before, long_before = earlier(_SHORT_DECAY), earlier(_LONG_DECAY)
    same_cast = weights / (weights.sum(axis=1, keepdims=True) + np.float32(0.5))
    previous = (steps == 1).astype(np.float32)
    return Neighbours(telling, previous, before, before.T, long_before, long_before.T, alike, same_cast)


def _telling_of(scene: Scene, tellings: tuple[Telling, ...]) -> int:
    """The number of the innermost telling at the scene's middle."""
    middle = (scene.start + scene.end) // 2
    around = [(x.level, number) for number, x in enumerate(tellings) if x.start <= middle < x.end]
    return max(around, default=(0, -1))[1]


def opens_chapter(story: Story) -> Mask:
    """Marks the scenes that begin a chapter."""
    starts = {story.parse.covering(chapter).start for chapter in story.text.chapters}
    return np.array([story.parse.covering(scene).start in starts for scene in story.scenes])
