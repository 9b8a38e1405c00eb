"""The parser's output as plain values."""

import pytest

from emplot.language.parser import parse_arrays, parse_from, pipeline
from emplot.language.segmentation import segment
from emplot.model.text import LANGUAGE_NAMES, Span


def parsed(content, language):
    return parse_from(parse_arrays(segment(content, language), language), content, language)


@pytest.mark.parametrize(
    ("language", "content", "subject"),
    [
        ("en", "It rained.\n\n“Come in,” she said. The old wolves howled.", "nsubj"),
        ("de", "Es regnete.\n\n»Herein«, sagte sie. Die alten Wölfe heulten.", "sb"),
    ],
)
def test_a_later_paragraph_has_its_own_offsets_and_trees(language, content, subject):
    parse = parsed(content, language)
    verb = parse.tokens[-2]
    wolves = parse.child(verb, subject)
    assert (verb.head, verb.sentence, verb.paragraph) == (verb.i, 2, 1)
    assert wolves.lemma.lower() == "wolf"
    assert wolves.has("Number=Plur")
    assert len(parse.subtree(wolves)) == 3
    assert content[wolves.start : wolves.end] == wolves.text
    assert parse.covering(Span(wolves.start + 1, verb.start + 1)) == range(wolves.i, verb.i + 1)
    assert all(parse.tokens[token.head].sentence == token.sentence for token in parse.tokens)


def test_a_semicolon_starts_a_tree_but_no_sentence():
    parse = parsed("The wolf howled; the sheep fled.", "en")
    assert len(parse.sentences) == 1
    assert [token.text for token in parse.tokens if token.head == token.i] == ["howled", "fled"]


def test_a_blank_text_has_no_tokens():
    parse = parsed(" \n", "en")
    assert (parse.tokens, parse.sentences) == ([], [])


@pytest.mark.parametrize("language", LANGUAGE_NAMES)
def test_every_tag_has_its_string_although_most_strings_are_not_loaded(language):
    nlp = pipeline(language)
    assert [tag for tag in nlp.pipe_labels["tagger"] if tag not in nlp.vocab.strings] == []
