import re

import pytest

import emplot
from emplot.language.annotation import parse_text
from emplot.model.story import Gender, Mention, Speech, SpeechKind
from emplot.model.text import LanguageCode
from emplot.narrative.speakers import attribute_speakers
from emplot.narrative.speakers.turns import turns_of
from emplot.narrative.speech.utterances import find_utterances

WOMEN, MEN = ("Anne", "Lene"), ("Tom", "Henry", "Jakob", "Monks")
PEOPLE: dict[str, Gender] = {name: "female" if name in WOMEN else "male" for name in WOMEN + MEN}
ONE_PARAGRAPH = "Jakob traf Lene. »Wohin so früh?« fragte Jakob. – »Zur Mühle.« – »Was trägst du da?« – »Korn.«"


def speeches(text: str, language: LanguageCode = "en", *, told: dict[str, SpeechKind] | None = None) -> list[Speech]:
    """Each quotation, or else each of the `told` passages. Only names are mentions."""
    parse = parse_text(text, language)
    speech = [Speech(x.start, x.end, "direct") for x in find_utterances(parse)]
    turns = turns_of(parse, speech)
    speech += [Speech(text.index(x), text.index(x) + len(x), kind) for x, kind in (told or {}).items()]
    mentions = [Mention(*match.span(), match.group()) for match in re.finditer("|".join(PEOPLE), text)]
    genders = {name: gender for name, gender in PEOPLE.items() if name in text}
    found = attribute_speakers(parse, sorted(speech, key=lambda span: span.start), turns, genders, mentions, ())
    return [span for span in found if (span.kind == "direct") != bool(told)]


def attributed(
    text: str, language: LanguageCode = "en", *, told: dict[str, SpeechKind] | None = None
) -> list[tuple[str | None, str | None]]:
    return [(span.speaker, span.addressee) for span in speeches(text, language, told=told)]


def test_two_people_take_turns() -> None:
    lines = ['"Where were you?" asked Anne.', '"At the mill," said Tom.', '"All day?"', '"Since noon."', '"Why?"']
    to_tom, to_anne = ("Anne", "Tom"), ("Tom", "Anne")
    assert attributed("\n\n".join(lines)) == [to_tom, to_anne, to_tom, to_anne, to_tom]


def test_they_take_turns_within_one_paragraph_too() -> None:
    assert [speaker for speaker, _ in attributed(ONE_PARAGRAPH, "de")] == ["Jakob", "Lene", "Jakob", "Lene"]


def test_a_pronoun_in_the_speech_tag_goes_by_gender() -> None:
    text = 'Anne came in, and Tom looked up.\n\n"It is late," {} said.'
    assert [attributed(text.format(pronoun))[0][0] for pronoun in ("she", "he")] == ["Anne", "Tom"]


def test_whoever_is_called_by_name_is_spoken_to_and_answers() -> None:
    text = 'Tom and Henry sat by the fire.\n\n"Will you come, {}?" asked Anne.\n\n"Not tonight."'
    for name in ("Tom", "Henry"):
        assert attributed(text.format(name)) == [("Anne", name), (name, "Anne")]


def test_the_speech_tag_can_say_who_is_spoken_to() -> None:
    text = 'Tom and Henry sat by the fire.\n\n"It is late," said Anne to {}.'
    assert [attributed(text.format(name))[0][1] for name in ("Tom", "Henry")] == ["Tom", "Henry"]


def test_a_thought_has_no_addressee() -> None:
    text = '"Good night," said Tom.\n\n"You fool," {}.'
    for frame in ("thought Anne", "said Anne to herself"):
        assert attributed(text.format(frame))[1] == ("Anne", None)


def test_the_words_of_someone_outside_the_cast_go_to_nobody() -> None:
    text = '"One ticket, please," said Anne.\n\n"Two shillings," said the clerk.'
    assert [speaker for speaker, _ in attributed(text)] == ["Anne", None]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ('Anne went down to the quay.\n\n"Heave away!" they shouted.', "en"),
        ("Lene ging zum Brunnen. Da rief jemand: »Halt!«", "de"),
        ("Lene war allein. »Halt!« rief eine Stimme, und Lene erschrak.", "de"),
        ("Jakob ging fort. Jakob schlief ein. Der zweite: »Wo ist mein Hut?«", "de"),
        ("Die Schwestern kamen heim, riefen Lene und sprachen: »Kämm uns die Haare.«", "de"),
    ],
)
def test_the_words_of_a_group_or_of_someone_unknown_go_to_nobody(text: str, language: LanguageCode) -> None:
    assert attributed(text, language)[0][0] is None


@pytest.mark.parametrize("tag", ["a voice said", "said a voice", "somebody whispered", "a man shouted"])
def test_a_bystander_beside_the_tag_is_not_the_speaker(tag: str) -> None:
    text = (
        f'Anne was alone in the kitchen.\n\n"Put the knife down," {tag}, and Anne turned.\n\n"Who is it?" asked Anne.'
    )
    assert [speaker for speaker, _ in attributed(text)] == [None, "Anne"]


def test_whoever_acts_after_the_tag_is_not_its_subject() -> None:
    text = 'Tom came in.\n\n"Why?" asked Anne.\n\n"They are on the stairs," he said and Anne dropped the knife.'
    assert attributed(text)[1] == ("Tom", "Anne")


def test_a_name_that_looks_like_a_plural_still_speaks() -> None:
    assert attributed('"Whose is it?" asked Anne.\n\n"Mine," replied Monks.')[1][0] == "Monks"


def test_a_speech_tag_wins_however_far_its_subject_stands_from_the_verb() -> None:
    text = 'Anne went to the cupboard, took out a large box, brought it back and said to Lene:\n\n"Choose."'
    assert attributed(text) == [("Anne", "Lene")]


def test_words_to_a_group_have_no_addressee() -> None:
    text = '"It is late," said Tom.\n\n"Lock the door," said Anne to the servants.'
    assert attributed(text)[1] == ("Anne", None)


def test_nobody_calls_their_own_name() -> None:
    text = 'Anne sat down. Anne was tired. Lene stood by.\n\n"Go to bed, Anne."'
    assert attributed(text) == [("Lene", "Anne")]


def test_a_pronoun_does_not_go_to_someone_of_the_other_gender() -> None:
    assert attributed('Tom ran down the stairs. Tom was late. "Heavens!" she cried.')[0][0] is None


def test_a_speaker_who_follows_only_from_the_rules_is_doubtful() -> None:
    named, inferred, *_ = speeches(ONE_PARAGRAPH, "de")
    assert (named.speaker_certainty, inferred.speaker) == (1, "Lene")
    assert inferred.speaker_certainty is not None
    assert inferred.speaker_certainty < 0.7


def test_without_characters_speech_is_left_as_it_is() -> None:
    assert attributed('"Who is there?"\n\n"Nobody."') == [(None, None), (None, None)]


def test_indirect_and_reported_speech_go_to_the_subject_of_their_verb() -> None:
    text = "Anne told Tom that the mill had burned. Henry thanked Anne for the news."
    told: dict[str, SpeechKind] = {"that the mill had burned": "indirect", "Henry thanked Anne": "reported"}
    assert attributed(text, told=told) == [("Anne", "Tom"), ("Henry", "Anne")]


def test_speech_within_speech_goes_to_whoever_says_i() -> None:
    text = '"I told Henry that it was late," said Anne.'
    assert attributed(text, told={"that it was late": "indirect"}) == [("Anne", "Henry")]


def test_free_indirect_thought_is_that_of_whoever_was_last_the_subject() -> None:
    text = "Anne stood at the window. Would Tom never come?"
    assert attributed(text, told={"Would Tom never come?": "free_indirect"}) == [("Anne", None)]


def test_nearly_all_speech_of_the_examples_has_a_speaker(english_plot: emplot.Plot, german_plot: emplot.Plot) -> None:
    for plot in (english_plot, german_plot):
        direct = [span for span in plot.speech if span.kind == "direct"]
        known = [span for span in direct if span.speaker in {character.id for character in plot.characters}]
        assert len(known) > 0.9 * len(direct) > 10
        assert all(span.speaker != span.addressee for span in known)
