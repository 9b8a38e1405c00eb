"""Order, role, polarity and personal weight."""

import pytest

from emplot.model.story import Character, Scene
from emplot.network.centrality import with_centrality


def measured(steps, names, **valences):
    cast = [Character(name, name, valence=valences.get(name)) for name in names]
    characters, scenes = with_centrality(cast, [Scene(i, i + 1, tuple(step)) for i, step in enumerate(steps)])
    return {character.id: character for character in characters}, scenes


def test_leads_come_before_a_walk_on_and_one_who_is_only_talked_about():
    cast, _ = measured(["abc", *["ab"] * 9], "dcab")
    assert list(cast) == ["a", "b", "c", "d"]
    assert [character.role for character in cast.values()] == ["main", "main", "supporting", "supporting"]
    assert (cast["c"].centrality, cast["c"].teneto_closeness, cast["d"].centrality) == (0.1, 1, 0)


def test_joining_the_last_scene_does_not_make_a_main_character():
    cast, _ = measured([*["a"] * 9, "ab"], "ba")
    assert [(who, character.role) for who, character in cast.items()] == [("a", "main"), ("b", "supporting")]


def test_one_who_is_always_alone_is_still_the_main_character():
    assert measured(["a", "a"], "a")[0]["a"].role == "main"


def test_weight_is_the_mean_centrality_of_those_present():
    cast, scenes = measured(["ab", "", "ac", "a"], "abc")
    assert scenes[0].weight == pytest.approx((cast["a"].centrality + cast["b"].centrality) / 2, abs=1e-6)
    assert scenes[1].weight is None


def test_polarity_follows_valence_unless_that_is_faint_or_unknown():
    cast, _ = measured(["abcd"], "abcd", a=0.2, b=-0.2, c=-0.01)
    assert [character.polarity for character in cast.values()] == ["positive", "negative", None, None]
