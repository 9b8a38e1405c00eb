"""The ways of describing a book as a table of numbers, and the distance that goes with each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from emplot.comparison.alterations import in_order
from emplot.comparison.arc import ARC_FEATURES, STATIONS, WARPING_WINDOW, arc_of
from emplot.comparison.arc_scaling import combine_level_and_course, split_level_and_course
from emplot.comparison.arrays import FeatureScale, Floats, scale_of, unit_rows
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
    """A corpus in one representation. `shapes` has a table for each book: steps by `features`, already scaled."""

    by: Representation
    features: tuple[str, ...]
    scale: FeatureScale
    shapes: tuple[Floats, ...] = ()
    topics: TopicModel | None = None
    order: Order = "told"


def represent_corpus(
    books: Sequence[Outline], by: Representation, topics: TopicModel | None = None, order: Order = "told"
) -> RepresentedCorpus:
    """Describe the books, with features standardised over them. `series+topics` needs the topics."""
    if by == "tfidf":
        frequencies = word_frequencies(map(all_words, books))
        words = tuple(frequencies.most_frequent()[:TFIDF_WORDS])
        rarity = 1 + np.log((1 + frequencies.books) / (1 + np.array([frequencies.book_counts[word] for word in words])))
        corpus = RepresentedCorpus(by, words, FeatureScale(np.zeros(len(words)), 1 / rarity))
    else:
        width = len(_FEATURES[by])
        corpus = RepresentedCorpus(
            by, _FEATURES[by], FeatureScale(np.zeros(width), np.ones(width)), topics=topics, order=order
        )
    tables = []
    for book in books:
        tables.append(_raw_table(corpus, book))
        progress.report("Describing books", len(tables), len(books))
    if by not in ("tfidf", "graph", "graph+attributes"):
        corpus = replace(corpus, scale=scale_of(tables))
    return replace(corpus, shapes=tuple(_scale_table(corpus, table) for table in tables))


def represent_book(corpus: RepresentedCorpus, book: Outline) -> Floats:
    """The table of a book that need not be in the corpus, on the corpus's scale."""
    return _scale_table(corpus, _raw_table(corpus, book))


def all_distances(corpus: RepresentedCorpus) -> Floats:
    """The square table over the corpus: symmetric, with zeros on its diagonal."""
    shapes = corpus.shapes
    match corpus.by:
        case "plot":
            return dtw_pairwise(shapes, WARPING_WINDOW) / _arc_size(corpus)
        case "series" | "series+topics":
            return dtw_pairwise(shapes)
        case "tfidf" | "global":
            upper = np.triu(distances_across(corpus, shapes, shapes), 1)
        case "graph" | "graph+attributes":
            upper = np.zeros((len(shapes), len(shapes)))
            for row in range(len(shapes) - 1):
                upper[row, row + 1 :] = distances_across(corpus, shapes[row : row + 1], shapes[row + 1 :])
                progress.report("Comparing graphs", row + 1, len(shapes) - 1)
    return upper + upper.T


def distances_across(corpus: RepresentedCorpus, rows: Sequence[Floats], columns: Sequence[Floats]) -> Floats:
    """The table of distances from each of `rows` to each of `columns`, which are books in this representation."""
    match corpus.by:
        case "plot":
            return dtw_across(rows, columns, WARPING_WINDOW) / _arc_size(corpus)
        case "series" | "series+topics":
            return dtw_across(rows, columns)
        case "tfidf" | "global":
            a, b = np.concatenate(rows), np.concatenate(columns)
            squares = np.add.outer((a**2).sum(axis=1), (b**2).sum(axis=1)) - 2 * a @ b.T
            return np.asarray(np.sqrt(squares.round(12).clip(min=0)))
        case "graph" | "graph+attributes":
            attributes = corpus.by == "graph+attributes"
            return np.array([[match_graphs(a, b, attributes=attributes).distance for b in columns] for a in rows])


def _arc_size(corpus: RepresentedCorpus) -> float:
    """Dividing by this makes a `plot` distance the typical difference in one feature, in standard deviations."""
    return float(np.sqrt(STATIONS * len(corpus.features)))


def _raw_table(corpus: RepresentedCorpus, book: Outline) -> Floats:
    book = in_order(book, corpus.order)
    match corpus.by:
        case "plot":
            return split_level_and_course(arc_of(book))
        case "tfidf":
            words = all_words(book)
            return np.array([[words[word] for word in corpus.features]], dtype=np.float64)
        case "global":
            return global_values(book)
        case "series":
            return scene_series(book)
        case "series+topics":
            assert corpus.topics is not None
            return np.hstack([scene_series(book), reduced_topics(corpus.topics, book)])
        case "graph" | "graph+attributes":
            return appearances(book)


def _scale_table(corpus: RepresentedCorpus, table: Floats) -> Floats:
    scaled = corpus.scale.standardised(table)
    return (
        combine_level_and_course(scaled)
        if corpus.by == "plot"
        else unit_rows(scaled)
        if corpus.by == "tfidf"
        else scaled
    )
