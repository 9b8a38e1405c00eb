"""`--order story` in compare, similar, evaluate and Python."""

import csv
import json
from dataclasses import replace

import pytest

import emplot
from benchmarks.made_up_plots import made_up_plot, write_plot
from emplot.model.text import Span

SCENES, LATE = 30, 12


def ranked(plot):
    return replace(plot, events=tuple(replace(event, order=rank) for rank, event in enumerate(plot.events)))


def with_opening_told_last(plot):
    """The same story, whose first scenes are a flashback at the end."""
    cut, length = plot.scenes[LATE].start, len(plot.text)

    def moved(span):
        shift = length - cut if span.start < cut else -cut
        return replace(span, start=span.start + shift, end=span.end + shift)

    events = [replace(moved(event), scene=(event.scene - LATE) % SCENES) for event in plot.events]
    return replace(
        plot,
        text=plot.text[cut:] + plot.text[:cut],
        scenes=tuple(map(moved, plot.scenes[LATE:] + plot.scenes[:LATE])),
        words=plot.words[LATE:] + plot.words[:LATE],
        events=tuple(sorted(events, key=lambda event: event.start)),
        flashbacks=(Span(length - cut, length),),
        speech=(),
        actions=(),
    )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ordered")
    plots = [ranked(made_up_plot("horror", seed, scenes=SCENES)) for seed in range(4)]
    for name, plot in zip("abcd", plots, strict=True):
        write_plot(folder / name, plot)
    write_plot(folder / "retold", with_opening_told_last(plots[0]))
    return folder


def distance(result, one, other):
    head, *rows = csv.reader(result.stdout.splitlines())
    return float(next(row for row in rows if row[0] == one)[head.index(other)])


@pytest.mark.parametrize("by", ["plot", "series", "graph"])
def test_two_tellings_of_one_story_are_the_same_in_story_order(command, folder, by):
    assert distance(command("compare", folder, "--by", by), "a", "retold") > 0.1
    in_story_order = command("compare", folder, "--by", by, "--order", "story")
    assert distance(in_story_order, "a", "retold") == pytest.approx(0, abs=1e-6)


def test_similar_names_scenes_by_where_they_are_told(command, folder):
    found = json.loads(command("similar", folder, "retold", "--order", "story", "--json").stdout)
    nearest, scenes = found["neighbours"][0], emplot.load(folder / "retold").scenes
    assert (found["order"], nearest["name"]) == ("story", "a")
    assert nearest["scenes"][0]["own"]["scene"] >= SCENES - LATE
    assert all(scenes[pair["own"]["scene"]].start == pair["own"]["start"] for pair in nearest["scenes"])
    assert "by plot in story order:" in command("similar", folder, "retold", "--order", "story").stdout


def test_story_order_does_not_undo_a_shuffle(command, folder):
    outcome = json.loads(command("evaluate", "shuffle", folder, "--order", "story", "--json").stdout)
    assert (outcome["order"], outcome["closer_than_altered"]) == ("story", 1)


def test_python_has_the_same_choice(folder):
    corpus = emplot.Corpus(folder)
    assert corpus.distances(order="story")["a"]["retold"] == pytest.approx(0, abs=1e-6)
    assert corpus.similar("retold", order="story")["name"][0] == "a"
    assert corpus.arc("retold", order="story").to_numpy() == pytest.approx(corpus.arc("a").to_numpy(), nan_ok=True)
    assert corpus.evaluate("reorder", order="story")["order"][0] == "story"


def test_books_without_a_story_order_are_named_and_taken_as_told(command, tmp_path):
    for name, seed in (("old", 0), ("older", 1)):
        write_plot(tmp_path / name, made_up_plot("horror", seed))
    assert command("compare", tmp_path).exit_code == 0
    with pytest.raises(emplot.InputError, match="none of its books has a story order"):
        emplot.Corpus(tmp_path).distances(order="story")
    write_plot(tmp_path / "new", ranked(made_up_plot("horror", 2)))
    result = command("compare", tmp_path, "--order", "story")
    assert "2 of the books, such as old, have no story order" in result.stderr
    assert distance(result, "old", "older") == pytest.approx(distance(command("compare", tmp_path), "old", "older"))
