from pathlib import Path

import pytest

from emplot import InputError, Settings
from emplot.corpus.meta import meta_of, read_meta, store_row, with_row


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
    rows = meta_of(folders, table("file,genre\ndracula,horror\n"))
    assert [row.get("genre") for row in rows.values()] == ["romance", "horror", None]


def test_a_row_fills_only_what_the_call_leaves_open():
    assert with_row(Settings(narrator="Ishmael"), {"title": "Whale", "narrator": "Ahab"}) == Settings(
        narrator="Ishmael", title="Whale"
    )
    assert with_row(Settings(), {"narrator": "Victor|Walton"}).narrator is None
    assert [with_row(Settings(), {"language": code}).language for code in ("DE", "Middle English")] == ["de", None]
