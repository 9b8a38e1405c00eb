"""Folders that emplot 0.1.0 wrote are corrected in the page, without their books' files."""

import shutil
from pathlib import Path

import pytest

from emplot.editing.rerun import rerun
from emplot.model.errors import InputError

TESTS = Path(__file__).parent.parent


@pytest.fixture
def released(tmp_path, desk_for):
    return lambda path: desk_for(shutil.copytree(TESTS / path, tmp_path / "book"))


def test_opening_changes_nothing_and_a_correction_keeps_the_settings(released):
    desk = released("corpus/first-release/first")
    before = desk.text("plot.json")
    assert rerun(desk.folder, desk.reuse) == "outdated" and desk.text("plot.json") == before
    plot = desk.correct("Rename", who="thomas", name="Tom")
    assert desk.who("Thomas").name == "Tom" and desk.who("Mara").narrator and len(plot.events) <= 4


def test_the_user_s_edits_hold_beside_a_new_one(released):
    desk = released("causality/edits/first-release/ferry")
    own = {event.text for event in desk.plot.events if event.origin == "user"}
    event = next(event for event in desk.plot.events if event.origin != "user")
    plot = desk.correct("RewordEvent", event=desk.shown(event), text="Martha was the ferrywoman.")
    assert own and own | {"Martha was the ferrywoman."} <= {event.text for event in plot.events}


def test_a_graph_that_was_paid_for_stays(released):
    desk = released("causality/llm/first-release/purse")
    paid = desk.plot
    link = next(link for link in paid.links if link.origin == "llm" and link.kind == "causal")
    events = {event.id: desk.shown(event) for event in paid.events}
    plot = desk.correct("SetLink", cause=events[link.cause], effect=events[link.effect], reason="Mine.")
    assert [event.text for event in plot.events] == [event.text for event in paid.events]
    assert "Mine." in [link.reason for link in plot.links]


def test_a_setting_whose_file_is_unknown_is_named_and_the_result_stays(released):
    desk = released("corpus/first-release/second")
    before = desk.text("plot.json")
    with pytest.raises(InputError, match="--scenes"):
        desk.correct("Rename", who="thomas", name="Tom")
    assert desk.text("plot.json") == before and '"Tom"' in desk.text("cast.toml")
