"""Chapters and letters that are not in the book's language."""

import pytest

import emplot
from emplot.model.text import Text
from emplot.reading.foreign import blank_foreign_passages, foreign_passages, language_warnings
from tests.reading.editions import BOOK, plain

GERMAN = [
    "Am nächsten Morgen fuhr Nora wieder in die Stadt und verkaufte das Pferd. Sie kaufte sich dafür eine Laterne, "
    "denn die alte war ihr in den Fluss gefallen, und ohne Licht wollte sie nicht mehr über die Brücke.",
    "»Nein!«",
    "Der Zöllner sah ihr lange nach, aber er sagte nichts und schlief bald wieder ein.",
]
FRENCH = [
    "Le lendemain matin, Nora retourna en ville et vendit le cheval. Elle acheta une lanterne, car la vieille était "
    "tombée dans la rivière, et sans lumière elle ne voulait plus traverser le pont. Le gardien la regarda longtemps."
]


def passages(text):
    return [(each.language, text.content[each.start : each.end]) for each in foreign_passages(text)]


@pytest.mark.parametrize(("language", "paragraphs"), [("German", GERMAN), ("French", FRENCH)])
@pytest.mark.parametrize("verbatim", [False, True])
def test_a_foreign_chapter_stays_in_the_text_but_not_for_the_parser(read, language, paragraphs, verbatim):
    book = [BOOK[0], ("Chapter II", paragraphs), BOOK[2]]
    text = read(plain(book), verbatim=verbatim)
    assert (text.content, text.language) == (plain(book), "en")
    assert blank_foreign_passages(text).split() == plain([BOOK[0], ("Chapter II", []), BOOK[2]]).split()
    assert blank_foreign_passages(text).index("In the winter") == text.content.index("In the winter")
    (warning,) = language_warnings(text)
    assert f'in {language}: the chapter "Chapter II"' in warning


def test_an_english_chapter_in_a_german_book(read):
    text = read(plain([("Erstes Kapitel", GERMAN * 4), ("Zweites Kapitel", BOOK[2][1])]))
    assert (text.language, passages(text)) == ("de", [("English", "\n\n".join(BOOK[2][1]))])
    assert "--lang en" in language_warnings(text)[0]


def test_a_letter_is_foreign_and_a_greeting_is_not():
    story = [*BOOK[0][1], "“Guten Tag, ich bin nicht von hier.”", *BOOK[2][1], "“Yes, sir.”", *GERMAN, *BOOK[1][1]]
    text = Text(plain([("", story)]), "en")
    assert passages(text) == [("German", "\n\n".join(GERMAN))]
    assert 'the passage that begins "Am nächsten Morgen' in language_warnings(text)[0]


def test_the_foreign_part_can_be_analysed_instead(read):
    content = plain([*BOOK[:2], ("Chapter III", GERMAN)])
    chosen = read(content, chapters="3")
    assert (chosen.language, passages(chosen)) == ("de", [])
    assert {language for language, _ in passages(read(content, language="de"))} == {"English"}


def test_a_book_in_one_language_is_parsed_whole_even_as_the_other():
    for text in (Text(plain(), "en"), Text(plain(), "de"), Text("", "en")):
        assert (blank_foreign_passages(text), language_warnings(text)) == (text.content, ())


def test_a_foreign_chapter_gives_a_warning_and_no_characters_or_actions():
    content = plain([BOOK[0], ("Chapter II", GERMAN), BOOK[2]])
    plot = emplot.analyze(Text(content, "en"), emplot.Settings(causal=False))
    foreign = range(content.index(GERMAN[0]), content.index("Chapter III"))
    assert plot.text == content and "in German" in plot.warnings[0]
    assert plot.actions and not [span for span in (*plot.mentions, *plot.actions) if span.start in foreign]
