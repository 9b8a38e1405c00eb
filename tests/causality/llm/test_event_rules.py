import pytest

from emplot.causality.llm.book.event_rules import find_violations


@pytest.mark.parametrize(
    ("language", "event", "violation"),
    [
        ("en", "She sold the boat.", "pronoun"),
        ("en", "The wolf swallowed her.", "pronoun"),
        ("en", "The boat was sold by Martha.", "passive"),
        ("en", "Martha rowed out, Daniel tied the rope, and the barge turned.", "clauses"),
        ("en", "A storm at night.", "agent"),
        ("en", "Der Müller wollte das Haus und die Wiese nicht.", "language"),
        ("en", "Martha sold " + "the big red boat and " * 7 + "the cow.", "length"),
        ("de", "Er verkaufte das Boot.", "pronoun"),
        ("de", "Das Boot wurde von Klara verkauft.", "passive"),
        ("de", "The miller wanted the house and the field.", "language"),
    ],
)
def test_a_broken_rule_is_found(language, event, violation):
    assert violation in find_violations([event], language)[0]


def test_sound_events_pass():
    english = ["The ferryman sold his boat.", "Martha feared that the barge would sink.", "Daniel blamed himself."]
    german = ["Der Müller verkaufte sein Boot.", "Klara weigerte sich, den Schlüssel zu holen."]
    assert find_violations(english, "en") + find_violations(german, "de") == [()] * 5
