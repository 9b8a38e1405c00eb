import numpy as np
import pytest
from scipy.spatial.distance import cdist

from emplot.comparison.choices import Variant
from emplot.comparison.experiments import genre_outcome, run_experiment
from emplot.comparison.significance import auc, paired_effect, sign_flip_p_value


def on_a_line(*groups):
    points = np.concatenate(groups)[:, None]
    places = np.split(np.arange(len(points)), np.cumsum([len(group) for group in groups])[:-1])
    return genre_outcome(cdist(points, points), dict(zip("abcdefg", places, strict=False)), Variant(), seed=0)


def test_two_pairs_of_books_by_hand():
    outcome = on_a_line([0, 1], [10, 11])
    assert outcome.score == 1
    assert outcome.gap == pytest.approx(9)
    assert outcome.p_value == pytest.approx(1 / 3, abs=0.04)  # One of the three ways to pair four books.
    assert {box.label: box.mean for box in outcome.boxes} == {"within a": 1, "within b": 1, "a to b": 10}


def test_meaningless_genres_are_seldom_significant():
    chance = np.random.default_rng(0)
    p_values = [on_a_line(chance.normal(size=6), chance.normal(size=9)).p_value for _ in range(12)]
    assert 0.3 < np.mean(p_values) < 0.7


def test_many_genres_get_a_box_each_against_the_rest():
    outcome = on_a_line(*([10 * k, 10 * k + 1] for k in range(5)))
    assert len(outcome.parts) == 10
    assert [box.label for box in outcome.boxes if not box.baseline] == [f"{x} to the others" for x in "abcde"]


@pytest.mark.parametrize("experiment", ["genre", "shuffle", "reorder"])
def test_plot_passes_on_books_with_a_planted_arc(books, genres, experiment):
    (outcome,) = run_experiment(experiment, books, genres, [Variant("plot")])
    assert outcome.score == 1
    assert outcome.p_value < 0.01
    assert outcome.effect_size > 1
    assert max(x.median for x in outcome.boxes if x.baseline) < min(x.median for x in outcome.boxes if not x.baseline)


def test_word_counts_cannot_see_a_shuffle(books, genres):
    (outcome,) = run_experiment("shuffle", books, genres, [Variant("tfidf")])
    assert (outcome.score, outcome.p_value, outcome.effect_size) == (0, 1, None)


def test_the_seed_decides_the_outcome(books, genres):
    first, again, other = (run_experiment("shuffle", books, genres, [Variant("series")], seed=x) for x in (1, 1, 2))
    assert first == again
    assert first[0].gap != other[0].gap


def test_the_scenes_that_matter_tell_genres_apart_better_than_random_ones(books, genres):
    relevant, drawn = run_experiment("genre", books, genres, [Variant("series", x, 5) for x in ("relevance", "random")])
    assert relevant.gap > drawn.gap


def test_the_statistics_have_their_known_values():
    assert auc(np.array([2.0, 3.0]), np.array([1.0, 2.0])) == 0.875
    assert paired_effect(np.array([1.0, 2.0, 3.0])) == 2
    assert sign_flip_p_value(np.array([1.0, 2.0, 3.0]), np.random.default_rng(0)) == pytest.approx(1 / 8, abs=0.02)
