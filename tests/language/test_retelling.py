"""Clauses become sentences that stand on their own."""

import pytest

from emplot.causality.local.setting import setting_of
from emplot.language.grammar import retellings_of
from emplot.model.text import Text
from emplot.narrative.stages import read_story

OPENINGS = {
    "en": "Mr. Hale lived by the river. Mrs. Finch was a widow. Mr. Hale often visited Mrs. Finch.\n\n",
    "de": "Herr Halm wohnte am Fluss. Frau Fink war eine Witwe. Herr Halm besuchte Frau Fink oft.\n\n",
}


def retold(language, passage):
    opening = OPENINGS[language]
    story = read_story(Text(opening + passage, language))
    setting = setting_of(story)
    return [x.text for clause in story.clauses if clause.start >= len(opening) for x in retellings_of(setting, clause)]


@pytest.mark.parametrize(
    ("language", "passage", "event"),
    [
        ("en", "Then she sold the cow.", "Mrs. Finch sold the cow."),
        ("en", '"I sold my watch," said Mr. Hale.', "Mr. Hale sold his watch."),
        (
            "en",
            '"The bridge is broken down by now, and the river is high," said Mr. Hale.',
            "Mr. Hale said that the river was high.",
        ),
        ("en", "The letter was burned by Mr. Hale.", "Mr. Hale burned the letter."),
        ("en", "He took the ring and sold it.", "Mr. Hale sold the ring."),
        ("en", "She did not open the door.", "Mrs. Finch did not open the door."),
        ("en", "Mr. Hale nodded, took off his boots, and walked into the river.", "Mr. Hale took off his boots."),
        (
            "en",
            "Mr. Hale borrowed money, and pledged the cottage for it.",
            "Mr. Hale pledged the cottage for the money.",
        ),
        ("de", "Da verkaufte sie die Kuh.", "Frau Fink verkaufte die Kuh."),
        ("de", "»Ich habe meine Uhr verkauft«, sagte Herr Halm.", "Herr Halm hatte seine Uhr verkauft."),
        ("de", "»Die Brücke ist morsch«, sagte Herr Halm.", "Herr Halm sagte, die Brücke sei morsch."),
        ("de", "Als Frau Fink die Tür aufmachte, bellte der Hund.", "Frau Fink machte die Tür auf."),
        ("de", "Sie gab ihm den Schlüssel.", "Frau Fink gab Herrn Halm den Schlüssel."),
    ],
)
def test_a_clause_is_retold_with_its_agent_named(language, passage, event):
    assert event in retold(language, passage)


@pytest.mark.parametrize(
    ("language", "passage", "deed"),
    [
        ("en", "She feared that Mr. Hale had stolen the horse.", "Mr. Hale had stolen"),
        ("en", "If Mr. Hale sold the horse, she would starve.", "Mr. Hale sold"),
        ("en", '"Did Mr. Hale sell the horse?" asked Mrs. Finch.', "Mr. Hale sold"),
        ("en", "He never sold the horse.", "Mr. Hale sold"),
        ("en", "She denied that Mr. Hale burned the barn.", "Mr. Hale burned"),
        ("de", "Sie glaubte, dass Herr Halm das Pferd gestohlen hatte.", "Herr Halm hatte"),
        ("de", "Wenn Herr Halm das Pferd verkaufte, musste sie hungern.", "Herr Halm verkaufte"),
        ("de", "»Hat Herr Halm das Pferd verkauft?« fragte Frau Fink.", "Herr Halm hat"),
    ],
)
def test_what_is_feared_supposed_asked_or_denied_is_not_stated_as_done(language, passage, deed):
    assert not [event for event in retold(language, passage) if event.startswith(deed)]


@pytest.mark.parametrize(
    ("language", "bare", "whole"),
    [("en", "Mr. Hale sat.", "Mr. Hale died."), ("de", "Herr Halm saß.", "Herr Halm starb.")],
)
def test_a_verb_alone_is_an_event_only_if_it_says_enough(language, bare, whole):
    assert retold(language, f"{bare} {whole}") == [whole]
