"""Paragraphs, sentences and tokens."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from emplot.language.segmentation import LONGEST_SENTENCE, segment


def sentences(content, language="en"):
    cut = segment(content, language)
    return [content[cut.starts[tokens[0]] : cut.ends[tokens[-1]]] for tokens in cut.sentence_ranges()]


@pytest.mark.parametrize(
    ("language", "parts"),
    [
        ("en", ["Mr. Crane came in.", "So did I.", "Then we ate."]),
        ("en", ["“Who is there?” she asked.", "“It is I!”", "The door opened."]),
        ("en", ["He waited... and waited.", "Nobody came."]),
        ("de", ["Am 3. Mai kam Dr. Vogt.", "»Wer da?« rief sie.", "»Ich bin es.«", "Die Tür ging auf."]),
    ],
)
def test_sentences_keep_their_abbreviations_and_closing_marks(language, parts):
    assert sentences(" ".join(parts), language) == parts


@pytest.mark.parametrize(
    "content",
    [
        "One came\nand went.\n\nTwo came.",
        "One came\r\nand went.\r\n \r\nTwo came.",
        "One came\nand went.\n    Two came.",
        f"One came{' and went' * 20}.\nTwo came.",
    ],
)
def test_paragraphs_in_each_layout(content):
    cut = segment(content, "en")
    assert [cut.words[first] for first in cut.paragraphs] == ["One", "Two"]


def test_typography_does_not_change_the_words():
    plain = segment('"Schön--sehr schön..." sagte sie.', "de").words
    assert segment(unicodedata.normalize("NFD", "»Schön—_sehr_ ſchön…« sagte sie."), "de").words == plain


def test_a_text_without_punctuation_is_still_cut():
    cut = segment("and on " * 1000, "en")
    assert max(map(len, cut.sentence_ranges())) == LONGEST_SENTENCE


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text("aB1ö .!?\"'»—-_\n\r\t…\u0308;"))
def test_tokens_lie_in_order_and_miss_nothing(content):
    cut = segment(content, "en")
    edges = [edge for span in zip(cut.starts, cut.ends, strict=True) for edge in span]
    assert edges == sorted(edges)
    kept = "".join(content[start:end] for start, end in zip(cut.starts, cut.ends, strict=True))
    assert kept == "".join(content.replace("_", " ").split())
    assert [i for tokens in cut.sentence_ranges() for i in tokens] == list(range(len(cut.words)))
    assert set(cut.paragraphs) <= set(cut.sentences)
