from dataclasses import replace

import pytest

from emplot.model.story import Scene
from emplot.model.text import Span, Text
from emplot.narrative.stages import read_story
from emplot.world.places import with_places
from emplot.world.places.mentions import find_place_mentions


def story_of(*paragraphs, language="en"):
    """Each paragraph is a scene, with the characters whom it mentions."""
    story = read_story(Text("\n\n".join(paragraphs), language))
    starts = [sum(len(x) + 2 for x in paragraphs[:n]) for n in range(len(paragraphs))]
    spans = map(Span, starts, [*starts[1:], len(story.text.content)])
    scenes = [
        Scene(x.start, x.end, tuple(sorted({m.character for m in story.mentions if x.start <= m.start < x.end})))
        for x in spans
    ]
    return replace(story, scenes=tuple(scenes))


def places_of(*paragraphs, language="en"):
    story = with_places(story_of(*paragraphs, language=language))
    places = {place.id: place for place in story.places}
    return [places.get(scene.place) for scene in story.scenes]


def names_of(*paragraphs, language="en"):
    return [place and place.name for place in places_of(*paragraphs, language=language)]


def test_each_scene_is_where_its_people_are():
    assert names_of(
        "Edith sat in the kitchen and peeled apples. The kitchen was warm, and the kettle sang on the fire.",
        "Then Edith went out into the orchard. She walked up and down in the orchard, under the wet trees.",
    ) == ["the kitchen", "the orchard"]


def test_a_german_place_is_named_in_the_nominative():
    assert names_of(
        "Klara trat in das Wirtshaus und setzte sich an den Ofen. Im Wirtshause war es warm und laut.",
        "Dann ging Klara in den Tannenwald. Lange saß sie im Tannenwalde unter den Bäumen und weinte.",
        language="de",
    ) == ["das Wirtshaus", "der Tannenwald"]


def test_a_place_that_is_only_talked_about_is_not_the_scenes():
    talk = '"I was in the church," said Tom. "In the church they sang, and in Dover I bought a hat."'
    assert names_of(f"Tom and Edith sat in the kitchen. {talk}") == ["the kitchen"]
    assert names_of(f"Tom looked at Edith. {talk}") == [None]


def test_a_scene_that_names_no_place_goes_on_in_the_last():
    first, second = places_of(
        "Tom and Edith sat in the kitchen and ate their soup. It was warm in the kitchen.",
        '"Is there more?" asked Tom. Edith shook her head, and put the spoon on the table.',
    )
    assert first == second
    assert first.name == "the kitchen"


def test_the_rooms_of_two_people_are_two_places():
    assert names_of(
        "Edith sat alone in her drawing-room, and sewed. Edith was fond of the fire there.",
        "Meanwhile Tom stood in his drawing-room, and smoked. Tom was cold.",
        "Edith went back into her drawing-room, and sat down by the fire.",
    ) == ["Edith's drawing-room", "Tom's drawing-room", "Edith's drawing-room"]


def test_the_names_of_a_house_come_together():
    first, second, third = places_of(
        "Edith arrived at Oakley Hall in the rain. She dined at Oakley Hall with her aunt.",
        "Edith stayed at Oakley for a month. She was happy at Oakley, and read all day.",
        "Edith lived quietly at the Hall, and nobody called.",
    )
    assert first == second == third
    assert (first.name, set(first.aliases)) == ("Oakley Hall", {"Oakley", "the Hall"})


def test_a_journey_shows_its_towns_and_not_their_rooms():
    names = names_of(
        "Edith lived in Dunwich with her aunt. She taught the children in Dunwich, and everybody in Dunwich knew her.",
        "Edith sat in the room and sewed. The winter in Dunwich was long.",
        "At last Edith arrived in Marlow. She found work in Marlow, and she made friends in Marlow.",
        "Edith sat in the room and read. The evenings in Marlow were short.",
    )
    assert names == ["Dunwich", "Dunwich", "Marlow", "Marlow"]


def test_the_example_story_is_not_moved_to_the_town_that_its_chapters_open_with(english_plot):
    names = {place.id: place.name for place in english_plot.places}

    def place_at(words):
        at = english_plot.text.index(words)
        return names.get(next(x.place for x in english_plot.scenes if x.start <= at < x.end))

    assert place_at("Your brother signed this") == place_at("Have you got my money") == "the cottage"
    assert place_at("Alice made tea") in ("the rectory", "the rectory at Stoke", "Stoke")


def test_a_stay_begins_no_sooner_than_the_arrival():
    first, *rest = names_of(
        'Edith sat in the kitchen. "In Marlow there is work," she said. "They live well in Marlow."',
        "At last Edith arrived in Marlow. She found work in Marlow, and she made friends in Marlow.",
        "Edith lived in Marlow all winter. The evenings in Marlow were short.",
    )
    assert first == "the kitchen"
    assert all("Marlow" in name for name in rest)


def test_a_scene_that_names_no_place_does_not_go_on_in_a_vehicle():
    assert names_of(
        "Tom and Edith sat in the carriage. It was cold in the carriage.",
        '"Is there more?" asked Tom. Edith shook her head, and put the spoon on the table.',
    ) == ["the carriage", None]


def test_a_story_without_places_has_none():
    story = with_places(story_of("Tom laughed. Edith did not."))
    assert (story.places, story.scenes[0].place) == ((), None)


@pytest.mark.parametrize(
    ("language", "sentence", "words"),
    [
        ("en", "Tom left the billiard-room, and walked ten yards down Mill street.", ["billiard-room", "Mill street"]),
        ("en", "Tom spoke to the Coroner, and took his place on a piece of wood.", []),
        ("en", "Tom swung his club, swore in Arabic, and dined at the club.", ["club"]),
        ("de", "Der Bischof sah das Frauenzimmer auf dem Kirchthurme.", ["Kirchturm"]),
        ("de", "Klara wartete in den Gemächern auf ihr Schicksal.", ["Gemach"]),
    ],
)
def test_only_nouns_and_names_for_places_are_mentions(language, sentence, words):
    assert [x.word for x in find_place_mentions(story_of(sentence, language=language))] == words


@pytest.mark.parametrize("plot", ["english_plot", "german_plot"])
def test_a_plot_lists_the_places_of_its_scenes_under_short_and_distinct_names(plot, request):
    plot = request.getfixturevalue(plot)
    assert {scene.place for scene in plot.scenes} - {None} == {place.id for place in plot.places}
    assert len({place.name for place in plot.places}) == len(plot.places) > 1
    assert all(len(place.name.split()) <= 4 for place in plot.places)
