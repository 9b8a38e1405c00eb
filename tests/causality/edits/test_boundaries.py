"""Splitting and joining scenes."""

import pytest

import emplot
from tests.causality.edits.test_world import entry

MILL, TEA, KISS = "That evening Daniel went secretly", "Alice made tea", "She kissed Alice"
SCENES = ("Twelve years passed", "The next morning Martha", MILL, "On Friday a thick fog")


@pytest.fixture
def analyze(english_example, tmp_path):
    """The example in five given scenes, unless `scenes` is None."""
    (tmp_path / "scenes.txt").write_text("\n".join(SCENES))

    def edited(*entries, **settings):
        (tmp_path / "edits.toml").write_text("".join(entries))
        files = {"scenes": tmp_path / "scenes.txt", "edits": tmp_path / "edits.toml"}
        return emplot.analyze(english_example, emplot.Settings(**files | settings))

    return edited


def starts(plot):
    return [scene.start for scene in plot.scenes]


def present(plot, words):
    scene = next(x for x in plot.scenes if words in plot.text[x.start : x.end])
    return {one.name.split()[0] for one in plot.characters if one.id in scene.present}


@pytest.mark.parametrize("settings", [{}, {"scenes": None}, {"causal": False}])
def test_a_scene_begins_at_the_sentence_and_the_others_stay(analyze, settings):
    before, plot = analyze(**settings), analyze(entry("boundary", passage="I only wish it were"), **settings)
    assert starts(plot) == sorted([*starts(before), plot.text.index('"I only wish')])
    assert (len(plot.words), plot.warnings) == (len(plot.scenes), ())
    assert all(plot.scenes[x.scene].start <= x.start < plot.scenes[x.scene].end for x in (*plot.actions, *plot.events))


def test_a_joined_scene_has_the_people_of_both(analyze):
    before, plot = analyze(), analyze(entry("boundary", passage="bent over a map", drop=True))
    assert starts(plot) == [start for start in starts(before) if start != plot.text.index(MILL)]
    assert ("Alice" in present(before, MILL), "Alice" in present(plot, MILL)) == (False, True)


def test_a_move_is_one_of_each_and_a_place_can_be_given_to_the_new_scene(analyze):
    move = entry("boundary", passage=MILL, drop=True) + entry("boundary", passage=KISS)
    plot = analyze(entry("scene", passage=MILL, place="the long road"), move)
    assert [plot.text[start:].startswith(KISS) for start in starts(plot)] == [False, False, False, True, False]
    [road] = (place.id for place in plot.places if place.name == "the long road")
    assert [scene.place == road for scene in plot.scenes] == [False, False, False, True, False]


def test_where_a_scene_begins_already_if_only_with_a_heading_nothing_changes(analyze):
    plot = analyze(entry("boundary", passage="Twelve years passed"), scenes=None)
    assert (starts(plot), plot.warnings) == (starts(analyze(scenes=None)), ())


def test_an_edit_that_does_not_fit_is_named_and_the_others_hold(analyze):
    plot = analyze(
        entry("boundary", passage="leading a lame pony", drop=True),
        entry("boundary", passage="a dragon flew over the hill"),
        entry("boundary", passage="said Martha"),
        entry("boundary", passage=TEA),
    )
    expected = ("line 1: the passage 'leading a lame pony' is in the first scene", "no passages", "passages have")
    assert all(words in warning for words, warning in zip(expected, plot.warnings, strict=True))
    assert plot.text.index(TEA) in starts(plot)
