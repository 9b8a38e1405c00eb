import logging
from pathlib import Path

import pytest

from emplot import InputError
from emplot.corpus.discovery import find_books


def write_books(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"The book {name}.")
    return [folder / name for name in names]


def test_a_folder_means_the_books_in_and_below_it(tmp_path, caplog):
    books = write_books(tmp_path, "a.txt", "deep/er/b.txt.gz")
    write_books(tmp_path, "README.md", "cover.jpg", "meta.csv", ".git/c.txt", "._a.txt", "norms.txt")
    write_books(tmp_path, "old/a/.receipt.json", "old/a/plot.json", "old/a/report.html")
    with caplog.at_level(logging.INFO):
        assert find_books([tmp_path, books[0]], tmp_path / "out", [tmp_path / "norms.txt"]) == books
    assert "README.md, cover.jpg, meta.csv." in caplog.text
    assert f"--meta {tmp_path / 'meta.csv'}" in caplog.text


def test_a_workbook_called_meta_is_pointed_out_too(tmp_path, caplog):
    write_books(tmp_path, "a.txt", "meta.xlsx", "meta.jpg")
    with caplog.at_level(logging.INFO):
        find_books([tmp_path], tmp_path / "out")
    assert (caplog.text.count("--meta"), f"--meta {tmp_path / 'meta.xlsx'}" in caplog.text) == (1, True)


def test_a_folder_with_no_book_is_an_error(tmp_path):
    with pytest.raises(InputError, match="no book"):
        find_books([tmp_path], Path("out"))


@pytest.mark.parametrize("out", ["lib", "lib/poe", "lib/results"])
def test_results_among_the_books_hide_none_and_are_none(command, fable, tmp_path, out):
    names = {"anna.txt": "Anna", "anna/clara.txt": "Clara", "poe/edith/edith.txt": "Edith"}
    books, out = {fable(tmp_path / "lib" / name, hero) for name, hero in names.items()}, tmp_path / out
    assert command("analyze", tmp_path / "lib", "-o", out).exit_code == 0
    assert command("report", out).exit_code == 0
    assert command("export", out / "anna", "--to", "mermaid", "-o", tmp_path / "lib/graph.md").exit_code == 0
    assert command("export", out / "anna", "-o", tmp_path / "lib/shared.html").exit_code == 0
    assert set(find_books([tmp_path / "lib"], out)) == books
    assert "3 books: 3 unchanged." in command("analyze", tmp_path / "lib", "-o", out).stdout


def test_notes_in_a_folder_of_results_are_no_book(command, fable, tmp_path):
    book = fable(tmp_path / "anna.txt")
    command("analyze", tmp_path, "-o", tmp_path / "out")
    write_books(tmp_path, "out/anna/notes.txt")
    assert find_books([tmp_path], tmp_path / "out") == [book]
