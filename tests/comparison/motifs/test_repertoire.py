import pytest

from emplot.comparison.motifs.repertoire import motif_topics, repertoire_of
from emplot.comparison.vocabulary import VOICES
from emplot.model.plot import Plot


def learned(books, genres, plots):
    return repertoire_of(books, genres, {voice: motif_topics(books, voice) for voice in VOICES}, plots.__getitem__)


@pytest.fixture(scope="module")
def repertoire(books, genres, plots):
    return learned(books, genres, plots)


def kind_with(repertoire, of, word):
    return next(kind for kind in repertoire.kinds if kind.of == of and word in kind.words[:5])


def test_the_villain_is_a_kind_of_character(repertoire):
    villain = next(kind for kind in repertoire.kinds if "negative, male" in kind.name)
    assert set(villain.words[:3]) == {"snarl", "seize", "threaten"}
    assert villain.books == 12
    assert all(
        passage.character.startswith("Grim") and passage.character in passage.text for passage in villain.passages
    )


def test_hauntings_are_an_event_of_horror_and_vows_a_speech_of_romance(repertoire):
    haunting, vows = kind_with(repertoire, "event", "ghost"), kind_with(repertoire, "speech", "dearest")
    assert haunting.shares["horror"] > 5 * haunting.shares["romance"]
    assert vows.shares["romance"] > 5 * vows.shares["horror"]
    assert all(len(set(haunting.words) & set(passage.text.split())) >= 3 for passage in haunting.passages)
    assert all(passage.text.startswith('"') for passage in vows.passages)


def test_captured_then_freed_recurs_in_each_genre(repertoire):
    found = [sequence for sequence in repertoire.sequences if sequence.steps == ("captivity", "rescue")]
    assert [sequence.genre for sequence in found] == [None, "horror", "romance"]
    assert found[0].count == found[1].count + found[2].count > 3 * found[0].expected
    assert all(captured.scene + 1 == freed.scene for captured, freed in found[0].examples)


def test_every_passage_is_a_span_of_its_scene(repertoire, plots):
    passages = [passage for kind in repertoire.kinds for passage in kind.passages]
    passages += [passage for sequence in repertoire.sequences for example in sequence.examples for passage in example]
    assert len(passages) > 30
    for passage in passages:
        plot = plots[int(passage.book.removeprefix("book"))]
        assert plot.text[passage.start : passage.end] == passage.text
        assert plot.scenes[passage.scene].start <= passage.start < passage.end <= plot.scenes[passage.scene].end


def test_empty_books_have_no_motifs(meeting):
    repertoire = learned([meeting(), meeting("ab")], [None, None], [Plot(title="", language="en", text="x")] * 2)
    assert repertoire.kinds == repertoire.sequences == ()
