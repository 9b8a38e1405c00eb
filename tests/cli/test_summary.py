"""`emplot summary`, and the events on the first screen of `emplot analyze`."""

import re
from dataclasses import replace

import pytest

import emplot
from benchmarks.long_report import tiled
from emplot.cli.outcomes import print_outcome
from emplot.corpus.job import Outcome


def ids(output):
    return re.findall(r"^[* ] (e[\d-]+) ", output, re.MULTILINE)


def unmarked(plot):
    return replace(plot, events=tuple(replace(event, turning=False) for event in plot.events))


@pytest.fixture
def summary(command, tmp_path):
    def tell(plot, *options):
        (tmp_path / "plot.json").write_text(emplot.export(plot, "json"), encoding="utf-8")
        return command("summary", tmp_path, *options)

    return tell


def test_a_short_story_is_told_whole_under_its_chapters_with_turning_points_and_pages(summary, quoting):
    _, first, second = summary(quoting).stdout.split("\n\n")
    assert first.splitlines() == [
        "I. The Purse",
        "  e1  “Anna lived by the wood.” (page 7)",
        "  e2  Anna found a purse. (page 7)",
        "* e3  Anna hid the purse. (page 8)",
    ]
    assert ids(second) == ["e4", "e5", "e6", "e7", "e8"]  # The last is a user's own, and has no passage.


def test_the_length_can_be_chosen_and_the_turning_points_always_stay(summary, quoting):
    assert ids(summary(quoting, "--per-chapter", 0).stdout) == ["e3", "e6"]
    assert ids(summary(quoting, "--per-chapter", 2).stdout) == ["e2", "e3", "e5", "e6"]
    assert summary(quoting, "--all", "--per-chapter", 2).exit_code == 2


def test_a_novel_gets_two_events_a_chapter_unless_all_are_asked_for(summary, quoting):
    novel = tiled(unmarked(quoting), 32)
    printed = summary(novel).stdout
    assert "128 of 256 events" in printed
    assert [len(ids(chapter)) for chapter in printed.split("\n\n")[1:]] == [2] * 64
    assert len(ids(summary(novel, "--all").stdout)) == 256


def test_a_book_without_chapters_is_told_by_episodes(summary, quoting):
    parts = summary(replace(quoting, chapters=())).stdout.split("\n\n")[1:]
    assert [part.splitlines()[0] for part in parts] == ["Episode 1, scene 1", "Episode 2, scenes 3–4"]


def test_events_before_the_first_chapter_and_a_chapter_without_events_are_not_passed_over(summary, quoting):
    chapters = (emplot.Chapter(141, 241, "1"), emplot.Chapter(241, len(quoting.text), "2"))
    printed = summary(replace(quoting, chapters=chapters)).stdout
    assert "Before the first chapter\n  e1" in printed
    assert "Chapter 1\n  No event was found here." in printed


def test_a_plot_without_events_says_what_to_do(summary, quoting):
    result = summary(replace(quoting, events=(), links=(), episodes=(), pruned=()))
    assert (result.exit_code, result.stdout) == (1, "")
    assert "--no-causal" in result.stderr


def test_analyze_tells_the_turning_points_or_else_the_ten_most_important_events(quoting, tmp_path, capsys):
    def first_screen(plot, name):
        emplot.save(plot, tmp_path / name)
        print_outcome(Outcome(name=name, state="done"), tmp_path)
        return capsys.readouterr().out

    printed = first_screen(quoting, "marked")
    assert ("Turning points" in printed, ids(printed)) == (True, ["e3", "e6"])
    printed = first_screen(tiled(unmarked(quoting), 2), "unmarked")
    assert "Main events" in printed
    assert [event[:2] for event in ids(printed)] == ["e2", "e4", "e5", "e6", "e7"] * 2
