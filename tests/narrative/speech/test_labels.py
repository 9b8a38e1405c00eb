import pytest

import emplot
from emplot.language.annotation import parse_text
from emplot.model.text import LanguageCode
from emplot.narrative.speech.labels import labelled_speech, speaker_labels

LINES = ("You have burned the will.", "It left me nothing.", "Then I shall go to the judge.", "You shall stay here.")


def play(layout: str) -> str:
    return "\n\n".join(layout.format(*turn) for turn in zip(("HELEN", "GEORGE") * 2, LINES, strict=True))


def said(text: str, language: LanguageCode = "en") -> list[tuple[str, str]]:
    """Each direct speech after the name of its speaker."""
    plot = emplot.analyze(emplot.Text(text, language), emplot.Settings(causal=False))
    names = {character.id: character.name.title() for character in plot.characters}
    return [(names[x.speaker], text[x.start : x.end]) for x in plot.speech if x.kind == "direct"]


@pytest.mark.parametrize("layout", ["{}. {}", "{}: {}", "{}.\n\n{}", "{} (rising). {}"])
def test_each_line_of_a_play_goes_to_its_label(layout: str) -> None:
    assert said(play(layout)) == list(zip(("Helen", "George") * 2, LINES, strict=True))


def test_a_label_may_be_a_common_noun() -> None:
    text = "Richter: Wo waren Sie?\n\nZeugin: Im Garten.\n\nRichter: Allein?\n\nZeugin: Ja, ganz allein."
    speakers = [name.split()[-1] for name, _ in said(text, "de")]
    assert speakers == ["Richter", "Zeugin", "Richter", "Zeugin"]


def test_stage_directions_are_not_spoken() -> None:
    text = play("{}. {}").replace("It left me nothing.", "It left me [he turns away] nothing.")
    spoken = [text[x.start : x.end] for x in labelled_speech(parse_text(text, "en"))]
    assert spoken == [LINES[0], "It left me", "nothing.", *LINES[2:]]


def test_a_play_may_break_off_at_a_label() -> None:
    assert [words for _, words in said(play("{}. {}") + "\n\nHELEN.")] == list(LINES)


@pytest.mark.parametrize(
    "paragraphs",
    [
        ["Tom slept. It was late.", "Anne waited. It rained.", "Tom slept. It was dawn.", "Anne waited. Nobody came."],
        ["Mr. Hale came in.", "Mrs. Hale rose.", "Mr. Hale sat down.", "Mrs. Hale rang for tea."],
        ["Spring.", "I sowed.", "Summer.", "I weeded.", "Autumn.", "I reaped.", "Winter.", "I slept."],
        ["Chapter I.", "Tom left home.", "Chapter II.", "He starved.", "Chapter III.", "He wept.", "Chapter IV."],
        ["Monday. I sowed.", "Tuesday. I weeded.", "Monday. I reaped.", "Tuesday. I slept."],
        ["Yes. That was the way.", "No. It could not be.", "Yes. He would go.", "No. He would stay."],
    ],
)
def test_prose_and_headings_are_not_taken_for_a_play(paragraphs: list[str]) -> None:
    assert speaker_labels(parse_text("\n\n".join(paragraphs), "en")) == []
