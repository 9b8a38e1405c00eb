from dataclasses import replace
from typing import get_args

import numpy as np
import pytest

from emplot.comparison.choices import Representation
from emplot.comparison.representations import all_distances, distances_across, represent_book, represent_corpus
from emplot.comparison.series import SERIES_FEATURES, global_values, scene_series
from emplot.comparison.topics import train_topics
from emplot.model.story import SceneWords


@pytest.fixture(scope="module")
def topics(books):
    return train_topics(books)


@pytest.mark.parametrize("by", get_args(Representation))
def test_each_gives_a_table_of_distances_even_with_empty_books(books, topics, meeting, by):
    corpus = [books[0], books[7], replace(books[0], name="twin"), meeting(), meeting(""), meeting("ab", "b")]
    represented = represent_corpus(corpus, by, topics)
    distances = all_distances(represented)
    assert np.isfinite(distances).all()
    assert (distances == distances.T).all()
    assert not distances.diagonal().any()
    assert distances[0, 2] == 0 < distances[0, 1]
    assert distances_across(represented, [represent_book(represented, books[7])], represented.shapes)[
        0
    ] == pytest.approx(distances[1])


@pytest.mark.parametrize("by", ["plot", "tfidf", "global", "series", "series+topics"])
def test_the_nearest_book_is_of_the_same_genre(books, genres, topics, by):
    distances = all_distances(represent_corpus(books, by, topics))
    assert [genres[nearest] for nearest in np.argsort(distances)[:, 1]] == genres


def test_the_eight_values_of_a_scene_and_of_a_book(meeting):
    book = meeting("ab", "bcd", "", women="a")
    series = dict(zip(SERIES_FEATURES, scene_series(book).T, strict=True))
    assert series["characters"].tolist() == [2, 3, 0]
    assert series["women"] == pytest.approx([0.5, 0, np.nan], nan_ok=True)
    assert np.isnan(series["valence"]).all()
    assert global_values(book)[0, [0, -1]].tolist() == [4, 0.25]


@pytest.mark.parametrize("by", ["plot", "global", "series"])
def test_the_unit_of_a_feature_does_not_matter(books, by):
    louder = [replace(x, scenes=tuple(replace(s, arousal=100 * s.arousal + 5) for s in x.scenes)) for x in books]
    assert all_distances(represent_corpus(louder, by)) == pytest.approx(all_distances(represent_corpus(books, by)))


def test_tfidf_has_its_textbook_value(meeting):
    bags = [{"sea": 2, "ship": 1}, {"sea": 1, "ghost": 1}]
    corpus = [replace(meeting("a"), words=(SceneWords(bag, {}),)) for bag in bags]
    rare = 1 + np.log(3 / 2)
    cosine = 2 / np.hypot(2, rare) / np.hypot(1, rare)
    assert all_distances(represent_corpus(corpus, "tfidf"))[0, 1] == pytest.approx(np.sqrt(2 - 2 * cosine))
