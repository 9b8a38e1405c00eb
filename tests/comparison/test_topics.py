from dataclasses import replace

import numpy as np
import pytest

from benchmarks.made_up_plots import SITUATIONS
from emplot.comparison.outline import with_scenes
from emplot.comparison.topics import DIMENSIONS, reduced_topics, scene_topics, train_topics
from emplot.comparison.topics_by_voice import survey_topics
from emplot.model.story import SceneWords


@pytest.fixture(scope="module")
def model(books):
    return train_topics(books, count=16)


def test_the_planted_situations_come_back_as_topics(model):
    tops = [set(model.top_words(topic, 5)) for topic in range(16)]
    for situation in ("travel", "haunting", "courting"):
        assert set(SITUATIONS[situation].told.split()) in tops


def test_a_topic_is_not_padded_with_words_that_it_lacks(model):
    assert all(len(model.top_words(topic, 1000)) < len(model.vocabulary) / 2 for topic in range(16))


def test_words_that_any_scene_may_have_make_no_topic(meeting):
    book = replace(meeting("a"), words=(SceneWords({"say": 90, "thing": 9, "ghost": 2, "ship": 1}, {}),))
    assert set(train_topics([book, book]).vocabulary) == {"ghost", "ship"}


def test_the_same_books_give_the_same_topics(books, model):
    again = train_topics(books, count=16)
    assert again.vocabulary == model.vocabulary
    assert (again.words == model.words).all()


def test_a_larger_corpus_gets_more_topics(books):
    assert len(train_topics(books[:2]).words) < len(train_topics(books).words)


def test_a_scene_has_the_same_topics_wherever_it_stands(books, model):
    mixtures, _ = scene_topics(model, books[0], "speech")
    assert mixtures.sum(axis=1) == pytest.approx(1)
    assert scene_topics(model, with_scenes(books[0], [5, 2]), "speech")[0] == pytest.approx(mixtures[[5, 2]])


def test_a_scene_without_speech_has_unknown_speech_topics(books, model):
    silent = replace(books[0], words=tuple(replace(words, speech={}) for words in books[0].words))
    assert np.isnan(reduced_topics(model, silent)).all(axis=0).tolist() == [False] * DIMENSIONS + [True] * DIMENSIONS


def test_topics_tell_speech_from_narration_only_where_they_differ(books, model):
    survey = survey_topics(model, books)
    assert survey.accuracy > 0.95
    farewell = next(topic for topic in survey.topics if "farewell" in topic.words[:4])
    assert farewell.speech > 5 * farewell.narration
    echoing = [replace(x, words=tuple(SceneWords(w.narration, w.narration) for w in x.words)) for x in books]
    assert survey_topics(model, echoing).accuracy == pytest.approx(0.5)


def test_one_book_is_too_little_to_test_on_others(books, model):
    assert survey_topics(model, books[:1]).accuracy is None
