"""Flashbacks, and where they put events in story time."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

from emplot.causality.order import with_story_order
from emplot.model.causal import Event, ExpertIndex
from emplot.model.story import Telling
from emplot.model.text import Span, Text, place_of
from emplot.narrative.stages import read_story
from emplot.reading.assembly import assemble_verbatim
from emplot.reading.plain import read_plain
from emplot.world.chronology import with_flashbacks

INDEX = ExpertIndex("specific", "dynamic", "episodic", "initiate", "current", "current", "resolved")
CONFESSION, FRAME, BRIEF = (
    (Path(__file__).parent / "stories" / f"{name}.txt").read_text(encoding="utf-8").strip()
    for name in ("confession", "frame", "brief")
)


@cache
def read(content, language="en"):
    chapters = assemble_verbatim(read_plain(content), content).chapters
    return with_flashbacks(read_story(Text(content, language, chapters=chapters)))


def span_of(story, words):
    assert story.text.content.count(words) == 1
    start = story.text.content.index(words)
    return Span(start, start + len(words))


def is_earlier(story, words):
    return place_of(span_of(story, words).start, story.flashbacks) is not None


def in_story_order(story, *told):
    spans = [span_of(story, words) for words in told]
    events = [
        Event(id=words, text=words, start=span.start, end=span.end, stac="action", index=INDEX)
        for words, span in zip(told, spans, strict=True)
    ]
    return [event.text for event in sorted(with_story_order(events, [], story), key=lambda event: event.order)]


def test_a_sentence_in_the_past_perfect_is_earlier_and_the_scene_around_it_is_not():
    story = read(CONFESSION)
    assert is_earlier(story, "had buried her husband")
    assert not any(is_earlier(story, words) for words in ("shook the rain", "filled two cups", "took a spade"))


def test_the_past_told_in_dialogue_is_earlier_and_talk_of_the_present_is_not():
    story = read(CONFESSION)
    assert all(is_earlier(story, words) for words in ("my father owned", "I dug a hole", "I married John Cole"))
    assert not any(is_earlier(story, words) for words in ("Will you take sugar", "I am here about the deed"))


def test_german_marks_its_past_perfect_too():
    story = read(BRIEF, "de")
    assert is_earlier(story, "das Leben gerettet")
    assert not any(is_earlier(story, words) for words in ("Der Wirt brachte", "Jetzt trank er", "brach das Siegel"))


def test_a_first_person_narrators_ordinary_past_tense_is_not_earlier():
    content = (
        "I came to the mill on a wet morning. I shook the rain from my hat and knocked twice. Nobody came.\n\n"
        "I took a spade from the wall and walked into the orchard. I dug until the spade struck metal. "
        "Then I lifted the box and carried it to my cart."
    )
    assert read(content).flashbacks == ()


@pytest.mark.parametrize(("content", "language"), [(CONFESSION, "en"), (FRAME, "en"), (BRIEF, "de")])
def test_flashbacks_are_sorted_and_do_not_overlap(content, language):
    edges = [edge for span in read(content, language).flashbacks for edge in (span.start, span.end)]
    assert edges
    assert edges == sorted(edges)


@pytest.mark.parametrize("content", ["", "Rain.", "* * *"])
def test_a_text_without_a_clause_has_none(content):
    assert with_flashbacks(read_story(Text(content, "en"))).flashbacks == ()


def test_a_confession_happens_before_the_visit_and_keeps_its_own_order():
    visit, cards, theft, digging = "Mr. Ashby came", "they played cards", "I drew the deed", "He dug under"
    assert in_story_order(read(CONFESSION), visit, cards, theft, digging) == [cards, theft, visit, digging]


def test_without_its_mark_a_passage_happens_where_it_is_told():
    told = ["Mr. Ashby came", "they played cards", "He dug under"]
    assert in_story_order(replace(read(CONFESSION), flashbacks=()), *told) == told


def test_what_an_old_man_remembers_is_one_flashback_and_the_frame_comes_last():
    story = read(FRAME)
    opening, beach, harbour, close = "filled his pipe", "Nora ran along", "Tom climbed aboard", "lit his pipe"
    assert [is_earlier(story, words) for words in (opening, beach, harbour, close)] == [False, True, True, False]
    assert in_story_order(story, opening, beach, harbour, close) == [beach, harbour, opening, close]


def test_a_book_that_merely_ends_where_it_began_has_no_frame():
    story = read(FRAME.replace("he was back in his youth", "he fell asleep"))
    assert not is_earlier(story, "Nora ran along")


def test_an_opening_that_is_not_returned_to_is_no_frame():
    assert not is_earlier(read(FRAME[: FRAME.index("\n\nV\n")]), "Nora ran along")


def test_a_manuscript_is_earlier_if_its_finder_opens_and_closes_the_book():
    story = read(FRAME.replace("he was back in his youth", "he fell asleep"))
    first, second, last = (FRAME.index(x) for x in ("Nora ran along", "In the summer", "The stove was cold"))

    def told_by(*changes):
        ends = [start for start, _ in changes[1:]] + [len(story.text.content)]
        tellings = [Telling(start, end, 1, who) for (start, who), end in zip(changes, ends, strict=True)]
        return with_flashbacks(replace(story, tellings=tuple(tellings)))

    assert is_earlier(told_by((0, "finder"), (first, "tom"), (last, "finder")), "Tom climbed aboard")
    assert not is_earlier(told_by((0, "finder"), (first, "tom")), "Tom climbed aboard")
    assert not is_earlier(
        told_by((0, "a"), (first, "b"), (second, "c"), (second + 900, "d"), (last, "a")), "the brig stood"
    )
