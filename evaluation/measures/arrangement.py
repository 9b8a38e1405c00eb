"""Whether story order, tellers, flashbacks, places or lateness help the representation `plot`."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from emplot.comparison.alterations import in_order, reordered_copies
from emplot.comparison.arc import ARC_FEATURES, WARPING_WINDOW, at_stations
from emplot.comparison.arrays import Floats, scale_of
from emplot.comparison.experiments import distance_margin
from emplot.comparison.outline import Outline
from emplot.comparison.representations import represent_book, represent_corpus
from emplot.comparison.significance import auc
from emplot.comparison.warping import dtw_across, dtw_pairwise
from emplot.corpus.index import Index
from emplot.model.plot import Plot
from emplot.model.text import Span
from evaluation.measures.metrics import Table
from evaluation.measures.runner import Runner
from evaluation.measures.shelves import SHELVES

REAL = "real"

Arcs = dict[str, list[Floats]]  # For the real books and for each kind of reordered copy, each book's representation.


def measure(runner: Runner) -> Table:
    """One column for each shelf, and one for every second detective or adventure novel, which lateness never saw."""
    rows: Table = defaultdict(dict)
    for name, shelf in SHELVES.items():
        folder, novels = shelf.analyze(runner)
        index = Index(folder)
        plots = {entry.name: index.plot(number) for number, entry in enumerate(index.entries)}
        groups = {name: list(index)}
        if name == "detective":
            held_out = list(novels)[1::2]
            groups["held out"] = [book for book in index if book.name in held_out]
        for column, books in groups.items():
            is_first_genre = np.array([novels[book.name]["genre"] == shelf.genres[0] for book in books])
            for change, arcs in _changed_arcs(books, plots).items():
                for experiment, score in experiment_scores(arcs, is_first_genre).items():
                    rows[f"{experiment} {change}"][column] = score
    return dict(rows)


def experiment_scores(arcs: Arcs, is_first_genre: np.ndarray) -> dict[str, float]:
    """The scores of `emplot evaluate`, for representations that it does not offer."""
    first, second = np.flatnonzero(is_first_genre), np.flatnonzero(~is_first_genre)
    margins = distance_margin(dtw_pairwise(arcs[REAL], WARPING_WINDOW), first, second)
    peers = (is_first_genre[:, None] == is_first_genre) & ~np.eye(len(is_first_genre), dtype=bool)
    to_peers = {kind: (dtw_across(own, arcs[REAL], WARPING_WINDOW) * peers).sum(axis=1) for kind, own in arcs.items()}
    real = to_peers.pop(REAL)
    return {
        "genre": float(auc(margins[first], margins[second])),
        "reorder": float(np.mean([copies > real for copies in to_peers.values()])),
    }


def teller_features(plot: Plot, book: Outline) -> Floats:
    """Each scene's share of inner tellings, and whether its teller is another than in the scene before."""
    inner = [_share_in(scene, [x for x in plot.tellings if x.level == 2]) for scene in book.scenes]
    middles = [(scene.start + scene.end) // 2 for scene in book.scenes]
    around = [[x for x in plot.tellings if x.start <= middle < x.end] for middle in middles]
    return np.column_stack([inner, _changes([own[-1].teller if own else None for own in around])])


def flashback_features(plot: Plot, book: Outline) -> Floats:
    """Each scene's share of flashbacks."""
    return np.array([[_share_in(scene, plot.flashbacks)] for scene in book.scenes])


def place_features(plot: Plot, book: Outline) -> Floats:
    """Whether the place is another than in the scene before, and the share of the book's scenes that are set there."""
    places = [scene.place for scene in book.scenes]
    return np.column_stack([_changes(places), [places.count(x) / len(places) if x else np.nan for x in places]])


ADDED_FEATURES = {"tellers": teller_features, "flashbacks": flashback_features, "places": place_features}


def _changed_arcs(books: Sequence[Outline], plots: Mapping[str, Plot]) -> dict[str, Arcs]:
    versions, arcs = _with_copies(books)
    lateness = ARC_FEATURES.index("lateness")
    changed = {
        "unchanged": arcs,
        "story order": _with_copies([in_order(book, "story") for book in books])[1],
        "without lateness": {kind: [np.delete(arc, lateness, axis=1) for arc in own] for kind, own in arcs.items()},
    }
    for name, features in ADDED_FEATURES.items():
        added = {kind: [at_stations(x, features(plots[x.name], x)) for x in own] for kind, own in versions.items()}
        scale = scale_of(added[REAL])
        changed[f"with {name}"] = {
            kind: [np.hstack([arc, scale.standardised(more)]) for arc, more in zip(own, added[kind], strict=True)]
            for kind, own in arcs.items()
        }
    return changed


def _with_copies(books: Sequence[Outline]) -> tuple[dict[str, list[Outline]], Arcs]:
    """The real books and each kind of copy, and their representations."""
    copies = [{REAL: book} | reordered_copies(book) for book in books]
    versions, corpus = {kind: [own[kind] for own in copies] for kind in copies[0]}, represent_corpus(books, "plot")
    return versions, {kind: [represent_book(corpus, book) for book in own] for kind, own in versions.items()}


def _share_in(scene: Span, spans: Sequence[Span]) -> float:
    return sum(max(0, min(scene.end, x.end) - max(scene.start, x.start)) for x in spans) / (scene.end - scene.start)


def _changes(values: Sequence[object]) -> list[float]:
    return [np.nan, *(float(before != after) for before, after in pairwise(values))]
