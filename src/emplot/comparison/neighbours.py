"""The books nearest to one book, and why they are near."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from emplot.comparison.alterations import arranged
from emplot.comparison.arc import ARC_FEATURES, FACETS, LEEWAY, scene_values, stations_of
from emplot.comparison.arrays import Floats, scale_of
from emplot.comparison.graph_warping import match_graphs
from emplot.comparison.outline import Outline
from emplot.comparison.representations import Space, distances_across
from emplot.comparison.series import SERIES_FEATURES, scene_series
from emplot.comparison.warping import Path, warping_path

REASONS = 5
SCENE_PAIRS = 3
NOTABLE = 0.3  # Standard deviations from the corpus's mean. Nearer than that, a book is simply usual.
IN_STEP = 0.6  # The correlation from which two curves look alike.
STRIKING = 3.0  # Z-scores of single scenes are capped here, so that one word cannot choose a pair.
FULL_SCENE = 1_500  # Characters. A shorter scene's rates are mostly chance, and count for less.

_CONTENT = FACETS["themes"] + FACETS["tone"]


@dataclass(frozen=True, slots=True)
class SceneReference:
    """`scene` is a place in the plot's `scenes`, and the span is that scene's."""

    scene: int
    start: int
    end: int
    chapter: str | None
    opening: str


@dataclass(frozen=True, slots=True)
class ScenePair:
    """A scene of the book that was asked about, its counterpart, and what stands out in both."""

    own: SceneReference
    other: SceneReference
    shared: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Neighbour:
    """`alike` and `unlike` are phrases for a reader, the weightiest first."""

    name: str
    title: str
    distance: float
    alike: tuple[str, ...]
    unlike: tuple[str, ...]
    scenes: tuple[ScenePair, ...]


def nearest(space: Space, books: Sequence[Outline], place: int, count: int) -> tuple[Neighbour, ...]:
    """Only the outlines of the book and of its neighbours are read."""
    distances = distances_across(space, [space.shapes[place]], space.shapes)[0]
    others = [int(other) for other in np.argsort(distances, kind="stable") if other != place][:count]
    book, *outlines = (arranged(books[each], space.order) for each in (place, *others))
    return tuple(
        _neighbour(space, book, outline, space.shapes[place], space.shapes[other], float(distances[other]))
        for other, outline in zip(others, outlines, strict=True)
    )


def _neighbour(space: Space, book: Outline, other: Outline, a: Floats, b: Floats, distance: float) -> Neighbour:
    alike: list[str]
    unlike: list[str] = []
    if space.by == "tfidf":
        products = a[0] * b[0]
        words = [space.features[k] for k in np.argsort(-products, kind="stable")[: 2 * REASONS] if products[k] > 0]
        alike, path = [f"the words {', '.join(words)}"] if words else [], []
    elif space.by in ("graph", "graph+attributes"):
        match = match_graphs(a, b, attributes=space.by == "graph+attributes")
        alike = [f"{book.characters[u].name} ~ {other.characters[v].name}" for u, v in match.characters[:REASONS]]
        path = match.path
    else:
        path = warping_path(a, b, LEEWAY if space.by == "plot" else None)
        own, theirs = np.array(path).T
        alike, unlike = _reasons(space.features, a[own], b[theirs])
    aligned = space.by not in ("tfidf", "global") and book.scenes and other.scenes
    scenes = _scene_pairs(book, other, path, by_stations=space.by == "plot") if aligned else ()
    return Neighbour(other.name, other.title, distance, tuple(alike), tuple(unlike), scenes)


def _reasons(features: Sequence[str], a: Floats, b: Floats) -> tuple[list[str], list[str]]:
    """From aligned z-scores. Their mean product is what a feature takes off the distance of two unrelated books."""
    level_a, level_b = a.mean(axis=0), b.mean(axis=0)
    together = ((a - level_a) * (b - level_b)).mean(axis=0)
    in_step = together > IN_STEP * a.std(axis=0) * b.std(axis=0) + 1e-9
    alike: dict[int, str] = {}
    for k in np.argsort(-(a * b).mean(axis=0), kind="stable"):
        notes = []
        if level_a[k] * level_b[k] > 0 and min(abs(level_a[k]), abs(level_b[k])) > NOTABLE:
            notes.append("high in both" if level_a[k] > 0 else "low in both")
        if in_step[k]:
            notes.append("same course")
        # Nearly every book grows later as it goes, so that is no reason.
        if notes and len(alike) < REASONS and features[k] not in FACETS["progress"]:
            alike[k] = f"{features[k]} ({', '.join(notes)})"
    gaps = level_b - level_a
    gaps[list(alike)] = 0
    widest = [k for k in np.argsort(-np.abs(gaps), kind="stable")[:REASONS] if abs(gaps[k]) > 3 * NOTABLE]
    return list(alike.values()), [f"{features[k]} ({'higher' if gaps[k] > 0 else 'lower'} there)" for k in widest]


def _scene_pairs(book: Outline, other: Outline, path: Path, *, by_stations: bool) -> tuple[ScenePair, ...]:
    """Among the scenes that the path aligns, the pair that stands out most alike in each third of the book."""
    features: Sequence[str]
    if by_stations:
        columns = [ARC_FEATURES.index(feature) for feature in _CONTENT]
        features, tables = _CONTENT, [scene_values(each)[:, columns] for each in (book, other)]
        steps = [stations_of(book), stations_of(other)]
    else:
        features, tables = SERIES_FEATURES, [scene_series(book), scene_series(other)]
        steps = [np.eye(len(table)) for table in tables]
    scale = scale_of(tables)
    a, b = (
        scale.standardised(table).clip(-STRIKING, STRIKING) * _fullness(each)[:, None]
        for table, each in zip(tables, (book, other), strict=True)
    )
    own, theirs = np.array(path).T
    scores = np.where(steps[0][:, own] @ steps[1][:, theirs].T > 0, a @ b.T, -np.inf)
    pairs = []
    for third in np.array_split(np.arange(len(a)), SCENE_PAIRS):
        if len(third) and scores[third].max() > -np.inf:
            row, j = divmod(int(scores[third].argmax()), len(b))
            i = int(third[row])
            scores[:, j] = -np.inf
            both = np.minimum(a[i], b[j])
            shared = tuple(features[k] for k in np.argsort(-both, kind="stable")[:3] if both[k] > 1)
            pairs.append(ScenePair(_reference(book, i), _reference(other, j), shared))
    return tuple(pairs)


def _fullness(book: Outline) -> Floats:
    return np.array([min(1.0, (scene.end - scene.start) / FULL_SCENE) ** 0.5 for scene in book.scenes])


def _reference(book: Outline, place: int) -> SceneReference:
    scene, landmark = book.scenes[place], book.landmarks[place]
    return SceneReference(landmark.scene, scene.start, scene.end, landmark.chapter, landmark.opening)
