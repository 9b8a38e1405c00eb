"""An event says what its sentence says, and nothing else."""

import numpy as np
import pytest

from emplot.causality.local.voices import voices_of
from emplot.causality.local.wording import wording_of
from emplot.language.encoder import WIDTH
from emplot.model.text import Span, Text
from emplot.narrative.stages import read_story


def worded(content, words, language="en"):
    story = read_story(Text(content, language))
    token = story.parse.covering(Span(content.index(words), content.index(words) + 1)).start
    return wording_of(voices_of(story), story.parse.tokens[token].sentence, np.zeros(WIDTH, np.float32))


def test_only_the_first_pronoun_becomes_a_name():
    event = worded("Tom walked to the market. He sold his watch to a pedlar. Tom went home.", "He sold")
    assert (event.text, event.quoted, event.agent) == ("Tom sold his watch to a pedlar.", False, "tom")


def test_a_lie_stays_its_speakers_words():
    event = worded(
        'Tom came in.\n\n"The miller stole the horse," said Tom, "and he sold it at the fair."', "The miller"
    )
    assert event.text == "Tom: “The miller stole the horse, and he sold it at the fair.”"
    assert event.quoted


def test_words_without_a_known_speaker_are_someones():
    event = worded(
        'The square was full.\n\n"The king is dead and the gates are open!"\n\nIt began to rain.', "The king"
    )
    assert event.text == "Someone: “The king is dead and the gates are open!”"


def test_a_narrator_is_quoted():
    event = worded("I woke early. I burned the letter in the stove. I never saw the house again.", "I burned")
    assert event.text == "The Protagonist: “I burned the letter in the stove.”"


def test_a_pronoun_that_is_not_sure_is_left_as_it_is():
    event = worded("Tom met Ned and Sam at the inn. The night was long. He lost the purse.", "He lost")
    assert (event.text, event.quoted) == ("“He lost the purse.”", True)


def test_a_speech_that_breaks_off_says_so():
    event = worded('Ann stood up.\n\n"I shall marry the captain unless--" said Ann.', "I shall")
    assert event.text == "Ann: “I shall marry the captain unless …”"


def test_german_is_quoted_with_its_own_marks():
    event = worded("Jakob trat ein.\n\n»Der Wirt hat das Pferd gestohlen«, sagte Jakob.", "Der Wirt", "de")
    assert event.text == "Jakob: „Der Wirt hat das Pferd gestohlen“"


LONG = "the old grey mare and the cart and the two long ladders and every sack of flour that lay in the dusty loft"


@pytest.mark.parametrize(
    "sentence",
    [
        f"Tom would have sold {LONG}, and he would have burned {LONG}, if his sister had not come home.",
        f"The neighbours claimed that Tom had sold {LONG}; that he had burned {LONG}.",
    ],
)
def test_a_condition_or_a_report_is_never_cut_from_what_it_holds(sentence):
    assert sentence in worded(f"Tom was poor. {sentence} Tom slept.", sentence[:12]).text


def test_a_long_sentence_is_cut_between_its_main_clauses():
    event = worded(f"Tom was poor. Tom sold {LONG}; the miller carried away {LONG}. Tom slept.", "Tom sold")
    assert event.text == f"Tom sold {LONG}."
