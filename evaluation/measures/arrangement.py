"""Whether story order, tellers, flashbacks, places or lateness help `plot` to notice genre and order."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np

from emplot.comparison.alterations import in_order, reordered_copies, shuffled_copies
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
from evaluation.measures.bench import Bench
from evaluation.measures.experiments import SHELVES
from evaluation.measures.genre import shelf

Columns = Callable[[Plot, Outline], Floats]


def tellers(plot: Plot, book: Outline) -> Floats:
    """Each scene's share of inner tellings, and whether its teller is another than in the scene before."""
    inner = [_share(scene, [x for x in plot.tellings if x.level == 2]) for scene in book.scenes]
    around = [[x for x in plot.tellings if x.start <= (s.start + s.end) // 2 < x.end] for s in book.scenes]
    return np.column_stack([inner, _changes([own[-1].teller if own else None for own in around])])


def flashbacks(plot: Plot, book: Outline) -> Floats:
    return np.array([[_share(scene, plot.flashbacks)] for scene in book.scenes])


def places(plot: Plot, book: Outline) -> Floats:
    """Whether the place is another than in the scene before, and the share of the book's scenes that are set there."""
    where = [scene.place for scene in book.scenes]
    return np.column_stack([_changes(where), [where.count(x) / len(where) if x else np.nan for x in where]])


def measure(bench: Bench) -> dict[str, float]:
    """Each shelf by `plot` and by its changes. Of the detective and adventure novels, every second one is held out."""
    figures = {}
    for name, (lang, wanted) in SHELVES.items():
        folder, _, rows = shelf(bench, lang, wanted)
        index = Index(folder)
        plots = {card.name: index.plot(place) for place, card in enumerate(index.entries)}
        groups = {name: list(index)}
        if "detective" in wanted:
            groups[f"{name} held out"] = [book for book in index if int(book.name[1:]) % 2]
        for group, books in groups.items():
            first = np.array([rows[int(book.name[1:])]["genre"] == wanted[0] for book in books])
            for change, scores in _scores(books, first, plots).items():
                figures |= {f"{group}, {change}, {experiment}": score for experiment, score in scores.items()}
    return figures


def _scores(books: Sequence[Outline], first: np.ndarray, plots: dict[str, Plot]) -> dict[str, dict[str, float]]:
    versions, shapes = _versions(books)
    scores = {
        "plot": _experiments(shapes, first),
        "story order": _experiments(_versions([in_order(book, "story") for book in books])[1], first),
    }
    late = ARC_FEATURES.index("lateness")
    without = {kind: [np.delete(shape, late, axis=1) for shape in own] for kind, own in shapes.items()}
    scores["without lateness"] = _experiments(without, first)
    added: list[Columns] = [tellers, flashbacks, places]
    for columns in added:
        tables = {kind: [at_stations(x, columns(plots[x.name], x)) for x in own] for kind, own in versions.items()}
        scale = scale_of(tables["real"])
        wider = {
            kind: [np.hstack([a, scale.standardised(b)]) for a, b in zip(shapes[kind], tables[kind], strict=True)]
            for kind in shapes
        }
        scores[f"with {columns.__name__}"] = _experiments(wider, first)
    return scores


def _versions(books: Sequence[Outline]) -> tuple[dict[str, list[Outline]], dict[str, list[Floats]]]:
    """The real books and each kind of copy, and their shapes."""
    altered = [{"real": book} | shuffled_copies(book, 0) | reordered_copies(book) for book in books]
    versions, space = {kind: [own[kind] for own in altered] for kind in altered[0]}, represent_corpus(books, "plot")
    return versions, {kind: [represent_book(space, book) for book in own] for kind, own in versions.items()}


def _experiments(shapes: dict[str, list[Floats]], first: np.ndarray) -> dict[str, float]:
    """The scores of `emplot evaluate`, for shapes that it does not offer. `first` marks one of the two genres."""
    lean = distance_margin(dtw_pairwise(shapes["real"], WARPING_WINDOW), np.flatnonzero(first), np.flatnonzero(~first))
    peers = (first[:, None] == first) & ~np.eye(len(first), dtype=bool)
    to_peers = {
        kind: (dtw_across(own, shapes["real"], WARPING_WINDOW) * peers).sum(axis=1) for kind, own in shapes.items()
    }
    real = to_peers.pop("real")
    return {
        "genre": auc(lean[first], lean[~first]),
        "shuffle": float(np.mean([own > real for kind, own in to_peers.items() if "shuffle" in kind])),
        "reorder": float(np.mean([own > real for kind, own in to_peers.items() if "shuffle" not in kind])),
    }


def _share(scene: Span, spans: Sequence[Span]) -> float:
    return sum(max(0, min(scene.end, x.end) - max(scene.start, x.start)) for x in spans) / (scene.end - scene.start)


def _changes(values: Sequence[object]) -> list[float]:
    return [np.nan, *(float(before != after) for before, after in pairwise(values))]
