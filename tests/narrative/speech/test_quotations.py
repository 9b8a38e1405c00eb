import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from emplot.language.annotation import parse_text
from emplot.model.text import LanguageCode
from emplot.narrative.speech.quotations import find_quotations
from emplot.narrative.speech.utterances import is_utterance


def quoted(text: str, language: LanguageCode = "en") -> list[str]:
    parse = parse_text(text, language)
    return [text[found.start : found.end] for found in find_quotations(parse) if is_utterance(parse, found)]


@pytest.mark.parametrize("marks", ["“”", '""', "‘’", "''", "»«", "«»", "„“", '„"', "›‹", "‚‘", "””", "`'"])
def test_every_convention_gives_the_same_speech(marks: str) -> None:
    first, second, third = (words.join(marks) for words in ("Das geht nicht,", "ich hab's versucht.", "Warum?"))
    text = f"{first} sagte Lene, {second} Sie stand auf.\n\n{third} fragte er."
    assert quoted(text, "de") == [first, second, third]


def test_guillemets_may_stand_apart_from_their_words() -> None:
    assert quoted("« Come in, » she said, « and sit down. »\n\nHe sat.") == ["« Come in, »", "« and sit down. »"]


@pytest.mark.parametrize(("opening", "closing"), ["''", "‘’"])
def test_apostrophes_neither_open_nor_close_single_marks(opening: str, closing: str) -> None:
    first = f"{opening}I ain't goin' to the boys' room, 'tis too cold,{closing}".replace("'", closing)
    first = opening + first[1:]
    second = f"{opening}Then stay{closing}"
    text = f"{first} said Ned. The girls{closing} door was shut.\n\n{second}, said his aunt."
    assert quoted(text) == [first, second]


def test_an_elided_word_and_a_possessive_do_not_make_a_quotation() -> None:
    text = "In the 'nineties the town grew.\n\nIts bankers built on the farmers' land.\n\n\"A pity,\" said Ned."
    assert quoted(text) == ['"A pity,"']


def test_a_plural_possessive_does_not_close_a_speech_that_goes_on() -> None:
    tale = ["'I went to the mill.", "'The wheel had stopped, and the millers' dog was gone.", "'So I came home.'"]
    assert quoted("\n\n".join(["'Where were you?' asked Anne.", *tale])) == ["'Where were you?'", *tale]


@pytest.mark.parametrize("marks", ['""', "“”"])
def test_an_inch_mark_is_no_quotation_mark(marks: str) -> None:
    first, second = (words.join(marks) for words in ("Let me see.", "It will do,"))
    assert quoted(f"{first} The plank was 7{marks[1]} wide and badly warped. {second} said Ned.") == [first, second]


def test_a_speech_may_end_in_a_number() -> None:
    assert quoted('"I lodge at number 7", said Ned. "Come up."') == ['"I lodge at number 7"', '"Come up."']


@pytest.mark.parametrize("inner", ["'Run!'", '"Run!"'])
def test_a_quotation_within_speech_stays_part_of_it(inner: str) -> None:
    speech = f'"He shouted {inner} and so I ran,"'
    assert quoted(f"{speech} said Ned.") == [speech]


def test_speech_goes_on_over_paragraphs_that_repeat_the_opening_mark() -> None:
    tale = ['"I was born at sea.', '"At ten I ran away.', '"Now I am here."']
    assert quoted("\n\n".join(["Ned began.", *tale, "Nobody spoke."])) == tale


def test_speech_goes_on_over_paragraphs_without_a_mark_until_it_is_closed() -> None:
    tale = ["»Ich bin auf See geboren.", "Mit zehn lief ich fort.", "Nun bin ich hier.«"]
    assert quoted("\n\n".join(["Jan begann.", *tale, "Niemand sprach."]), "de") == tale


def test_one_unclosed_mark_does_not_flip_the_rest() -> None:
    text = '"Wait here.\n\nShe left, and he waited an hour.\n\nAt last she called, "Come up!" He went. "Well?" he said.'
    assert quoted(text) == ['"Wait here.', '"Come up!"', '"Well?"']


def test_marks_beside_dashes_are_read_by_what_is_open() -> None:
    assert quoted('"I thought"--he stopped--"that you--"--and he fled.') == ['"I thought"', '"that you--"']


def test_scare_quotes_and_titles_are_not_speech() -> None:
    text = 'Her "cousin" had read "The Mill on the Floss" twice, and lodged at the "Red Lion." He said "no" to tea.'
    assert quoted(text) == ['"no"']


def test_a_dash_opens_speech_only_in_a_book_without_marks() -> None:
    dashed = "—Who is there?"
    assert quoted(f"He knocked.\n\n{dashed}") == [dashed]
    assert dashed not in quoted("\n\n".join([*['"Good morning," he said.'] * 5, dashed]))


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.sampled_from([*"\"'“”»«’—", " ", " ", "\n\n", "no", "Ned", ", ", "."]), max_size=30).map("".join))
def test_quotations_lie_in_order_inside_any_text(text: str) -> None:
    edges = [edge for found in find_quotations(parse_text(text, "en")) for edge in (found.start, found.end)]
    assert [0, *edges, len(text)] == sorted([0, *edges, len(text)])
