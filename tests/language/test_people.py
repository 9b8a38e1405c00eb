import pytest

from emplot.language.annotation import parse_text
from emplot.language.german.nouns import person_noun
from emplot.language.people import propose_candidates


def forms(content: str, language: str) -> list[str]:
    parse = parse_text(content, language)
    found = propose_candidates(parse, [False] * len(parse.tokens), {})
    return [phrase.form for phrase in found if phrase.kind != "pronoun" and not phrase.predicate]


@pytest.mark.parametrize(
    ("word", "nominative", "gender"),
    [("Königs", "König", "male"), ("Gräfin", "Gräfin", "female"), ("Müllerstochter", "Müllerstochter", "female")],
)
def test_german_nouns_for_people_are_known_in_any_case_and_compound(word, nominative, gender):
    noun = person_noun(word)
    assert (noun.word, noun.gender) == (nominative, gender)


@pytest.mark.parametrize("word", ["Perlmutter", "Oberschenkel", "Tisch"])
def test_things_that_end_like_people_are_none(word):
    assert person_noun(word) is None


def test_german_phrases_are_put_in_the_nominative():
    assert forms("Sie gab dem alten Manne Herrn Walthers Brief.", "de") == ["der alte Mann", "Herr Walther"]


def test_plurals_similes_and_denials_refer_to_nobody():
    assert forms("The boys ran like a thief, but no man saw the old woman.", "en") == ["the old woman"]
    assert forms("Die Knaben liefen wie ein Dieb, aber kein Mensch sah die alte Frau.", "de") == ["die alte Frau"]
