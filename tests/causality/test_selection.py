"""Which of the worded sentences become events."""

import numpy as np
import pytest

from emplot.causality.local.selection import RANKS, Shortlist, select_greedily, select_sentences
from emplot.model.text import Text
from emplot.narrative.stages import read_story

COUNT = RANKS[1] + 20  # The shortlist, which is the last of a long book's sentences.
FIRST = 10 * COUNT
FILLER = "to a dealer from the town " * 4


@pytest.fixture(scope="module")
def story():
    return read_story(
        Text(" ".join(f"Nora sold {number} sheep {FILLER}today." for number in range(FIRST + COUNT)), "en")
    )


def chosen(story, acceptability, flawed=(), limit=COUNT):
    """Of sentences that matter the less the later they come."""
    numbers, importance = np.arange(COUNT), np.linspace(1, 0.5, COUNT)
    listed = Shortlist(
        FIRST + numbers, [], importance, np.full(COUNT, acceptability), np.isin(numbers, flawed), [set()] * COUNT
    )
    return {number - FIRST for number in select_sentences(story, listed, limit)}


def test_the_less_an_event_matters_the_surer_it_must_be(story):
    assert chosen(story, 0.9) == set(range(COUNT))
    doubtful = chosen(story, 0.6)
    assert doubtful >= set(range(RANKS[0]))
    assert COUNT // 2 not in doubtful


def test_events_that_lie_close_together_may_be_less_sure(story):
    assert COUNT // 2 in chosen(story, 0.6, limit=FIRST // 2)


def test_the_ending_is_told_even_if_it_is_not_sure(story):
    assert COUNT - 1 in chosen(story, 0.6)


def test_a_flawed_sentence_is_no_event_however_much_it_matters(story):
    assert chosen(story, 0.9, flawed=[0]) == set(range(1, COUNT))


def test_the_turning_points_differ_in_kind(story):
    numbers, score = FIRST + np.arange(3), np.array([1, 0.9, 0.8])
    assert set(select_greedily(story, numbers, score, 2, [{"death"}, {"death"}, {"marriage"}])) == {FIRST, FIRST + 2}
    assert set(select_greedily(story, numbers, score, 2, [{"death"}, {"marriage"}, {"death"}])) == {FIRST, FIRST + 1}
