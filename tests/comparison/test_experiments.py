import numpy as np
import pytest
from scipy.spatial.distance import cdist

from emplot.comparison.choices import Variant
from emplot.comparison.experiments import genre_result, run_experiment
from emplot.comparison.significance import auc, auc_interval, paired_effect, share_interval, sign_flip_p_value
from evaluation.measures.intervals import coverage


def on_a_line(*groups):
    points = np.concatenate(groups)[:, None]
    indices = np.split(np.arange(len(points)), np.cumsum([len(group) for group in groups])[:-1])
    return genre_result(cdist(points, points), dict(zip("abcdefg", indices, strict=False)), Variant(), seed=0)


def test_two_pairs_of_books_by_hand():
    outcome = on_a_line([0, 1], [10, 11])
    assert outcome.score == 1
    assert outcome.gap == pytest.approx(9)
    assert outcome.p_value == pytest.approx(1 / 3, abs=0.04)  # One of the three ways to pair four books.
    assert {box.label: box.mean for box in outcome.boxes} == {"within a": 1, "within b": 1, "a to b": 10}


def test_meaningless_genres_are_seldom_significant():
    rng = np.random.default_rng(0)
    p_values = [on_a_line(rng.normal(size=6), rng.normal(size=9)).p_value for _ in range(12)]
    assert 0.3 < np.mean(p_values) < 0.7


@pytest.mark.parametrize("more", [(), ([30, 31], [40, 41], [50, 52])])
def test_a_perfect_result_lies_beyond_its_reference_even_if_one_genre_is_loose(more):
    outcome = on_a_line([-9, -6, 1, 3], [4, 4.1, 4.2, 4.3], *more)
    assert outcome.score == 1
    assert all(box.mean > box.reference for box in outcome.boxes if not box.baseline)
    if not more:
        loose, _, between = outcome.boxes
        assert between.mean < loose.mean


def test_a_perfect_score_on_few_books_is_less_sure_than_on_many():
    few, many = (on_a_line(np.arange(count), 100 + np.arange(count)) for count in (4, 14))
    assert few.score == many.score == few.interval[1] == 1
    assert few.interval[0] < 0.5 < 0.7 < many.interval[0] < 1
    assert (few.verdict, many.verdict) == ("perfect, but on few books", "above chance")


@pytest.mark.parametrize(("sizes", "apart"), [((4, 4), 2), ((14, 14), 0), ((5, 30), 2), ((6, 6, 6), 3)])
def test_the_interval_of_an_auc_holds_about_as_often_as_it_claims(sizes, apart):
    assert 0.92 < coverage(sizes, apart, corpora=200) <= 1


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
    assert share_interval(81 / 263, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)  # Newcombe's example of 1998.
    assert share_interval(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)
    assert sum(auc_interval(0.5, [9, 20])) == pytest.approx(1)
    assert paired_effect(np.array([1.0, 2.0, 3.0])) == 2
    assert sign_flip_p_value(np.array([1.0, 2.0, 3.0]), np.random.default_rng(0)) == pytest.approx(1 / 8, abs=0.02)
