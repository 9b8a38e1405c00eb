"""The trained segmenter on whole texts."""

import re
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from emplot.language.annotation import annotate
from emplot.language.clause import clauses_of
from emplot.model.text import Chapter, Text
from emplot.narrative.scenes import find_scene_starts
from emplot.narrative.scenes.boundaries import REACH
from emplot.narrative.speech import find_speech

TALK = (
    '"Will you sell it?" asked Anna. "I will not," said Peter. "But we have no bread," she said. "Then we shall go '
    'hungry," he answered. "You are a fool," said Anna. "That may be so," said Peter, "but it was my own father\'s." '
    '"He is dead," she said. "I know it well," he said. "And will you not think it over?" "No, I will not."'
)


def starts_of(content, language="en", chapters=(), min_words=None):
    parse, encoding = annotate(content, language)
    text = Text(content, language, chapters=chapters)
    return find_scene_starts(text, parse, encoding, clauses_of(parse), find_speech(parse, encoding), min_words)


@pytest.mark.parametrize(
    ("example", "leaps"),
    [
        ("english_plot", ["Twelve years passed", "The next morning Martha", "That evening Daniel", "On Friday a"]),
        ("german_plot", ["Elf Jahre vergingen", "Am selben Abend", "Drei Wochen später", "Am Freitag war"]),
    ],
)
def test_leaps_in_time_are_found_without_headings_and_paragraphs(example, leaps, request):
    plot = request.getfixturevalue(example)
    headings = {chapter.start for chapter in plot.chapters}
    content = " ".join(x[0] for x in re.finditer(r".+", plot.text) if x.start() not in headings and "*" not in x[0])
    starts = starts_of(content, plot.language)
    assert len(starts) <= 14
    # The model may prefer a neighbouring sentence, and allows only one boundary there.
    offsets = [content.index(leap) for leap in leaps]
    misses = [min(len(content[min(x, start) : max(x, start)].split()) for start in starts) for x in offsets]
    assert max(misses) <= REACH
    assert misses.count(0) >= len(leaps) / 2


@pytest.mark.parametrize("example", ["english_plot", "german_plot"])
def test_scenes_cover_the_text_and_keep_to_chapters(example, request):
    plot = request.getfixturevalue(example)
    assert "".join(plot.text[scene.start : scene.end] for scene in plot.scenes) == plot.text
    assert {chapter.start for chapter in plot.chapters} < {scene.start for scene in plot.scenes}


def test_one_conversation_is_one_scene_until_the_author_breaks_it():
    assert starts_of(f"{TALK} {TALK}") == [0]
    content = f"{TALK}\n\n* * *\n\n{TALK}"
    assert starts_of(content) == [0, len(content) - len(TALK)]
    content, second = f"{TALK}\n\nII\n\n{TALK}", len(TALK) + 2
    assert starts_of(content, chapters=(Chapter(0, second, ""), Chapter(second, len(content), "II"))) == [0, second]


def test_the_paper_s_minimum_gives_fewer_and_longer_scenes(english_plot):
    text, starts = english_plot.text, starts_of(english_plot.text, min_words=200)
    assert 1 < len(starts) < len(english_plot.scenes)
    assert all(len(re.findall(r"\w+", text[start:end])) >= 195 for start, end in pairwise([*starts, len(text)]))


@settings(max_examples=15, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([TALK, "* * *", "...", "Yes", "A year later the king died.", '"']), max_size=6))
def test_any_text_has_scenes_in_order_from_its_start(paragraphs):
    content = "\n\n".join(paragraphs) + " "
    starts = starts_of(content, min_words=0)
    assert starts[0] == 0
    assert all(start < end for start, end in pairwise([*starts, len(content)]))
