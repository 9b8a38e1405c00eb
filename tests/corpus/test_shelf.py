import logging
from pathlib import Path

import pytest

from emplot import InputError
from emplot.corpus.receipt import write_receipt
from emplot.corpus.shelf import find_books, name_books


def shelve(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"The book {name}.")
    return [folder / name for name in names]


def analysed(named, out):
    for name, book in named.items():
        write_receipt(out / name, book, "inputs")
    return named


def test_a_folder_means_the_books_in_and_below_it(tmp_path, caplog):
    books = shelve(tmp_path, "a.txt", "deep/er/b.txt.gz")
    shelve(tmp_path, "README.md", "cover.jpg", "meta.csv", ".git/c.txt", "._a.txt", "out/report.html", "norms.txt")
    shelve(tmp_path, "old/a/plot.json", "old/a/report.html")
    with caplog.at_level(logging.INFO):
        assert find_books([tmp_path, books[0]], tmp_path / "out", [tmp_path / "norms.txt"]) == books
    assert "README.md, cover.jpg, meta.csv." in caplog.text
    assert f"--meta {tmp_path / 'meta.csv'}" in caplog.text


def test_a_folder_with_no_book_is_an_error(tmp_path):
    with pytest.raises(InputError, match="no book"):
        find_books([tmp_path], Path("out"))


def test_books_of_one_name_each_get_a_suffix_that_others_do_not_change(tmp_path):
    one, two, three, other = shelve(tmp_path, "a/tale.txt", "b/Tale.txt", "a/tale.epub", "a/other.txt")
    pair = name_books([one, two, other], tmp_path / "out")
    assert [name[:5] for name in pair] == ["tale-", "Tale-", "other"]
    trio = name_books([three, two, one, other], tmp_path / "out")
    assert len(trio) == 4
    assert pair.items() <= trio.items()


def test_books_whose_folders_are_named_alike_too_are_told_apart(tmp_path):
    books = shelve(tmp_path, "x/a/b/tale.txt", "y/a/b/tale.txt", "z/a/b/tale.txt", "w/a/b/tale.txt")
    assert list(name_books(books, tmp_path / "out").values()) == books


def test_a_later_run_never_takes_the_folder_of_another_book(tmp_path):
    (one, two), out = shelve(tmp_path, "a/tale.txt", "b/tale.txt"), tmp_path / "out"
    first = analysed(name_books([one], out), out)
    second = analysed(name_books([two], out), out)
    assert list(first) == ["tale"] != list(second)
    one.write_text("A new ending.")
    assert name_books([two, one], out) == first | second


def test_a_moved_corpus_keeps_its_folders(tmp_path):
    out = tmp_path / "out"
    before = analysed(name_books(shelve(tmp_path / "old", "tale.txt", "tale.md"), out), out)
    (tmp_path / "old").rename(tmp_path / "new")
    assert list(name_books([tmp_path / "new/tale.txt", tmp_path / "new/tale.md"], out)) == list(before)
