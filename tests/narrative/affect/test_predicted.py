"""emplot's own norms."""

import unicodedata

import pytest

from emplot.narrative.affect.predicted import predicted_norms


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("en", ["murder", "table", "delight", "slumber"]),
        ("de", ["Mord", "Tisch", "Freude", "schlummern"]),
        ("en", ["bloodthirstily", "tabletops", "joyousness", "sleepily"]),
        ("de", ["Mordanschläge", "Tischplatten", "Freudenfeste", "Abendstille"]),
    ],
)
def test_common_and_rare_words_are_rated_as_a_reader_would(language, words):
    bad, plain, good, calm = predicted_norms(words, language).values()
    assert bad.valence < plain.valence < good.valence
    assert bad.arousal > max(calm.arousal, plain.arousal)


def test_spelling_does_not_change_a_rating():
    spellings = ["gräßlich", "grässlich", "GRÄSSLICH", "»gra\u0364ßlich!«", unicodedata.normalize("NFD", "gräßlich")]
    ratings = predicted_norms(spellings, "de")
    assert list(ratings) == spellings
    assert len(set(ratings.values())) == 1
    assert ratings["gräßlich"].valence < -0.5


def test_a_capital_tells_a_limb_from_poverty():
    ratings = predicted_norms(["Arm", "arm"], "de")
    assert ratings["arm"].valence < ratings["Arm"].valence - 0.1


def test_what_is_no_word_has_no_rating():
    assert predicted_norms(["1848", "--", ""], "en") == {}
