from pytest import approx

from emplot.causality.judging.statistics import agreement, mean_score, wilson_interval, win_rate


def test_wilsons_interval_has_its_known_values():
    assert wilson_interval(0.8, 10) == approx((0.4902, 0.9433), abs=1e-4)
    assert wilson_interval(1.0, 6) == approx((0.6097, 1.0), abs=1e-4)


def test_a_story_counts_once_and_a_split_verdict_is_a_tie():
    figures = win_rate([(1, 1), (1, 0.5), (1, 0), (0, 0)])
    assert figures["win_rate"] == 0.5625
    assert (figures["wins"], figures["ties"], figures["losses"], figures["consistent"]) == (2, 1, 1, 0.5)
    assert (figures["low"], figures["high"]) == wilson_interval(0.5625, 4)


def test_a_mean_has_students_interval_within_the_scale():
    assert mean_score([2, 3, 3, 4], 5) == approx({"mean": 3, "low": 1.7008, "high": 4.2992}, abs=1e-4)
    assert mean_score([4], 5) == {"mean": 4, "low": 0, "high": 5}


def test_agreement_is_corrected_for_chance():
    figures = agreement(["action", "action", "task", "task"], ["action", "action", "task", "action"])
    assert figures == approx({"agreement": 0.75, "kappa": 0.5, "macro_f1": (0.8 + 2 / 3) / 2})
