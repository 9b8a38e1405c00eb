"""`emplot analyze` on one book, as a user calls it."""

import json
import os
import subprocess
import sys

import pytest

import emplot
from emplot.analysis import stages


@pytest.fixture
def book(fable, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return fable(tmp_path / "purse.txt")


@pytest.fixture
def no_work(monkeypatch):
    """Fail the test if the long work begins."""
    monkeypatch.setattr(stages.models, "fetch_for", lambda language: pytest.fail("the work began"))


def test_a_book_becomes_three_files_and_a_few_lines(command, english_example, english_plot, tmp_path):
    result = command("analyze", english_example, "-o", tmp_path)
    folder = tmp_path / "the-ferry-bell"
    assert result.exit_code == 0
    assert emplot.load(folder) == english_plot
    assert "Martha" in (folder / "report.html").read_text("utf-8")
    assert "Martha" in (folder / "cast.toml").read_text("utf-8")
    assert f"Who     {english_plot.characters[0].name}" in result.stdout
    assert max(english_plot.events, key=lambda event: event.importance).text in result.stdout
    assert str(folder / "report.html") in result.stdout
    assert command("analyze", english_example, "-o", tmp_path).stdout == result.stdout


def test_flags_reach_their_stages(command, english_example, tmp_path):
    def plot(*flags):
        assert command("analyze", english_example, "-o", tmp_path, "--name", "bell", *flags).exit_code == 0
        return emplot.load(tmp_path / "bell")

    few = plot("--events", 4, "--min-scene-words", 5000, "--bonds")
    assert (len(few.events), len(few.scenes), few.provenance.settings["bonds"]) == (4, 1, True)
    part = plot("--chapters", "2-3", "--no-causal", "--title", "Two Chapters", "--author", "Nobody")
    assert (part.title, part.author) == ("Two Chapters", "Nobody")
    assert [chapter.title for chapter in part.chapters] == ["II", "III"]
    assert not part.events


def test_a_users_scenes_and_kinds_are_used(command, book, tmp_path):
    (tmp_path / "scenes.txt").write_text("That night Anna could not sleep\n")
    (tmp_path / "kinds.csv").write_text("kind,word\nbaking,bake\n")
    assert command("analyze", book, "--scenes", "scenes.txt", "--kinds", "kinds.csv").exit_code == 0
    assert [scene.kinds["baking"] > 0 for scene in emplot.load("out/purse").scenes] == [False, True]


def test_standard_input_is_a_book(command, book):
    for text in (book.read_text(), book.read_text() + "It  rained all\nday in the old town."):
        assert command("analyze", "-", "--lang", "en", "--verbatim", stdin=text).exit_code == 0
        assert emplot.load("out/stdin").text == text
    assert command("analyze", "-", stdin="").stderr.startswith("error: standard input: the file is empty")


@pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")
@pytest.mark.parametrize("name", ["$HOME `touch run` $(touch run)", "Anna's purse", 'a "b" \\ !c'])
def test_the_next_command_can_be_pasted_into_a_shell(command, book, name, tmp_path):
    said = command("analyze", book.rename(tmp_path / f"{name}.txt")).stdout
    pasted = said.partition("Next    emplot summary")[2].splitlines()[0]
    words = subprocess.run(f"printf '%s\\n' {pasted}", shell=True, capture_output=True, text=True, check=True).stdout
    assert words.splitlines()[0] == f"out/{name}"
    assert not (tmp_path / "run").exists()


def test_an_edited_cast_is_picked_up_and_never_overwritten(command, book, tmp_path):
    command("analyze", book)
    cast = tmp_path / "out/purse/cast.toml"
    edited = cast.read_text("utf-8").replace('name = "Peter"', 'name = "Piet"') + "# Checked on Monday.\n"
    cast.write_text(edited, "utf-8")
    assert "Piet" in command("analyze", book).stdout
    assert cast.read_text("utf-8") == edited

    (tmp_path / "other.toml").write_text(edited.replace('"Piet"', '"Pedro"'), "utf-8")
    result = command("analyze", book, "--cast", "other.toml")
    assert "Pedro" in result.stdout
    assert "cast.toml is kept but not used" in result.stderr
    assert cast.read_text("utf-8") == edited


def test_a_cast_that_nobody_edited_follows_the_book(command, book, fable, tmp_path):
    command("analyze", book)
    command("analyze", fable(book, "Clara"))
    assert "Clara" in (tmp_path / "out/purse/cast.toml").read_text("utf-8")


def test_edits_beside_the_results_are_picked_up(command, book, tmp_path):
    (tmp_path / "out/purse").mkdir(parents=True)
    (tmp_path / "out/purse/edits.toml").write_text('[[event]]\npassage = "the rent was due"\ntext = "The rent rose."\n')
    assert command("analyze", book).exit_code == 0
    assert "The rent rose." in [event.text for event in emplot.load("out/purse").events]


def test_a_title_cannot_steer_the_terminal(command, book, tmp_path):
    (tmp_path / "meta.csv").write_text("file,title,author\npurse.txt,Overruled,Nobody\n")
    result = command("analyze", book, "--meta", "meta.csv", "--title", "The\x1b[2J Purse")
    assert "Purse, by Nobody" in result.stdout
    assert "\x1b" not in result.stdout


@pytest.mark.parametrize("content", [None, b"", bytes(range(256)) * 4])
def test_a_missing_empty_or_binary_file_gets_one_line(command, book, content, no_work, tmp_path):
    if content is not None:
        (tmp_path / "bad.txt").write_bytes(content)
    result = command("analyze", "bad.txt")
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert result.stderr.startswith("error: bad.txt: ")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("flag", ["--cast", "--edits", "--norms", "--kinds", "--scenes", "--meta", "--booknlp", "-o"])
def test_a_bad_file_or_folder_is_refused_before_the_work(command, book, flag, no_work, tmp_path):
    (tmp_path / "bad").write_bytes(bytes(range(256)))
    for path in ("bad", "bad/missing"):
        result = command("analyze", book, flag, path)
        assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
        assert result.stderr.startswith("error: bad")


def test_a_newer_emplots_results_are_only_replaced_by_force(command, book, tmp_path):
    newer = tmp_path / "out/purse/plot.json"
    newer.parent.mkdir(parents=True)
    newer.write_text('{"version": 99, "format": "emplot-plot"}')
    result = command("analyze", book)
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert "written by a newer emplot" in result.stderr
    assert json.loads(newer.read_text())["version"] == 99
    assert command("analyze", book, "--force").exit_code == 0
    assert emplot.load(newer).characters


def test_a_single_sentence_gives_an_honest_result(command, book):
    book.write_text("It rained all day, and the river was very high.")
    result = command("analyze", book)
    plot = emplot.load("out/purse")
    assert (result.exit_code, len(plot.scenes), plot.characters) == (0, 1, ())
    assert not [link for link in plot.links if link.kind == "causal"]
    assert "No characters were found." in result.stdout


def test_help_lists_the_options_in_sections(command):
    shown = command("analyze", "--help").stdout
    assert shown.index("Cast and scenes:") < shown.index("--narrator NAME") < shown.index("The causal graph:")


def test_a_broken_cast_in_the_folder_is_named_and_kept(command, book, no_work, tmp_path):
    (tmp_path / "out/purse").mkdir(parents=True)
    (tmp_path / "out/purse/cast.toml").write_text("[anna\n")
    result = command("analyze", book)
    assert result.exit_code == 1
    assert "cast.toml" in result.stderr
    assert (tmp_path / "out/purse/cast.toml").read_text() == "[anna\n"


@pytest.mark.parametrize(
    "flags",
    [
        ["--lang", "fr"],
        ["--events", "0"],
        ["--llm", "oracle"],
        ["--dry-run"],
        ["--name", "../elsewhere"],
        ["--name", "one", "second.txt"],
        ["--title", "One", "second.txt"],
        ["--chapters", "III"],
        ["--no-such-flag"],
    ],
)
def test_a_wrong_call_has_status_2(command, book, flags, no_work):
    assert command("analyze", book, *flags).exit_code == 2


def test_a_batch_holds_the_requests_of_all_books_and_has_status_3(command, book, fable, tmp_path):
    result = command("analyze", book, fable(tmp_path / "other.txt", "Clara"), "--llm", "batch:asked")
    assert result.exit_code == 3
    assert "requests.jsonl" in result.stderr
    lines = (tmp_path / "asked/requests.jsonl").read_text("utf-8").splitlines()
    assert {name for name in ("Anna", "Clara") for line in lines if name in str(json.loads(line))} == {"Anna", "Clara"}
    assert not (tmp_path / "out").exists()


def test_a_dry_run_only_counts(command, book, no_work, tmp_path):
    result = command("analyze", book, "--llm", "batch:asked", "--dry-run")
    assert result.exit_code == 0
    assert "requests" in result.stdout.lower()
    assert list(tmp_path.iterdir()) == [book]


def test_another_process_gives_the_same_bytes_on_an_ascii_console_without_dask(
    command, german_example, files_in, tmp_path
):
    command("analyze", german_example, "-o", tmp_path / "here", "--name", "Schlüssel")
    script = "import sys, emplot.cli\ntry: emplot.cli.main()\nfinally: assert not {'dask', 'torch'} & {*sys.modules}"
    words = [sys.executable, "-c", script, "analyze", german_example, "-o", tmp_path / "there", "--name", "Schlüssel"]
    done = subprocess.run(words, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert done.returncode == 0, done.stderr
    assert b"Schl?ssel" in done.stdout
    assert files_in(tmp_path / "there") == files_in(tmp_path / "here")
