from dataclasses import replace

from emplot.language.annotation import parse_text
from emplot.language.people import is_speaker
from emplot.narrative.speech.verbs import speech_verb_class


def test_verbs_are_classed_with_their_particles():
    parse = parse_text("He said so, thought better of it, went on, and went home.", "en")
    classes = [speech_verb_class(parse, token) for token in parse.tokens if token.pos == "VERB"]
    assert classes == ["saying", "thinking", "framing", None]


def test_a_german_verb_of_saying_is_known_though_the_parser_makes_up_its_lemma():
    parse = parse_text("Der Müller erwiderte nichts.", "de")
    assert speech_verb_class(parse, replace(parse.tokens[2], lemma="erwideren")) == "saying"


def test_only_some_verbs_of_saying_make_their_subject_a_character():
    parse = parse_text("The kettle whispered a word. The letter mentioned a name.", "en")
    assert [token.text for token in parse.tokens if is_speaker(parse, token)] == ["kettle"]
