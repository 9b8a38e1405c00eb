"""Scenes in story time."""

from dataclasses import replace

import pytest

from emplot.comparison.alterations import in_order
from emplot.comparison.outline import outline_of
from emplot.comparison.story_order import scenes_in_story_order
from emplot.model.causal import Event, ExpertIndex
from emplot.model.plot import Plot
from emplot.model.story import Scene
from emplot.model.text import Span

INDEX = ExpertIndex("specific", "dynamic", "episodic", "initiate", "current", "current", "resolved")


def told(scenes, ranks):
    """Scenes of ten characters, of which `F` is a flashback. Each has one event of the given rank, or none."""
    events = [
        Event(id=f"e{k}", text="", start=10 * k, end=10 * k + 2, scene=k, stac="action", index=INDEX, order=rank)
        for k, rank in enumerate(ranks)
        if rank is not None
    ]
    return Plot(
        title="",
        language="en",
        text="x" * 10 * len(scenes),
        scenes=tuple(Scene(10 * k, 10 * k + 10) for k in range(len(scenes))),
        flashbacks=tuple(Span(10 * k, 10 * k + 10) for k, kind in enumerate(scenes) if kind == "F"),
        events=tuple(events),
    )


@pytest.mark.parametrize(
    ("scenes", "ranks", "expected"),
    [
        ("..FF", [1, 3, 0, 2], (2, 0, 3, 1)),  # A confession that begins before the book does.
        (".FF.", [2, 0, 1, 3], (1, 2, 0, 3)),  # A frame.
        (".FF.", [None, 0, 1, None], (1, 2, 0, 3)),  # A frame in which nothing happens.
        ("..FFF.", [1, None, None, 0, None, 2], (2, 3, 4, 0, 1, 5)),  # Scenes without events go with their neighbours.
        ("..F.", [0, 1, None, 2], (0, 1, 2, 3)),  # Nothing says where this flashback belongs.
        ("...", [1, 2, 0], (0, 1, 2)),  # A cause that is told late does not take its scene along.
    ],
)
def test_a_flashback_moves_to_where_its_events_are_ranked(scenes, ranks, expected):
    assert scenes_in_story_order(told(scenes, ranks)) == expected


def test_a_remark_about_the_past_does_not_move_its_scene():
    plot = replace(told("...", [1, 2, 0]), flashbacks=(Span(20, 22),))
    assert scenes_in_story_order(plot) == (0, 1, 2)


def test_a_plot_whose_events_have_no_rank_stays_as_it_is_told(quoting):
    book = outline_of("purse", replace(quoting, events=tuple(replace(x, order=None) for x in quoting.events)))
    assert book.story_order is None
    assert in_order(book, "story") is book


def test_a_book_is_put_into_story_order_only_once():
    once = in_order(outline_of("", told("..FF", [1, 3, 0, 2])), "story")
    assert [landmark.scene for landmark in in_order(once, "story").landmarks] == [2, 0, 3, 1]
