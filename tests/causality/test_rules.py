import pytest

from emplot.causality.rules import index_by_rule
from emplot.causality.sentences import read_sentences


@pytest.mark.parametrize(
    ("sentence", "language", "genericity"),
    [
        ("The man opened the door.", "en", "specific"),
        ("Children are afraid of the dark.", "en", "generic"),
        ("Man schließt abends die Tür.", "de", "generic"),
    ],
)
def test_each_language_has_its_own_words_for_people_in_general(sentence, language, genericity):
    (read,) = read_sentences([sentence], language)
    assert index_by_rule(read).genericity == genericity
