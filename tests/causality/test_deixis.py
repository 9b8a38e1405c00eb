"""Words that point outside an event."""

import numpy as np
import pytest

from emplot.causality.local.flaws import clarity, has_flaw
from emplot.causality.local.selection import antecedent_sentences
from emplot.causality.local.token_index import index_tokens
from emplot.causality.local.wording import word_event
from emplot.language.encoder import WIDTH
from emplot.model.text import Text
from emplot.narrative.stages import read_story


def worded(content, language="en"):
    voices = index_tokens(read_story(Text(content, language)))
    sentences = range(len(voices.story.parse.sentences))
    return voices, [word_event(voices, number, np.zeros(WIDTH, np.float32)) for number in sentences]


@pytest.mark.parametrize(
    ("sentence", "flawed"),
    [
        ("Nora paid ten pounds for it.", True),
        ("Nora threw them into the river.", True),
        ("Nora took the brooch and sold it.", False),
        ("Nora took the letters and burned them.", False),
        ("It was a silver brooch.", False),
    ],
)
def test_a_thing_must_be_named(sentence, flawed):
    voices, wordings = worded(f"Nora was poor. {sentence}")
    assert has_flaw(voices, wordings[-1]) == flawed


@pytest.mark.parametrize(
    ("language", "loose", "plain"),
    [
        ("en", "Nora never believed that story.", "Nora sold the mill that evening."),
        ("en", "Nora went there at once.", "There was a fire in the mill."),
        ("de", "Der Müller wusste nichts davon.", "Der Müller verkaufte die Mühle."),
    ],
)
def test_a_word_that_points_outside_counts_against_an_event(language, loose, plain):
    voices, wordings = worded(f"{loose} {plain}", language)
    assert clarity(voices, wordings[0]) < clarity(voices, wordings[1]) == 1


def test_the_sentence_that_says_what_the_thing_is_stands_in():
    voices, wordings = worded("It was a silver brooch. The shop was dark. Nora paid ten pounds for it.")
    flawed = np.array([has_flaw(voices, wording) for wording in wordings])
    assert list(antecedent_sentences(voices, wordings, flawed)) == [(2, 0)]
