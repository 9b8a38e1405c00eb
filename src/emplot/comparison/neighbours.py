"""The books nearest to one book, and why they are near."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress

import numpy as np

from emplot.comparison.alterations import in_order
from emplot.comparison.arc import ARC_FEATURES, FACETS, WARPING_WINDOW, scene_values, stations_of
from emplot.comparison.arrays import NO_SPREAD, Floats, scale_of
from emplot.comparison.graph_warping import match_graphs
from emplot.comparison.outline import Outline
from emplot.comparison.representations import RepresentedCorpus, distances_across
from emplot.comparison.series import SERIES_FEATURES, scene_series
from emplot.comparison.warping import WarpingPath, warping_path

REASONS = 5
SCENE_PAIRS = 3
HIGH_LEVEL = 0.3  # Standard deviations from the corpus's mean. Nearer than that, a book is simply usual.
MIN_CORRELATION = 0.6  # The correlation from which two curves look alike.
HIGH_Z_SCORE = 1.0  # The z-score from which a scene is high in a feature.
MAX_Z_SCORE = 3.0  # Z-scores of single scenes are capped here, so that one word cannot choose a pair.
BOOKS_IN_MEMORY = 200
FULL_SCENE = 1_500  # Characters. A shorter scene's rates are mostly chance, and count for less.

_CONTENT = FACETS["themes"] + FACETS["tone"]
# Nearly every book brings its characters on early, takes them off late and grows later, so that is no reason.
_IN_EVERY_BOOK = ("entrances", "exits", *FACETS["progress"])
_REASON_LABELS = ("high in both", "same course")


@dataclass(frozen=True, slots=True)
class SceneReference:
    """A scene as a reader finds it: its index in the plot's `scenes`, its span, its chapter and its first words."""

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
    """A book near to another. `alike` and `unlike` are phrases for a reader, the weightiest first."""

    name: str
    title: str
    distance: float
    alike: tuple[str, ...]
    unlike: tuple[str, ...]
    scenes: tuple[ScenePair, ...]


@dataclass(frozen=True, slots=True)
class Reasons:
    """Why two books are near or far, each the weightiest first.

    `alike` has features with what both books show of them, and `unlike` features with whether the second has more.
    """

    alike: tuple[tuple[str, str], ...]
    unlike: tuple[tuple[str, bool], ...]


def nearest(corpus: RepresentedCorpus, books: Sequence[Outline], index: int, count: int) -> tuple[Neighbour, ...]:
    """The `count` books nearest to the book at `index`, with reasons. Only the outlines of these are read."""
    distances = distances_across(corpus, [corpus.shapes[index]], corpus.shapes)[0]
    others = [int(other) for other in np.argsort(distances, kind="stable") if other != index][:count]
    explainer = Explainer(corpus, books)
    return tuple(explainer.neighbour(index, other, float(distances[other])) for other in others)


class Explainer:
    """Explains any two books of a corpus. What it reads of a book, it keeps for the next pair."""

    def __init__(self, corpus: RepresentedCorpus, books: Sequence[Outline]) -> None:
        self._space = corpus
        self._book = lru_cache(BOOKS_IN_MEMORY)(lambda index: in_order(books[index], corpus.order))
        self._scenes = lru_cache(BOOKS_IN_MEMORY)(lambda index: _scene_features(self._book(index), corpus.by == "plot"))

    def neighbour(self, index: int, other: int, distance: float, *, with_scenes: bool = True) -> Neighbour:
        corpus, book, outline = self._space, self._book(index), self._book(other)
        a, b = corpus.shapes[index], corpus.shapes[other]
        alike: list[str]
        unlike: list[str] = []
        if corpus.by == "tfidf":
            products = a[0] * b[0]
            words = [corpus.features[k] for k in np.argsort(-products, kind="stable")[: 2 * REASONS] if products[k] > 0]
            alike, path = [f"the words {', '.join(words)}"] if words else [], []
        elif corpus.by in ("graph", "graph+attributes"):
            match = match_graphs(a, b, attributes=corpus.by == "graph+attributes")
            pairs = match.characters[:REASONS]
            alike, path = [f"{book.characters[u].name} ~ {outline.characters[v].name}" for u, v in pairs], match.path
        else:
            path = warping_path(a, b, WARPING_WINDOW if corpus.by == "plot" else None)
            reasons = reasons_of(corpus.features, a, b, path)
            alike = [f"{feature} ({shown})" for feature, shown in reasons.alike]
            unlike = [f"{feature} ({'higher' if more else 'lower'} there)" for feature, more in reasons.unlike]
        aligned = with_scenes and corpus.by not in ("tfidf", "global") and book.scenes and outline.scenes
        scenes = _scene_pairs(self._scenes(index), self._scenes(other), path) if aligned else ()
        return Neighbour(outline.name, outline.title, distance, tuple(alike), tuple(unlike), scenes)


def reasons_of(features: Sequence[str], a: Floats, b: Floats, path: WarpingPath) -> Reasons:
    """Explain the distance between two books, from their z-scores and the warping path between them.

    A feature's mean product along the path is what it takes off the distance. What both lack brings them closer too,
    but is not given as a reason: any two books lack most things.
    """
    level_a, level_b = a.mean(axis=0), b.mean(axis=0)
    own, theirs = np.array(path).T
    a, b = a[own], b[theirs]
    covariance = ((a - a.mean(axis=0)) * (b - b.mean(axis=0))).mean(axis=0)
    lower = np.minimum(level_a, level_b)
    high = lower > HIGH_LEVEL
    correlated = (covariance > MIN_CORRELATION * a.std(axis=0) * b.std(axis=0) + NO_SPREAD) & (lower > -HIGH_LEVEL)
    weights = high * level_a * level_b + covariance
    is_reason = (high | correlated) & ~np.isin(features, _IN_EVERY_BOOK)
    shared = [k for k in np.argsort(-weights, kind="stable") if is_reason[k]][:REASONS]
    gaps = level_b - level_a
    gaps[shared] = 0
    widest = [k for k in np.argsort(-np.abs(gaps), kind="stable")[:REASONS] if abs(gaps[k]) > 3 * HIGH_LEVEL]
    return Reasons(
        alike=tuple((features[k], ", ".join(compress(_REASON_LABELS, (high[k], correlated[k])))) for k in shared),
        unlike=tuple((features[k], bool(gaps[k] > 0)) for k in widest),
    )


@dataclass(frozen=True, slots=True)
class _SceneFeatures:
    """A book's scenes by `features`, and by the steps of its shape in which they lie."""

    book: Outline
    features: Sequence[str]
    values: Floats
    steps: Floats


def _scene_features(book: Outline, by_stations: bool) -> _SceneFeatures:
    if by_stations:
        columns = [ARC_FEATURES.index(feature) for feature in _CONTENT]
        return _SceneFeatures(book, _CONTENT, scene_values(book)[:, columns], stations_of(book))
    return _SceneFeatures(book, SERIES_FEATURES, scene_series(book), np.eye(len(book.scenes)))


def _scene_pairs(own: _SceneFeatures, other: _SceneFeatures, path: WarpingPath) -> tuple[ScenePair, ...]:
    """In each third of the book, the most alike of the aligned scenes in which the same thing stands out."""
    scale = scale_of([own.values, other.values])
    a, b = (
        scale.standardised(each.values).clip(-MAX_Z_SCORE, MAX_Z_SCORE) * _length_weights(each.book)[:, None]
        for each in (own, other)
    )
    rows, columns = np.array(path).T
    aligned = own.steps[:, rows] @ other.steps[:, columns].T > 0
    likeness = a @ b.T - a.clip(max=0) @ b.clip(max=0).T  # Less what both lack.
    scores = np.where(aligned & ((a > HIGH_Z_SCORE) @ (b > HIGH_Z_SCORE).T), likeness, -np.inf)
    pairs = []
    for third in np.array_split(np.arange(len(a)), SCENE_PAIRS):
        if len(third) and scores[third].max() > -np.inf:
            row, j = divmod(int(scores[third].argmax()), len(b))
            i = int(third[row])
            scores[:, j] = -np.inf
            both = np.minimum(a[i], b[j])
            shared = tuple(own.features[k] for k in np.argsort(-both, kind="stable")[:3] if both[k] > HIGH_Z_SCORE)
            pairs.append(ScenePair(_reference(own.book, i), _reference(other.book, j), shared))
    return tuple(pairs)


def _length_weights(book: Outline) -> Floats:
    return np.array([min(1.0, (scene.end - scene.start) / FULL_SCENE) ** 0.5 for scene in book.scenes])


def _reference(book: Outline, index: int) -> SceneReference:
    scene, landmark = book.scenes[index], book.landmarks[index]
    return SceneReference(landmark.scene, scene.start, scene.end, landmark.chapter, landmark.opening)
