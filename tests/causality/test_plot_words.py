"""Words for turns of a plot count most where the sentence states them as a fact."""

import pytest

from emplot.causality.local.plot_words import find_plot_words, plot_word_features
from emplot.causality.local.token_index import index_tokens
from emplot.model.text import Text
from emplot.narrative.stages import read_story


@pytest.mark.parametrize(
    ("content", "language"),
    [
        ("Nora married Tom. Nora did not marry Ned. Nora might marry Sam. Nora folded her arms.", "en"),
        ("Anna heiratete Jakob. Anna heiratete Hans nicht. Anna wollte Karl heiraten. Anna nickte.", "de"),
    ],
)
def test_only_a_stated_wedding_is_grave(content, language):
    columns = plot_word_features(index_tokens(read_story(Text(content, language))))
    assert columns["happening: grave"].tolist() == [1, 0, 0, 0]
    stated, denied, wished, gesture = columns["happening: marriage"]
    assert stated > max(denied, wished)
    assert min(denied, wished) > gesture == 0


def test_a_plot_word_knows_whom_it_befalls():
    story = read_story(Text("Nora slept. Tom smiled. Ned laughed. Nora arrested Tom, while Ned slept.", "en"))
    [arrest] = find_plot_words(index_tokens(story))
    assert (arrest.kind, arrest.people) == ("capture", {"nora", "tom"})
