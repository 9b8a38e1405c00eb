import pytest

import emplot


def test_python_writes_what_the_command_writes_and_names_a_failed_book(command, fable, files_in, tmp_path, caplog):
    books, meta = tmp_path / "books", tmp_path / "meta.csv"
    fable(books / "anna.txt")
    (books / "blank.txt").touch()
    meta.write_text("file;title\nanna.txt;The Purse\n")

    outcomes = emplot.analyze_many(str(books), tmp_path / "python", emplot.Settings(events=3), meta=meta)
    assert [(outcome.name, outcome.state) for outcome in outcomes] == [("anna", "done"), ("blank", "failed")]
    assert "blank.txt: the file is empty" in caplog.text
    assert emplot.load(tmp_path / "python/anna").title == "The Purse"

    command("analyze", books, "-o", tmp_path / "command", "--events", 3, "--meta", meta)
    assert files_in(tmp_path / "python") == files_in(tmp_path / "command")
    assert emplot.analyze_many([books / "anna.txt"], tmp_path / "command", emplot.Settings(events=3)) == [
        emplot.Outcome("anna", "unchanged")
    ]


def test_one_title_is_not_given_to_two_books(fable, tmp_path):
    with pytest.raises(emplot.InputError, match="`title` is for one book"):
        emplot.analyze_many([fable(tmp_path / f"{x}.txt") for x in "ab"], tmp_path, emplot.Settings(title="Emma"))
