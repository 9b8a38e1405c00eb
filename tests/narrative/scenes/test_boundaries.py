"""From probabilities to boundaries."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from emplot.narrative.scenes.boundaries import first_sentences, join_short_scenes, threshold_for


def scenes(probabilities, breaks=()):
    """In a text of forty sentences of ten words."""
    likely = np.zeros(40, np.float32)
    likely[list(probabilities)] = list(probabilities.values())
    return first_sentences(likely, np.arange(41) * 10, breaks, 0.3, 0)


def test_a_change_that_spreads_over_some_sentences_is_one_boundary_at_its_peak():
    assert scenes({9: 0.1, 10: 0.15, 11: 0.1, 25: 0.2}) == [0, 10]
    assert scenes({10: 0.8, 12: 0.9}) == [0, 12]


def test_a_chapter_s_first_sentence_is_no_boundary_beside_its_heading():
    assert scenes({21: 0.9}, breaks={20}) == [0, 20]


@pytest.mark.parametrize(
    ("rows", "breaks", "expected"),
    [
        pytest.param([10, 12, 25], [], [0, 10, 25], id="joins the next"),
        pytest.param([10, 12, 25], [12], [0, 12, 25], id="stays in its chapter"),
        pytest.param([10, 11, 25], [10, 11], [0, 10, 25], id="a part's heading joins its first chapter"),
        pytest.param([10, 38], [], [0, 10], id="the last joins the one before"),
        pytest.param([2, 10], [2], [0, 10], id="the first joins the next"),
    ],
)
def test_a_short_scene(rows, breaks, expected):
    assert join_short_scenes(rows, np.arange(41) * 10, breaks, 50) == expected


def test_a_story_is_cut_finer_than_a_novel_but_all_novels_alike():
    assert threshold_for(2_000, 0.4) < threshold_for(30_000, 0.4) == threshold_for(500_000, 0.4) == 0.4


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.integers(1, 80), st.floats(0, 1), st.booleans()), min_size=1, max_size=40),
    st.integers(0, 300),
)
def test_scenes_begin_at_the_start_and_none_is_too_short(sentences, min_words):
    lengths, probabilities, marked = zip(*sentences, strict=True)
    places, breaks = np.cumsum([0, *lengths]), {row for row, mark in enumerate(marked) if mark and row}
    rows = first_sentences(np.array(probabilities), places, breaks, 0.3, min_words)
    sizes = [places[end] - places[start] for start, end in pairwise([*rows, len(lengths)])]
    assert rows[0] == 0
    assert min(sizes) >= max(1, min(min_words, places[-1]))
