"""Temporal closeness against Teneto's figures and against its definition."""

from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from emplot import temporal_closeness


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        (["ab", "ac", "ab", "abc"], [0.733333, 0.65, 0.583333]),
        (["ab", "bcd", "abd"], [0.616667, 0.722222, 0.577778, 0.638889]),
        (["abc", *["ab"] * 9], [1, 1, 1]),
        ([*["ab"] * 9, "abc"], [0.590909, 0.590909, 0.181818]),
    ],
)
def test_the_figures_of_teneto(steps, expected):
    assert list(temporal_closeness(map(set, steps), method="teneto").values()) == pytest.approx(expected, abs=1e-6)


def test_by_default_an_early_walk_on_does_not_tie_with_the_leads():
    assert temporal_closeness(map(set, ["abc", *["ab"] * 9])) == pytest.approx({"a": 0.55, "b": 0.55, "c": 0.1})


def distance(steps, source, target, start):
    reached = {source}
    for arrival in range(start, len(steps)):
        if reached & steps[arrival]:
            reached |= steps[arrival]
        if target in reached:
            return arrival - start + 1
    return None


def by_definition(steps, method):
    def towards(source, target):
        found = [d for start in range(len(steps)) if (d := distance(steps, source, target, start))]
        if method == "harmonic":
            return sum(1 / d for d in found) / len(steps)
        return 1 / fmean(found) if found else 0

    names = set().union(*steps)
    return {who: fmean([towards(who, other) for other in names - {who}] or [0]) for who in names}


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sets(st.sampled_from("abcdefg"), max_size=4), max_size=12), st.sampled_from(["harmonic", "teneto"]))
def test_the_sweep_equals_the_definition(steps, method):
    assert temporal_closeness(steps, method) == pytest.approx(by_definition(steps, method))


def test_an_unknown_method_is_named():
    with pytest.raises(ValueError, match="'degree'"):
        temporal_closeness([{"a", "b"}], method="degree")
