"""An event says what its sentence says, and nothing else."""

from dataclasses import replace

import numpy as np
import pytest

from emplot.causality.local.flaws import find_flaws
from emplot.causality.local.token_index import index_tokens
from emplot.causality.local.wording import word_event
from emplot.language.encoder import WIDTH
from emplot.model.story import Telling
from emplot.model.text import Span, Text
from emplot.narrative.stages import read_story


def worded(content, words, language="en"):
    return worded_in(read_story(Text(content, language)), words)


def worded_in(story, words):
    content = story.text.content
    token = story.parse.covering(Span(content.index(words), content.index(words) + 1)).start
    return word_event(index_tokens(story), story.parse.tokens[token].sentence, np.zeros(WIDTH, np.float32))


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


def test_a_long_sentence_keeps_the_part_in_which_something_happens():
    event = worded(
        f"Tom was poor. Tom looked at {LONG}; the miller died in the night of a fever. Tom slept.", "Tom looked"
    )
    assert event.text == "“… the miller died in the night of a fever.”"


def test_a_long_sentence_may_end_before_a_further_deed():
    event = worded(f"Tom was poor. Tom sold the mill to the baker, and looked at {LONG}. Tom slept.", "Tom sold")
    assert event.text == "Tom sold the mill to the baker."


@pytest.mark.parametrize("sentence", ["For a year Tom worked at the mill.", "So great was the flood that Tom fled."])
def test_only_a_connective_is_dropped_from_the_opening(sentence):
    assert worded(f"Tom was poor. {sentence} Tom slept.", sentence).text == sentence
    assert worded("Tom was poor. But Tom worked at the mill. Tom slept.", "But").text == "Tom worked at the mill."


def test_a_person_who_is_named_later_in_the_sentence_is_named_once():
    event = worded("Tom was poor. In his heart Tom hated the miller. Tom slept.", "In his")
    assert event.text == "In his heart Tom hated the miller."


@pytest.mark.parametrize("sentence", ["Tom would have sold the mill.", "Had the miller sold the mill?"])
def test_what_is_only_supposed_or_asked_is_quoted(sentence):
    assert worded(f"Tom was poor. {sentence} Tom slept.", sentence).text == f"“{sentence}”"


def test_an_apostrophe_opens_no_quotation():
    event = worded("Jakob trat ein. Am Abend mußt' Jakob das Pferd verkaufen. Jakob schlief.", "Am Abend", "de")
    assert "Am Abend mußt' Jakob das Pferd verkaufen." in event.text
    assert "‚" not in event.text


def test_a_speaker_is_not_the_one_whom_the_speech_calls_by_name():
    story = read_story(Text('Tom met Ann.\n\n"Tom, the jury has set you free," said Ann.', "en"))
    assert worded_in(story, "Tom, the").text.startswith("Ann: ")
    mistaken = replace(story, speech=tuple(replace(x, speaker="tom") for x in story.speech))
    assert worded_in(mistaken, "Tom, the").text.startswith("Someone: ")


def test_one_of_several_narrators_is_not_named_without_a_sign():
    content = "Ann woke. " + "The night was long. " * 20 + "I burned the letter in the stove. I left. I wept."
    story, change = read_story(Text(content, "en")), content.index("I burned")
    tellings = Telling(0, change, 1, "another"), Telling(change, len(content), 1, "ann")
    assert worded_in(replace(story, tellings=tellings), "I burned").text.startswith("The narrator: ")


@pytest.mark.parametrize(
    ("sentence", "flaw"),
    [
        ("Tom sold the mill to the baker.", None),
        ("No money for the poor old miller.", "no main clause"),
        ("Tom opened the letter and read:\n\nThe mill is lost.", "breaks off"),
    ],
)
def test_a_fault_of_form_is_found(sentence, flaw):
    story = read_story(Text(f"Tom was poor. {sentence} Tom slept.", "en"))
    flaws = find_flaws(index_tokens(story), worded_in(story, sentence))
    assert flaws[flaw] if flaw else not any(flaws.values())
