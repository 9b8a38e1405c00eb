import shutil
from pathlib import Path
from typing import get_args

import pytest

import emplot
from emplot.cli import export as cli
from emplot.output import export, graphs, tables


@pytest.fixture
def book(tmp_path):
    (tmp_path / "purse").mkdir()
    shutil.copy(Path(__file__).parents[1] / "output" / "plot-version-1.json", tmp_path / "purse" / "plot.json")
    return tmp_path / "purse"


def test_the_command_offers_all_that_the_library_has():
    offered = [get_args(choice) for choice in (cli.Format, cli.GraphChoice, cli.TableName)]
    assert offered == [get_args(export.Format), (*get_args(graphs.GraphName), "order"), tuple(tables.TABLES)]


def test_without_a_file_the_result_goes_to_standard_output(command, book):
    result = command("export", book, "--to", "csv", "--graph", "characters")
    assert (result.exit_code, result.stdout.splitlines()[0]) == (0, "Source,Type,Target,Weight")


@pytest.mark.parametrize(("name", "start"), [("a.gexf", "<?xml"), ("a.gv", "digraph"), ("a.mmd", "flowchart")])
def test_the_extension_chooses_the_format(command, book, name, start):
    assert command("export", book, "-o", book / name).exit_code == 0
    assert (book / name).read_text(encoding="utf-8").startswith(start)


def test_possible_links_are_drawn_on_request(command, quoting, tmp_path):
    emplot.save(quoting, tmp_path / "quoting")
    assert "possibly" in command("export", tmp_path / "quoting", "--to", "mermaid", "--possible").stdout


def test_a_folder_gets_every_table(command, book):
    command("export", book, "--to", "csv", "-o", book / "tables", "--excel", "--no-text")
    assert {file.stem for file in (book / "tables").iterdir()} == set(tables.TABLES)
    events = (book / "tables" / "events.csv").read_text(encoding="utf-8")
    assert events.startswith("\ufeffid,text")
    assert "purse" not in events


@pytest.mark.parametrize(
    "words",
    [
        (),
        ("--to", "png"),
        ("--to", "gexf", "--possible"),
        ("--to", "dot", "--excel"),
        ("--to", "html", "--graph", "causal"),
    ],
)
def test_a_wrong_call_exits_with_2(command, book, words):
    assert command("export", book, *words).exit_code == 2


def test_the_plot_is_never_written_over_by_its_own_export(command, book):
    before = (book / "plot.json").read_bytes()
    assert command("export", book, "--no-text", "-o", book / "plot.json").exit_code == 2
    assert (book / "plot.json").read_bytes() == before


def test_a_missing_book_gets_one_line(command, tmp_path):
    result = command("export", tmp_path / "nothing", "--to", "dot")
    assert (result.exit_code, len(result.stderr.splitlines())) == (1, 1)
    assert "nothing: no such file" in result.stderr


def test_another_books_report_is_not_replaced(command, book):
    other = shutil.copytree(book, book.with_name("key"))
    assert command("export", other, "--no-text", "-o", other / "report.html").exit_code == 0
    before = (other / "report.html").read_bytes()
    assert command("export", book, "-o", other / "report.html").exit_code == 2
    assert (other / "report.html").read_bytes() == before


def test_no_export_takes_the_name_of_a_books_corrections(command, book):
    assert command("export", book, "--table", "events", "-o", book / "edits.toml").exit_code == 2
    assert not (book / "edits.toml").exists()
