"""Edits that name events as emplot 0.1.0 worded them. It wrote each plot.json in `first-release`, with those edits."""

import shutil
from pathlib import Path

import pytest

from tests.causality.edits.reading import is_linked, passages, tells

RELEASED = Path(__file__).parent / "first-release"
CHOSEN = ["pawnbroker", "kissed Alice", "had become of her scarf", "sold her cow", "old red scarf", "eel traps"]
CHOSEN_TOO = ["her own red scarf", "forgave him", "bell founder", "learned the trade"]


def check_ferry(plot):
    assert (tells(plot, "pawnbroker"), tells(plot, "kissed Alice"), plot.warnings) == ([], [], ())
    assert "her own red scarf" in passages(plot)["Martha wrapped the boy in her scarf."]
    assert "forgave him" in passages(plot)["Brother and sister made peace."]
    assert is_linked(plot, "her own red scarf", "counted forty pounds", "user")
    assert is_linked(plot, "bell founder", "learned the trade", "user")
    assert not is_linked(plot, "had become of her scarf", "sold her cow")
    assert len(plot.events) == 9


@pytest.fixture
def released(run):
    return Path(shutil.copytree(RELEASED, "out"))


@pytest.mark.parametrize("chosen", [CHOSEN, CHOSEN + CHOSEN_TOO])
def test_the_edits_of_a_folder_hold_on_every_rerun(run, released, chosen):
    first = run(chosen)
    check_ferry(first)
    assert run(chosen) == first
    check_ferry(run(CHOSEN + CHOSEN_TOO))
    assert (released / "ferry/edits.toml").read_bytes() == (RELEASED / "ferry/edits.toml").read_bytes()


def test_they_hold_if_the_file_has_changed_since(run, released):
    with (released / "ferry/edits.toml").open("a") as file:
        file.write('\n[[event]]\nfind = "Owen sent Martha a new bell for the landing."\ndrop = true\n')
    check_ferry(run([*CHOSEN, "a new bell for the landing"]))


def test_they_outlast_a_run_without_a_graph(run, released):
    run(CHOSEN, "--no-causal")
    check_ferry(run(CHOSEN, "--causal"))


def test_they_hold_for_a_fresh_folder_even_when_the_old_result_is_gone(run, released, files_in):
    before = files_in(released)
    check_ferry(run(CHOSEN, "--edits", released / "ferry/edits.toml", out="fresh"))
    assert files_in(released) == before
    (released / "ferry/plot.json").unlink()
    check_ferry(run(CHOSEN, out="fresh"))


def test_without_any_result_old_wording_is_matched_to_the_book_and_a_guess_is_named(run):
    plot = run(CHOSEN, edits=(RELEASED / "ferry/edits.toml").read_text("utf-8"))
    assert (tells(plot, "pawnbroker"), tells(plot, "kissed Alice")) == ([], [])
    assert "forgave him" in passages(plot)["Brother and sister made peace."]
    assert is_linked(plot, "bell founder", "learned the trade", "user")
    assert "line 9: 'red scarf' was taken to mean" in plot.warnings[0]


def test_german_edits_hold(run, released):
    for _ in range(2):
        plot = run(["liebte Klara noch", "Ich habe ihn verloren", "unter seinem Bett"], book="brunnen")
        assert tells(plot, "liebte Klara noch") == []
        assert "unter seinem Bett" in passages(plot)["Die Wächter fanden die Kasse bei Vogt."]
        assert is_linked(plot, "Klara zog ihn herauf", "erlaubte die Heirat", "user")
        assert "„Er gab Jakob die Hand und erlaubte die Heirat.“" in passages(plot)
        assert (tells(plot, "Ich habe ihn verloren"), plot.warnings) == ([], ())


def test_they_hold_if_their_file_lies_outside_the_folder(run, released):
    (released / "ferry/edits.toml").rename("mine.toml")
    check_ferry(run(CHOSEN, "--edits", "mine.toml"))
    check_ferry(run(CHOSEN + CHOSEN_TOO))
