from pathlib import Path

import pytest

from emplot import InputError, Settings
from emplot.corpus.meta import read_meta, rows_of_books, store_row, with_row


@pytest.fixture
def table(tmp_path):
    def write(text):
        (tmp_path / "meta.csv").write_bytes(text.encode())
        return tmp_path / "meta.csv"

    return write


def test_a_table_from_a_spreadsheet_is_matched_by_name(table, caplog):
    path = table(
        "\ufeffFile;GENRE;Narrator\r\n;;\r\nEmma.TXT.gz;romance;\r\ndr.jekyll;true\xa0crime;\r\nlost.txt;crime;\r\n"
    )
    rows = read_meta(path, {"emma": None, "dr.jekyll": Path("dr.jekyll.txt"), "dr": None, "unlisted": None})
    assert {name: row["genre"] for name, row in rows.items()} == {"emma": "romance", "dr.jekyll": "true crime"}
    assert "no book matches lost.txt." in caplog.text


def test_folders_tell_apart_two_books_with_one_file_name(table):
    books = {"tale-1": Path("grimm/tale.txt"), "tale-2": Path("poe/tale.txt")}
    path = table("file,genre\npoe\\tale.txt,horror\ngrimm/tale.txt,fairy\n")
    assert {name: row["genre"] for name, row in read_meta(path, books).items()} == {
        "tale-1": "fairy",
        "tale-2": "horror",
    }
    assert read_meta(path, {"tale": Path("grimm/tale.txt")})["tale"]["genre"] == "fairy"


def test_two_rows_that_disagree_about_one_book_are_refused(table):
    with pytest.raises(InputError, match="both describe the book emma"):
        read_meta(table("file,genre\nemma,romance\nEmma,satire\n"), {"emma": None})


def test_later_commands_find_the_stored_row_unless_given_another(table, tmp_path):
    folders = [tmp_path / name for name in ("emma", "dracula", "unlisted")]
    store_row(folders[0], {"genre": "romance"})
    store_row(folders[1], {"genre": "travel"})
    rows = rows_of_books(folders, table("file,genre\ndracula,horror\n"))
    assert [row.get("genre") for row in rows.values()] == ["romance", "horror", None]


def test_a_row_fills_only_what_the_call_leaves_open():
    assert with_row(Settings(narrator="Ishmael"), {"title": "Whale", "narrator": "Ahab"}) == Settings(
        narrator="Ishmael", title="Whale"
    )
    assert with_row(Settings(), {"narrator": "Victor|Walton"}).narrator is None
    assert [with_row(Settings(), {"language": code}).language for code in ("DE", "Middle English")] == ["de", None]


@pytest.mark.parametrize(
    ("written", "fits"),
    [
        ("poe/first.txt", False),
        ("poe/first", False),
        ("old/grimm/first.txt", False),
        ("C:\\Books\\poe\\first.txt", False),
        ("grimm/first.txt", True),
        ("./new/Grimm/first", True),
        ("../new/grimm/first.txt", True),
        ("C:\\Books\\grimm\\first.txt", True),
        ("/Users/ann/grimm/first.txt", True),
        ("first.txt", True),
    ],
)
def test_a_row_that_names_a_folder_is_only_for_the_book_in_it(table, tmp_path, caplog, written, fits):
    rows = read_meta(table(f"file,title\n{written},The Raven\n"), {"first": tmp_path / "new/grimm/first.txt"})
    assert ("first" in rows, "no book matches" in caplog.text) == (fits, not fits)


def test_a_bare_name_that_fits_two_books_goes_to_the_one_beside_the_table_or_is_refused(table, tmp_path):
    path = table("file,title\nfirst.txt,The Raven\n")
    books = {"first-1": tmp_path / "first.txt", "first-2": tmp_path / "poe/first.txt"}
    with pytest.raises(InputError, match="fits both"):
        read_meta(path, books)
    books["first-1"].touch()
    assert list(read_meta(path, books)) == ["first-1"]


@pytest.mark.parametrize(
    "header", ["Datei;Titel;Autor*in;Erzähler;Sprache;Gattung", "File name;titel;Author(s);narator;lang;genres"]
)
def test_german_and_misspelt_headers_are_read(table, header):
    row = read_meta(table(f"{header}\nemma;Emma;Austen;Nan;en;romance\n"), {"emma": None})["emma"]
    assert with_row(Settings(), row) == Settings(title="Emma", author="Austen", narrator="Nan", language="en")
    assert row["genre"] == row[header.split(";")[-1].lower()] == "romance"


def test_other_columns_are_not_taken_for_misspelt_ones(table, caplog):
    header = "file,narration,subtitle,gender,land,actor,date,time,genre2"
    row = read_meta(table(f"{header}\nemma{',x' * 8}\n"), {"emma": None})["emma"]
    assert list(row) == header.split(",")
    assert 'is read as "' not in caplog.text


def test_genre_and_gattung_side_by_side_stay_apart(table):
    row = read_meta(table("file,Gattung,genre\nemma,Roman,romance\n"), {"emma": None})["emma"]
    assert (row["gattung"], row["genre"]) == ("Roman", "romance")


def test_a_missing_value_is_no_title_even_if_it_was_stored(table, tmp_path):
    assert read_meta(table("file,title,narrator\nemma,NA,NA\n"), {"emma": None}) == {"emma": {"file": "emma"}}
    store_row(tmp_path / "emma", {"title": "NA", "genre": "romance"})
    assert rows_of_books([tmp_path / "emma"]) == {"emma": {"genre": "romance"}}
