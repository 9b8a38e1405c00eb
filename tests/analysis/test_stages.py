"""What holds of every plot, whatever the text."""

import hashlib
import itertools

import networkx as nx
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

import emplot
from emplot import Settings
from emplot.output import plot_json

PIECES = [
    *("Anna took the key.", "She ran to Mr. Brown, because the wolf had come.", "He struck the old man", "I wept."),
    *('"Give it to me," said Peter.', "„Komm her“, sagte Klara.", "Der Wolf fraß das Mädchen.", "Er stand auf."),
    *('"', "'", "»", "--", "* * *", "CHAPTER II", "\n", "\n\n", "\r\n", "\t", "…", "😀", "e\u0301", "</script>", "1."),
]


def assert_sound(plot, folder):
    spans = [*plot.chapters, *plot.mentions, *plot.speech, *plot.scenes, *plot.actions, *plot.events]
    assert all(0 <= span.start < span.end <= len(plot.text) for span in spans)

    if plot.text:
        assert (plot.scenes[0].start, plot.scenes[-1].end) == (0, len(plot.text))
    assert all(one.end == following.start for one, following in itertools.pairwise(plot.scenes))
    for item in (*plot.actions, *plot.events):
        assert plot.scenes[item.scene].start <= item.start < plot.scenes[item.scene].end

    cast = {character.id for character in plot.characters}
    assert len(cast) == len(plot.characters)
    assert {x.speaker for x in plot.speech} | {x.agent for x in plot.events} <= cast | {None}

    graph = nx.DiGraph((link.cause, link.effect) for link in plot.links)
    graph.add_nodes_from(event.id for event in plot.events)
    assert nx.is_directed_acyclic_graph(graph)
    assert nx.number_weakly_connected_components(graph) <= 1

    emplot.save(plot, folder)
    assert emplot.load(folder) == plot


@settings(max_examples=30, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(st.lists(st.sampled_from(PIECES), max_size=25).map(" ".join), st.sampled_from(["en", "de"]))
@example("", "en")
@example(" \n", "de")
@example("It rained.", "en")
def test_any_text_gives_a_sound_plot(tmp_path_factory, content, language):
    plot = emplot.analyze(emplot.Text(content, language))
    assert plot.text == content
    assert_sound(plot, tmp_path_factory.mktemp("plot"))


def test_the_english_example_is_about_martha(english_plot, tmp_path):
    assert_sound(english_plot, tmp_path)
    assert english_plot.language == "en"
    assert "Martha" in english_plot.characters[0].name
    assert len(english_plot.scenes) > 2
    assert any(link.kind == "causal" for link in english_plot.links)
    assert any(scene.relevance for scene in english_plot.scenes)


def test_the_german_example_is_about_klara(german_plot, tmp_path):
    assert_sound(german_plot, tmp_path)
    assert german_plot.language == "de"
    assert any("Klara" in character.name for character in german_plot.characters[:2])


def test_provenance_knows_files_by_their_content_and_not_their_place(fable, tmp_path):
    plots = []
    for place in (tmp_path / "here", tmp_path / "there"):
        book = fable(place / "purse.txt")
        (place / "norms.csv").write_text("word,valence,arousal\nweep,1,7\ncake,9,4\nroad,5,2\n")
        plots.append(emplot.analyze(book, Settings(norms=place / "norms.csv")))
    assert plot_json.dumps(plots[0]) == plot_json.dumps(plots[1])
    assert plots[0].provenance.source_sha256 == hashlib.sha256(book.read_bytes()).hexdigest()
    assert plots[0].provenance.settings["norms"] == hashlib.sha256((place / "norms.csv").read_bytes()).hexdigest()


def test_a_text_can_be_cut_to_its_chapters():
    chapters = (emplot.Chapter(0, 12, "I"), emplot.Chapter(12, 22, "II"))
    plot = emplot.analyze(emplot.Text("It rained.\n\nIt snowed.", "en", chapters=chapters), Settings(chapters="2"))
    assert plot.text == "It snowed."


@pytest.mark.parametrize(
    ("book", "said"), [("Once upon a time\nit rained.", "emplot.Text"), (emplot.Text("Il pleut.", "fr"), "'fr'")]
)
def test_a_text_given_wrongly_is_refused(book, said):
    with pytest.raises(emplot.InputError, match=said):
        emplot.analyze(book)


@pytest.mark.parametrize(
    "wrong", [{"language": "fr"}, {"events": 0}, {"llm": "oracle"}, {"llm": "batch:x", "causal": False}]
)
def test_impossible_settings_are_refused_when_they_are_made(wrong):
    with pytest.raises(emplot.InputError):
        Settings(**wrong)
