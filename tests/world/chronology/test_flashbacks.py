"""Flashbacks, and where they put events in story time."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from emplot.causality.order import with_story_order
from emplot.model.causal import Event, ExpertIndex
from emplot.model.story import Telling
from emplot.model.text import Chapter, Span, Text, index_at
from emplot.narrative.stages import read_story
from emplot.reading.assembly import assemble_verbatim
from emplot.reading.formats.plain import read_plain
from emplot.world.chronology import with_flashbacks
from emplot.world.chronology.analepses import viterbi_smooth
from emplot.world.chronology.segments import split_into_segments
from emplot.world.chronology.tales import with_whole_tales

INDEX = ExpertIndex("specific", "dynamic", "episodic", "initiate", "current", "current", "resolved")
CONFESSION, FRAME, BRIEF, RETOLD = (
    (Path(__file__).parent / "stories" / f"{name}.txt").read_text(encoding="utf-8").strip()
    for name in ("confession", "frame", "brief", "retold")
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
    return index_at(span_of(story, words).start, story.flashbacks) is not None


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


def test_an_opening_that_hands_over_to_anothers_account_happens_last_and_marks_nothing():
    told = ["filled his pipe", "Nora ran along", "Tom climbed aboard"]

    def opening_with(words):
        story = read(FRAME[: FRAME.index("\n\nV\n")].replace("he was back in his youth", words))
        start, end = span_of(story, told[1]).start, len(story.text.content)
        return with_flashbacks(replace(story, tellings=(Telling(0, start, 1, "finder"), Telling(start, end, 1, "tom"))))

    assert in_story_order(opening_with("he began to read"), *told) == [*told[1:], told[0]]
    assert not is_earlier(opening_with("he began to read"), told[1])
    assert in_story_order(opening_with("he fell asleep"), *told) == told


def test_what_a_narrator_retells_in_the_third_person_is_earlier():
    story = read(RETOLD)
    told = ["I carried his papers", "The tower fell", "pushed him with both hands", "I gave him my arm"]
    assert [is_earlier(story, words) for words in told] == [False, True, True, False]
    assert in_story_order(story, *told) == [told[1], told[2], told[0], told[3]]


def test_a_retold_tale_that_is_the_smaller_part_of_its_book_lies_before_the_scene_of_its_telling():
    walks = "I walked to the village with my dog. I bought my bread, and I talked with the smith about my boots.\n\n"
    story = read(RETOLD.replace("I did not ask again", walks * 70 + "I did not ask again"))
    told = ["I carried his papers", "He gave me his pipe", "The tower fell", "I gave him my arm"]
    assert in_story_order(story, *told) == [told[2], told[0], told[1], told[3]]


def test_a_narrator_who_does_not_come_back_has_only_written_a_preface():
    assert not is_earlier(read(RETOLD[: RETOLD.index("\n\nV\n")]), "The tower fell")


@pytest.mark.parametrize(
    ("title", "every", "whole"), [("Tea", 8, True), ("Tea", 2, False), ("A Full Confession", 2, True)]
)
def test_the_gaps_in_a_tale_close_if_most_of_it_is_earlier_or_it_is_called_a_confession(title, every, whole):
    story = read(CONFESSION)
    tale = Telling(span_of(story, '"Twenty years').start, span_of(story, 'left it standing."').end, 2, "martha")
    text = replace(story.text, chapters=(Chapter(tale.start, len(story.text.content), title),))
    story = replace(story, text=text, tellings=(story.tellings[0], tale))
    segments = split_into_segments(story)
    inside = np.flatnonzero((segments.starts >= tale.start) & (segments.starts < tale.end))
    marked = np.isin(np.arange(len(segments.starts)), np.setdiff1d(inside, inside[1:-1:every]))
    assert np.array_equal(np.flatnonzero(with_whole_tales(story, segments, marked)), inside) == whole


def test_smoothing_drops_a_faint_glance_back_and_bridges_a_faint_gap():
    gains = np.array([-3, 1, -3, -3, 4, -1, 4, -3, -3, 5, -3], np.float64)
    assert np.flatnonzero(viterbi_smooth(gains, np.full(len(gains), 2.0))).tolist() == [4, 5, 6, 9]
