from dataclasses import replace

import pytest

from emplot.model.story import Scene
from emplot.model.text import Text
from emplot.narrative.stages import read_story
from emplot.world.times import with_stated_times

FIRST = {"en": "Edith sat by the fire and sewed.\n\n", "de": "Klara saß am Ofen und nähte.\n\n"}


def scenes_of(first, second, language="en"):
    story = read_story(Text(first + second, language))
    scenes = (Scene(0, len(first)), Scene(len(first), len(first + second)))
    return with_stated_times(replace(story, scenes=scenes)).scenes


@pytest.mark.parametrize(
    ("language", "opening", "time", "gap"),
    [
        ("en", "One evening in May Edith walked to the mill.", "one evening in May", None),
        ("en", "Three years later Edith came home.", None, "three years later"),
        ("en", "A week had passed. Edith was still waiting.", None, "a week had passed"),
        ("en", "Edith woke next morning at six o'clock.", "at six o'clock", "next morning"),
        ("en", "Two days after, a letter came.", None, "two days after"),
        ("de", "Am Weihnachtsabend ging Klara zur Kirche.", "am Weihnachtsabend", None),
        ("de", "Als Klara am nächsten Morgen erwachte, schneite es.", None, "am nächsten Morgen"),
        ("de", "Drei Jahre waren seitdem vergangen.", None, "drei Jahre waren seitdem vergangen"),
    ],
)
def test_a_scene_is_dated_in_the_words_that_open_it(language, opening, time, gap):
    scene = scenes_of(FIRST[language], opening, language)[1]
    assert (scene.time, scene.gap) == (time, gap)


@pytest.mark.parametrize(
    ("language", "opening"),
    [
        ("en", '"Three years later he came home," said Edith.'),
        ("en", "Edith resolved to leave the next morning."),
        ("en", "Edith had seen him one evening in May."),
        ("en", "In the evening Edith always read to her aunt."),
        ("en", "Edith wrote down the events of the next day."),
        ("en", "Edith woke an hour after dawn."),
        ("en", "Edith rose. She dressed. She ate. She sang. Two hours later she went out."),
        ("de", "Klara wollte am nächsten Morgen abreisen."),
        ("de", "Klara erwartete ihren Vater am Weihnachtsabend."),
    ],
)
def test_a_time_that_is_said_planned_recalled_or_habitual_dates_no_scene(language, opening):
    scene = scenes_of(FIRST[language], opening, language)[1]
    assert (scene.time, scene.gap) == (None, None)


def test_the_first_scene_has_no_gap():
    first, second = scenes_of("The next day Edith came home.\n\n", "The next day she left.")
    assert (first.gap, second.gap) == (None, "the next day")
