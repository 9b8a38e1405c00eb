import pytest

import emplot
from emplot.language.annotation import parse_text
from emplot.narrative.speech.unquoted import find_unquoted_tags

WITHOUT_MARKS = """Die Mutter stand am Herd, als Jakob in die Stube trat.

Wo bist du gewesen? rief die Mutter.

In der Mühle, sagte Jakob, und setzte sich an den Tisch.

Um Gottes willen! rief die Mutter.

Ich habe Hunger, antwortete Jakob."""


def tags(text: str) -> list[str]:
    parse = parse_text(text, "de")
    spans = (parse.span(bare.tag) for bare in find_unquoted_tags(parse, [False] * len(parse.tokens)))
    return [text[span.start : span.end] for span in spans]


def test_a_tag_follows_an_outcry_or_a_comma() -> None:
    assert tags(WITHOUT_MARKS) == ["rief die Mutter", "sagte Jakob", "rief die Mutter", "antwortete Jakob"]


@pytest.mark.parametrize("text", ["Als er kam, sagte er nichts.", "Die Mutter rief die Kinder."])
def test_narration_with_a_verb_of_saying_is_no_tag(text: str) -> None:
    assert tags(text) == []


def test_words_without_marks_are_the_speech_of_whom_their_tag_names() -> None:
    plot = emplot.analyze(emplot.Text(WITHOUT_MARKS, "de"), emplot.Settings(causal=False))
    names = {character.id: character.name for character in plot.characters}
    said = [(names[x.speaker], WITHOUT_MARKS[x.start : x.end].rstrip(",?!")) for x in plot.speech if x.kind == "direct"]
    assert said == [
        ("die Mutter", "Wo bist du gewesen"),
        ("Jakob", "In der Mühle"),
        ("die Mutter", "Um Gottes willen"),
        ("Jakob", "Ich habe Hunger"),
    ]
