"""Story order as the links and any given ranks decide it."""

from hypothesis import given
from hypothesis import strategies as st

from emplot.causality.order import with_story_order
from emplot.model.causal import Event, ExpertIndex, Link

INDEX = ExpertIndex("specific", "dynamic", "episodic", "initiate", "current", "current", "resolved")


def happening(told, *links, ranks=None, kind="causal"):
    """The events of `told`, one letter each, in story order. A link is the letters of a cause and its effect."""
    ranks = ranks or [None] * len(told)
    events = [Event(id=x, text=x, stac="action", index=INDEX, order=n) for x, n in zip(told, ranks, strict=True)]
    ranked = with_story_order(events, [Link(cause=a, effect=b, kind=kind) for a, b in links], None)
    assert [event.id for event in ranked] == list(told)
    assert sorted(event.order for event in ranked) == list(range(len(told)))
    return "".join(event.id for event in sorted(ranked, key=lambda event: event.order))


def test_a_list_of_events_happens_as_it_is_told():
    assert happening("abcd", "ab", "ad") == "abcd"
    assert happening("") == ""


def test_a_cause_that_is_told_late_moves_to_just_before_its_effect():
    assert happening("abcde", "eb") == "aebcd"


def test_it_takes_its_own_causes_along():
    assert happening("abcde", "eb", "de") == "adebc"


def test_a_link_that_is_only_possible_moves_nothing():
    assert happening("abcde", "eb", kind="possible") == "abcde"


def test_given_ranks_are_kept():
    assert happening("abcd", "db", ranks=[7, 3, 5, 0]) == "dbca"


def test_an_event_without_a_rank_follows_the_one_told_before_it():
    assert happening("xaybc", ranks=[None, 2, None, 0, 1]) == "bcxay"


def test_an_event_ranked_before_its_cause_moves_and_the_rest_stays():
    assert happening("abcd", "bd", ranks=[1, 2, 3, 0]) == "abdc"


@given(st.permutations("abcdefg"), st.permutations(range(7)), st.sets(st.tuples(st.integers(0, 6), st.integers(0, 6))))
def test_no_cause_comes_after_its_effect(true_order, ranks, pairs):
    links = [true_order[a] + true_order[b] for a, b in pairs if a < b]
    found = happening("abcdefg", *links, ranks=ranks)
    assert all(found.index(cause) < found.index(effect) for cause, effect in links)
