import shutil

import pytest

from benchmarks.made_up_plots import made_up_plot, write_corpus, write_plot
from emplot.corpus.index import INDEX
from emplot.corpus.queries import CorpusQueries
from emplot.model.errors import InputError
from emplot.output import plot_json


@pytest.fixture
def folder(tmp_path):
    write_corpus(tmp_path / "out", 2)
    return tmp_path / "out"


def test_once_indexed_no_text_is_loaded(folder, monkeypatch):
    first = CorpusQueries(folder).similar("horror0", "plot", 2)
    monkeypatch.setattr(plot_json, "load", lambda path: pytest.fail(f"loaded {path}"))
    assert CorpusQueries(folder).similar("horror0", "plot", 2) == first


def test_changed_added_and_removed_books_are_noticed(folder, tmp_path):
    CorpusQueries(folder).distances("plot")
    write_plot(folder / "horror1", made_up_plot("romance", 7))
    write_plot(folder / "new", made_up_plot("horror", 8))
    shutil.rmtree(folder / "romance0")
    fresh = shutil.copytree(folder, tmp_path / "fresh", ignore=shutil.ignore_patterns(INDEX))
    assert CorpusQueries(folder).names == ["horror0", "horror1", "new", "romance1"]
    assert (CorpusQueries(folder).distances("plot") == CorpusQueries(fresh).distances("plot")).all()


def test_a_damaged_index_is_made_again(folder):
    before = CorpusQueries(folder).similar("horror0", "series+topics", 3)
    for file in (folder / INDEX).rglob("*"):
        if file.is_file():
            file.write_bytes(file.read_bytes()[:200])
    assert CorpusQueries(folder).similar("horror0", "series+topics", 3) == before


def test_a_folder_that_cannot_take_an_index_is_still_compared(folder):
    (folder / INDEX).write_text("in the way")
    assert CorpusQueries(folder).distances("plot").shape == (4, 4)


def test_a_damaged_book_is_named_and_costs_no_other(folder, caplog):
    (folder / "horror1" / "plot.json").write_text("{")
    assert CorpusQueries(folder).names == ["horror0", "romance0", "romance1"]
    assert "horror1" in caplog.text


@pytest.mark.parametrize(
    ("given", "cause"), [("absent", "no such folder"), ("horror0", "is one book"), ("..", "holds no analysed book")]
)
def test_a_wrong_folder_is_explained(folder, given, cause):
    with pytest.raises(InputError, match=cause):
        CorpusQueries(folder / given)
