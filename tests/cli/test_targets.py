"""No `-o` replaces what is the user's, and each can be given again."""

import csv
import json
import os
import shutil
from pathlib import Path

import pytest

from benchmarks.made_up_plots import write_corpus
from emplot.output import targets

CALLS = {
    "export": (["export", "out/horror0", "--to", "csv"], ["export", "out/romance1", "--to", "dot"]),
    "compare": (["compare", "out"], ["compare", "out", "--by", "tfidf"]),
    "topics": (["topics", "out", "-n", 2], ["topics", "out", "-n", 3]),
    "report": (["report", "out"], ["report", "out", "--no-text"]),
    "causal": (["causal", "one.jsonl"], ["causal", "other.jsonl"]),
}


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(targets, "private_folder", (tmp_path / "home").joinpath)
    write_corpus(Path("out"), 2)
    for name in ("one", "other"):
        Path(f"{name}.jsonl").write_text(json.dumps({"id": name, "lang": "en", "events": ["Peter lost his purse."]}))


@pytest.mark.parametrize(("first", "second"), CALLS.values(), ids=CALLS)
def test_a_book_is_refused_and_emplots_own_file_is_replaced(command, fable, first, second):
    book = fable(Path("purse.txt")).read_bytes()
    result = command(*first, "-o", "purse.txt")
    assert (result.exit_code, Path("purse.txt").read_bytes()) == (2, book)
    assert "error: purse.txt: is not known as emplot's own" in result.stderr

    Path("made.out").touch()
    assert command(*first, "-o", "made.out").exit_code == 0
    written = Path("made.out").rename("moved.out").read_bytes()
    assert command(*second, "-o", "moved.out").exit_code == 0
    assert Path("moved.out").read_bytes() != written


def test_one_edited_table_stops_all_from_being_written(command, files_in):
    command("export", "out/horror0", "--to", "csv", "-o", "tables")
    with Path("tables/scenes.csv").open("a") as table:
        table.write("my own row\n")
    before = files_in(Path("tables"))
    assert command("export", "out/romance0", "--to", "csv", "-o", "tables").exit_code == 2
    assert files_in(Path("tables")) == before


def test_another_books_plot_is_refused_even_if_it_was_once_exported(command):
    Path("out/horror0/cast.toml").write_text("# Mine.\n")
    before = Path("out/horror0/plot.json").read_bytes()
    for book in ("horror0", "horror1"):
        assert command("export", f"out/{book}", "-o", "shared/plot.json").exit_code == 0
    for target in ("plot.json", "cast.toml"):
        assert command("export", "out/horror1", "--to", "json", "-o", f"out/horror0/{target}").exit_code == 2
    assert Path("out/horror0/plot.json").read_bytes() == before


def test_on_another_computer_reports_topics_and_equal_exports_are_still_replaced(command):
    first = {"d.csv": CALLS["compare"][0], "t.npz": CALLS["topics"][0], "c.html": CALLS["report"][0]}
    second = {"d.csv": CALLS["compare"][0], "t.npz": CALLS["topics"][1], "c.html": CALLS["report"][1]}
    for calls in (first, second):
        assert [command(*words, "-o", name).exit_code for name, words in calls.items()] == [0, 0, 0]
        shutil.rmtree("home")


@pytest.mark.skipif(os.name != "posix", reason="needs a symbolic link")
def test_a_link_does_not_lead_round_the_guard(command, fable):
    Path("link.csv").symlink_to(fable(Path("purse.txt")))
    assert command("export", "out/horror0", "-o", "link.csv").exit_code == 2


def test_a_batch_leaves_another_programs_requests_alone(command):
    Path("requests.jsonl").write_text('{"custom_id": "mine-1"}\n')
    Path("two.jsonl").write_text(json.dumps({"lang": "en", "events": ["Peter lost his purse.", "Peter wept."]}))
    result = command("causal", "two.jsonl", "--llm", "batch:.")
    assert (result.exit_code, Path("requests.jsonl").read_text()) == (1, '{"custom_id": "mine-1"}\n')


def test_a_books_name_is_no_formula_in_the_distances(command):
    Path("out/horror0").rename("out/=1+1")
    assert command("compare", "out", "-o", "distances.csv").exit_code == 0
    header, *rows = csv.reader(Path("distances.csv").read_text().splitlines())
    assert header[1] == rows[0][0] == "'=1+1"
