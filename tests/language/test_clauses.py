"""Clauses in both languages, from the real parser."""

import pytest

from emplot.language.annotation import parse_text
from emplot.language.clause import clauses_of


def clause_of(sentence, verb, language):
    parse = parse_text(sentence, language)
    found = {clause.verb: clause for clause in clauses_of(parse)}
    assert verb in found
    return found[verb], lambda tokens: [parse.tokens[i].text for i in tokens]


@pytest.mark.parametrize(
    ("language", "sentence", "verb", "agents", "patients"),
    [
        ("en", "The miller sold the horse.", "sell", ["miller"], ["horse"]),
        ("en", "The horse was sold by the miller.", "sell", ["miller"], ["horse"]),
        ("en", "The horse was sold.", "sell", [], ["horse"]),
        ("en", "The miller took his hat, opened the door and left the house.", "leave", ["miller"], ["house"]),
        ("en", "The king and the queen ate bread and cheese.", "eat", ["king", "queen"], ["bread", "cheese"]),
        ("en", "The miller gave up the search.", "give up", ["miller"], ["search"]),
        ("en", "She met a man who sold horses.", "sell", ["man"], ["horses"]),
        ("en", "There was a dog which howled, scratching the door.", "scratch", ["dog"], ["door"]),
        ("en", "The king ordered the miller to sell the horse.", "sell", ["miller"], ["horse"]),
        ("en", "There entered three men.", "enter", ["men"], []),
        ("de", "Der Müller verkaufte das Pferd.", "verkaufen", ["Müller"], ["Pferd"]),
        ("de", "Das Pferd wurde von dem Müller verkauft.", "verkaufen", ["Müller"], ["Pferd"]),
        ("de", "Den Wolf erschoß der Jäger.", "erschießen", ["Jäger"], ["Wolf"]),
        ("de", "Der Müller nahm seinen Hut und verließ das Haus.", "verlassen", ["Müller"], ["Haus"]),
        ("de", "Der König und die Königin aßen Brot und Käse.", "essen", ["König", "Königin"], ["Brot", "Käse"]),
        ("de", "Der Müller stand früh am Morgen auf.", "aufstehen", ["Müller"], []),
        ("de", "Sie traf einen Mann, der Pferde verkaufte.", "verkaufen", ["Mann"], ["Pferde"]),
        ("de", "Der Müller setzte sich.", "setzen", ["Müller"], []),
    ],
)
def test_who_does_what_to_whom(language, sentence, verb, agents, patients):
    clause, words = clause_of(sentence, verb, language)
    assert (words(clause.agents), words(clause.patients)) == (agents, patients)


@pytest.mark.parametrize(
    ("language", "sentence", "verb", "negated"),
    [
        ("en", "She did not open the door.", "open", True),
        ("en", "She never opened the door.", "open", True),
        ("en", "Nobody opened the door.", "open", True),
        ("en", "She found no key.", "find", True),
        ("en", "He had neither brothers nor cousins.", "have", True),
        ("en", "She did not only open the door, but sang.", "open", False),
        ("de", "Sie öffnete die Tür nicht.", "öffnen", True),
        ("de", "Sie fand keinen Schlüssel.", "finden", True),
        ("de", "Niemand öffnete die Tür.", "öffnen", True),
        ("de", "Sie öffnete nicht nur die Tür, sondern auch das Fenster.", "öffnen", False),
    ],
)
def test_negation(language, sentence, verb, negated):
    assert clause_of(sentence, verb, language)[0].negated is negated


@pytest.mark.parametrize(
    ("language", "sentence", "verb", "tense", "mood"),
    [
        ("en", "He had sold the horse.", "sell", "past_perfect", "statement"),
        ("en", "He had come home and taken the key.", "take", "past_perfect", "statement"),
        ("en", "He will sell the horse.", "sell", "future", "statement"),
        ("en", "Did he sell the horse?", "sell", "past", "question"),
        ("en", "If he sold the horse, they would starve.", "sell", "past", "supposed"),
        ("en", "Open the door!", "open", None, "command"),
        ("de", "Er hatte das Pferd verkauft.", "verkaufen", "past_perfect", "statement"),
        ("de", "Das Pferd war verkauft worden.", "verkaufen", "past_perfect", "statement"),
        ("de", "Das Pferd wurde verkauft.", "verkaufen", "past", "statement"),
        ("de", "Er wird das Pferd verkaufen.", "verkaufen", "future", "statement"),
        ("de", "Er hätte das Pferd verkauft.", "verkaufen", "past_perfect", "supposed"),
        ("de", "Es gibt viele Wölfe im Wald.", "geben", "present", "statement"),
    ],
)
def test_tense_and_mood(language, sentence, verb, tense, mood):
    clause, _ = clause_of(sentence, verb, language)
    assert (clause.tense, clause.mood) == (tense, mood)


def test_a_clause_of_saying_leaves_out_what_is_said():
    sentence = "»Guten Tag, mein Kind,« sprach der Wolf."
    clause, _ = clause_of(sentence, "sprechen", "de")
    assert sentence[clause.start : clause.end] == "sprach der Wolf"


def test_a_masculine_nominative_is_the_subject_even_before_a_name():
    parse = parse_text("Der Alte wies Jakob die Tür und verbot ihm das Haus.", "de")
    assert [parse.tokens[clause.subjects[0]].text for clause in clauses_of(parse)] == ["Alte", "Alte"]
