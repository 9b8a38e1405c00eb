"""The ways of describing a book as a table of numbers, and the distance that goes with each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from emplot.comparison.alterations import in_order
from emplot.comparison.arc import ARC_FEATURES, STATIONS, WARPING_WINDOW, arc_of
from emplot.comparison.arc_scaling import combine_level_and_course, split_level_and_course
from emplot.comparison.arrays import Floats, Scale, scale_of, unit_rows
from emplot.comparison.choices import Order, Representation
from emplot.comparison.graph_warping import APPEARANCE_COLUMNS, appearances, match_graphs
from emplot.comparison.outline import Outline
from emplot.comparison.series import SERIES_FEATURES, global_values, scene_series
from emplot.comparison.topics import DIMENSIONS, TopicModel, reduced_topics
from emplot.comparison.vocabulary import VOICES, all_words, word_frequencies
from emplot.comparison.warping import dtw_across, dtw_pairwise
from emplot.model import progress

TFIDF_WORDS = 5_000  # Konle and Jannidis's number.

_TOPIC_FEATURES = tuple(f"{voice} topics {axis + 1}" for voice in VOICES for axis in range(DIMENSIONS))
_FEATURES: dict[Representation, tuple[str, ...]] = {
    "plot": ARC_FEATURES,
    "global": SERIES_FEATURES,
    "series": SERIES_FEATURES,
    "series+topics": SERIES_FEATURES + _TOPIC_FEATURES,
    "graph": APPEARANCE_COLUMNS,
    "graph+attributes": APPEARANCE_COLUMNS,
}


@dataclass(frozen=True, slots=True, repr=False)
class RepresentedCorpus:
    """A corpus in one representation. Each book's shape is a table of steps by `features`, already scaled."""

    by: Representation
    features: tuple[str, ...]
    scale: Scale
    shapes: tuple[Floats, ...] = ()
    topics: TopicModel | None = None
    order: Order = "told"


def represent_corpus(
    books: Sequence[Outline], by: Representation, topics: TopicModel | None = None, order: Order = "told"
) -> RepresentedCorpus:
    """Describe the books, with features standardised over them. `series+topics` needs the topics."""
    if by == "tfidf":
        census = word_frequencies(map(all_words, books))
        words = tuple(census.most_frequent()[:TFIDF_WORDS])
        rarity = 1 + np.log((1 + census.books) / (1 + np.array([census.users[word] for word in words])))
        space = RepresentedCorpus(by, words, Scale(np.zeros(len(words)), 1 / rarity))
    else:
        width = len(_FEATURES[by])
        space = RepresentedCorpus(by, _FEATURES[by], Scale(np.zeros(width), np.ones(width)), topics=topics, order=order)
    tables = []
    for book in books:
        tables.append(_table(space, book))
        progress.report("Describing books", len(tables), len(books))
    if by not in ("tfidf", "graph", "graph+attributes"):
        space = replace(space, scale=scale_of(tables))
    return replace(space, shapes=tuple(_scaled(space, table) for table in tables))


def represent_book(space: RepresentedCorpus, book: Outline) -> Floats:
    """Another book on the corpus's scale."""
    return _scaled(space, _table(space, book))


def all_distances(space: RepresentedCorpus) -> Floats:
    """The square table over the corpus: symmetric, with zeros on its diagonal."""
    shapes = space.shapes
    match space.by:
        case "plot":
            return dtw_pairwise(shapes, WARPING_WINDOW) / _arc_size(space)
        case "series" | "series+topics":
            return dtw_pairwise(shapes)
        case "tfidf" | "global":
            upper = np.triu(distances_across(space, shapes, shapes), 1)
        case "graph" | "graph+attributes":
            upper = np.zeros((len(shapes), len(shapes)))
            for row in range(len(shapes) - 1):
                upper[row, row + 1 :] = distances_across(space, shapes[row : row + 1], shapes[row + 1 :])
                progress.report("Comparing graphs", row + 1, len(shapes) - 1)
    return upper + upper.T


def distances_across(space: RepresentedCorpus, rows: Sequence[Floats], columns: Sequence[Floats]) -> Floats:
    """From each of `rows` to each of `columns`."""
    match space.by:
        case "plot":
            return dtw_across(rows, columns, WARPING_WINDOW) / _arc_size(space)
        case "series" | "series+topics":
            return dtw_across(rows, columns)
        case "tfidf" | "global":
            a, b = np.concatenate(rows), np.concatenate(columns)
            squares = np.add.outer((a**2).sum(axis=1), (b**2).sum(axis=1)) - 2 * a @ b.T
            return np.asarray(np.sqrt(squares.round(12).clip(min=0)))
        case "graph" | "graph+attributes":
            attributes = space.by == "graph+attributes"
            return np.array([[match_graphs(a, b, attributes=attributes).distance for b in columns] for a in rows])


def _arc_size(space: RepresentedCorpus) -> float:
    """Dividing by this makes a `plot` distance the typical difference in one feature, in standard deviations."""
    return float(np.sqrt(STATIONS * len(space.features)))


def _table(space: RepresentedCorpus, book: Outline) -> Floats:
    book = in_order(book, space.order)
    match space.by:
        case "plot":
            return split_level_and_course(arc_of(book))
        case "tfidf":
            words = all_words(book)
            return np.array([[words[word] for word in space.features]], dtype=np.float64)
        case "global":
            return global_values(book)
        case "series":
            return scene_series(book)
        case "series+topics":
            assert space.topics is not None
            return np.hstack([scene_series(book), reduced_topics(space.topics, book)])
        case "graph" | "graph+attributes":
            return appearances(book)


def _scaled(space: RepresentedCorpus, table: Floats) -> Floats:
    scaled = space.scale.standardised(table)
    return (
        combine_level_and_course(scaled) if space.by == "plot" else unit_rows(scaled) if space.by == "tfidf" else scaled
    )
