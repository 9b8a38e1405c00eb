import pytest

from emplot.language.annotation import parse_text
from emplot.model.story import Speech
from emplot.model.text import LanguageCode
from emplot.narrative.speakers.turns import turns_of
from emplot.narrative.speech.utterances import find_utterances


def turns(text: str, language: LanguageCode = "en") -> list[tuple[int, str | None]]:
    """For each turn, the number of its pieces and the subject of its frame."""
    parse = parse_text(text, language)
    found = turns_of(parse, [Speech(x.start, x.end, "direct") for x in find_utterances(parse)])
    subjects = [turn.speech_tag.subject if turn.speech_tag else None for turn in found]
    words = [None if subject is None else parse.tokens[subject].text for subject in subjects]
    return [(len(turn.pieces), word) for turn, word in zip(found, words, strict=True)]


@pytest.mark.parametrize(
    ("text", "language", "subject"),
    [
        ('"Come in," said the little old man to Anne.', "en", "man"),
        ('"Come in," Anne told Tom.', "en", "Anne"),
        ('"No," she shrugged.', "en", "she"),
        ('Anne opened the door for Tom and said:\n\n"Come in."', "en", "Anne"),
        ('"Come in." Tom said nothing.', "en", None),
        ("»Herein!« rief ihm der alte Müller zu.", "de", "Müller"),
        ("Da ging der Fuchs zum Brunnen und sprach: »Komm herauf.«", "de", "Fuchs"),
        ("Richter: »Wo waren Sie gestern?«", "de", "Richter"),
        ("Der zweite: »Wo ist mein Hut?«", "de", "zweite"),
        ("Der Müller sah wohl, daß ihr das Herz klopfte und sprach: »Was fehlt dir?«", "de", "Müller"),
        ("Da trat es plötzlich in die Stube und sprach: »Guten Abend.«", "de", "es"),
        ("Jakob aber tröstete sie: »Warte nur.«", "de", "Jakob"),
        ('"Why not?" asked a sensible mother of her little boy who was crying.', "en", "mother"),
        ("»Nein,«\n\nantwortete Lene.", "de", "Lene"),
        ("Wenn sie dann noch vorbrachte: »Es kränkt mich doch«, hielt er es für harmlos.", "de", "sie"),
    ],
)
def test_a_speech_tag_names_its_subject(text: str, language: LanguageCode, subject: str | None) -> None:
    assert turns(text, language) == [(1, subject)]


def test_a_speech_tag_inside_a_speech_does_not_end_the_turn() -> None:
    assert turns('"Come in," said Anne, "and sit down."\n\n"Thank you," said Tom. "I will."') == [
        (2, "Anne"),
        (2, "Tom"),
    ]


def test_a_turn_goes_on_over_paragraphs_until_its_mark_is_closed() -> None:
    assert turns('Ned said: "I was born at sea.\n\n"At ten I ran away."\n\n"Why?"') == [(2, "Ned"), (1, None)]


def test_in_a_paragraph_that_holds_a_whole_exchange_each_speech_is_a_turn() -> None:
    text = "»Guten Tag,« sprach der Fuchs. »Schönen Dank.« »Wohin so früh?« »Zur Mühle.«"
    assert turns(text, "de") == [(1, "Fuchs"), (1, None), (1, None), (1, None)]


def test_two_verbs_of_saying_share_their_subject_across_a_speech() -> None:
    text = "Da sprach die Frau: »Du darfst mitgehen,« und dachte: »Das schafft es nie.«"
    assert {subject for _, subject in turns(text, "de")} == {"Frau"}


def test_a_speech_tag_between_two_speeches_may_belong_to_the_second() -> None:
    text = "Als der Zwerg fragte: »Wie heiße ich?« fragte die Königin: »Heißt du Kunz?«"
    assert turns(text, "de") == [(1, "Zwerg"), (1, "Königin")]
