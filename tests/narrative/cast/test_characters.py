"""Who counts as a character, and what each is called."""

import numpy as np

from emplot.language.annotation import annotate
from emplot.language.people import propose_candidates
from emplot.narrative.cast.canonical_names import TellerClusters
from emplot.narrative.cast.characters import select_characters
from emplot.narrative.cast.clusters import Clusters
from emplot.narrative.cast.names import name_forms
from emplot.narrative.mentions import build_document
from emplot.narrative.mentions.probes import apply_probes
from emplot.narrative.mentions.table import NONE


def names(content: str, whose: str, language: str = "en", narrator: int = NONE) -> list[str]:
    """The cast if the text's phrases belong, in order, to the clusters that the letters of `whose` stand for."""
    parse, encoding = annotate(content, language)
    document = build_document(
        parse, encoding, apply_probes(encoding), [], propose_candidates(parse, [False] * len(parse.tokens), {})
    )
    assert len(document.phrases) == len(whose)
    labels = np.array([whose.index(letter) for letter in whose])
    clusters = Clusters(document, name_forms(document), labels, np.zeros(0, int))
    return [
        character.name
        for character in select_characters(clusters, labels, TellerClusters({narrator}, narrator)).values()
    ]


def test_no_two_characters_show_the_same_name():
    assert names("The man came. The man sat. The man rose. The man left.", "aabb") == ["the man", "the second man"]
    twice = "Der Mensch kam. Der Mensch saß. Der Mensch schlief. Der Mensch ging."
    assert names(twice, "aabb", "de") == ["der Mensch", "der zweite Mensch"]


def test_a_father_is_named_after_his_child_only_if_it_is_sure_whose_he_is():
    story = "Tom came. His father sat. His father left."
    assert names(story, "aabab") == ["Tom", "Tom's father"]
    assert "the father" in names("Tom came. Bill sang. His father sat. His father left.", "acabcb")


def test_a_figure_is_called_by_a_role_that_far_outnumbers_the_name():
    assert names("Mr. Gray came. " + "The doctor sat. " * 12, "a" * 13) == ["the doctor"]
    assert names("Mr. Gray came. " + "The doctor sat. " * 3, "a" * 4) == ["Mr. Gray"]


def test_a_narrator_is_not_named_after_an_office():
    calls = "Guten Tag, Herr {0}! Danke, Herr {0}! Gute Nacht, Herr {0}! "
    office = calls.format("Justitiarius") + "Da kam der Justitiarius. Da ging der Justitiarius."
    assert names(office, "a" * 5, "de", narrator=0) == ["der Erzähler"]
    assert names(calls.format("Brandt"), "a" * 3, "de", narrator=0) == ["Herr Brandt"]


def test_stray_pronouns_make_no_character_unless_they_are_a_lead():
    assert names("Ann sang. " * 12 + "He came. He left.", "a" * 12 + "bb") == ["Ann"]
    assert names("Ann sang. He came. He left.", "abb") == ["the man", "Ann"]


def test_a_man_in_general_is_no_character():
    assert names("Ann sang. A man must eat, and he must sleep.", "abb") == ["Ann"]


def test_one_mention_makes_a_character_only_in_a_tiny_text():
    assert names("Ann sang. " * 30 + "Tom slept.", "a" * 30 + "b") == ["Ann"]
    assert names("Ann sang. Tom slept.", "ab") == ["Ann", "Tom"]


def test_those_who_are_cited_or_sworn_by_are_no_characters(read):
    english = "Ann had fine hair. King Solomon would have envied it, and he would have wept. Ann looked like Judith."
    assert read(english).names == ["Ann"]
    german = "»Das hat dir der Teufel gesagt, das hat dir der Teufel gesagt!« schrie Hans. Dann ging Hans heim."
    assert read(german, "de").names == ["Hans"]


def test_a_devil_who_takes_part_is_a_character(read):
    story = "Der Teufel kam zur Mühle. »Mach auf«, sagte der Teufel, und er klopfte."
    assert read(story, "de").names == ["der Teufel"]


def test_a_name_that_is_a_things_word_is_a_character_if_it_keeps_acting(read):
    story = (
        "Im Garten wuchsen Rapunzeln. Rapunzel saß im Turm. Am Abend sang Rapunzel. Da weinte Rapunzel sehr. "
        "Dann schlief Rapunzel ein. Am Morgen lachte Rapunzel. Da ließ Rapunzel die Haare herab."
    )
    assert read(story, "de").names == ["Rapunzel"]


def test_what_is_only_carried_about_is_no_character(read):
    story = (
        "Ida Brandt set out at dawn, and she carried the register under her arm. At the ford she met Paul Renner. "
        "A gust tore the register from her hand. Paul ran after it, but the register had fallen into the stream. "
        "Ida dried the register by the fire, and he helped her. Nobody spoke of the register again."
    )
    assert sorted(name.split()[0] for name in read(story).names) == ["Ida", "Paul"]


def test_an_animal_that_keeps_speaking_is_a_character(read):
    story = (
        'Ida walked into the wood. "Who goes there?" said the Owl. "Only me," said Ida. The Owl turned its head. '
        '"Then bring mice," said the Owl. Ida shook her head, and the Owl flew off.'
    )
    assert sorted(read(story).names) == ["Ida", "the Owl"]
