import pytest

import emplot
from benchmarks.made_up_plots import write_corpus


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    folder = tmp_path_factory.mktemp("frames") / "out"
    meta = write_corpus(folder, 4)
    return emplot.Corpus(str(folder), meta=str(meta))


def test_books_join_the_distances_by_name(corpus):
    books, distances = corpus.books(), corpus.distances()
    assert books.loc["horror1", ["title", "genre", "scenes"]].tolist() == ["Horror 1", "horror", 33]
    assert distances["horror1"].groupby(books["genre"]).mean().idxmin() == "horror"


def test_similar_agrees_with_the_distances(corpus):
    similar = corpus.similar("Romance 2", by="series", count=2)
    expected = corpus.distances("series")["romance2"].drop("romance2").nsmallest(2)
    assert similar.set_index("name")["distance"].to_dict() == pytest.approx(expected.to_dict())


def test_a_romance_marries_at_its_end(corpus):
    marriage = corpus.arc("romance0")["marriage"]
    assert marriage.head(5).max() == 0 < marriage.tail(5).max()


def test_experiments_topics_and_motifs_are_tables(corpus):
    assert corpus.evaluate("shuffle", genres="horror").loc[0, "books"] == {"horror": 4}
    topics = corpus.topics(5)
    assert topics["speech"].sum() == pytest.approx(1)
    assert topics.attrs["accuracy"] > 0.8
    kinds, sequences = corpus.motifs()
    assert set(kinds["of"]) == {"character", "speech", "event"}
    assert ("captivity", "rescue") in set(sequences["steps"])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda corpus: corpus.distances("serie"), "Choose one of plot"),
        (lambda corpus: corpus.similar("horror0", count=-1), "at least 1"),
        (lambda corpus: corpus.topics(0), "at least 2"),
        (lambda corpus: corpus.evaluate("genres"), "Choose one of genre"),
        (lambda corpus: corpus.evaluate("genre", keep="best"), "Choose one of relevance"),
    ],
)
def test_a_wrong_argument_is_explained(corpus, call, message):
    with pytest.raises(emplot.InputError, match=message):
        call(corpus)
