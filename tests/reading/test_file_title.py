import pytest

from emplot.analysis.settings import Settings
from emplot.analysis.stages import load_book
from emplot.reading.structure.file_title import title_from_name

FABLE = "One day a Fox saw a Crow on the branch, and he wanted her cheese. So the Fox praised her voice."


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("the_fox-and-the-crow", "The Fox and the Crow"),
        ("cheese", "Cheese"),
        ("The_Fox_And_The_Crow", "The Fox And The Crow"),
        ("The-Fox-and-the-Crow", "The Fox and the Crow"),
        ("Jean-Christophe", "Jean-Christophe"),
        ("a well-fed fox", "A well-fed Fox"),
        ("diary-1914-1918", "Diary 1914-1918"),
        ("pg1234", "pg1234"),
        ("_", "_"),
    ],
)
def test_a_files_name_becomes_a_title(name, title):
    assert title_from_name(name, FABLE) == title


def test_german_nouns_get_the_capitals_that_the_text_gives_them():
    assert title_from_name("der-alte-fuchs", "Da kam der alte Fuchs.") == "Der alte Fuchs"


def test_a_text_file_without_a_title_is_called_after_its_name_unless_one_is_given(tmp_path):
    book = tmp_path / "fox_and_crow.txt"
    book.write_text(FABLE, encoding="utf-8")
    assert load_book(book, Settings(language="en"))[0].title == "Fox and Crow"
    assert load_book(book, Settings(language="en", title="a_b"))[0].title == "a_b"
