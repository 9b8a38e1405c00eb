from dataclasses import replace

import numpy as np
import pytest

from benchmarks.made_up_plots import made_up_plot
from emplot.comparison.alterations import shuffled_copies
from emplot.comparison.arc import ARC_FEATURES, FACETS, STATIONS, arc_of
from emplot.comparison.outline import outline_of
from emplot.comparison.representations import all_distances, represent_corpus
from emplot.comparison.themes import THEMES, theme_words
from emplot.language import get_language
from emplot.model.story import SceneWords


def course(book, feature):
    return arc_of(book)[:, ARC_FEATURES.index(feature)]


@pytest.mark.parametrize("language", ["en", "de"])
def test_each_language_has_every_theme_and_no_word_in_two(language):
    rows = get_language(language).words.rows("themes")
    assert tuple(theme for theme, *_ in rows) == THEMES
    assert sum(len(words) for _, *words in rows) == len(theme_words(language))


def test_a_theme_is_the_same_in_german_and_english(meeting):
    english = replace(meeting("a"), words=(SceneWords({"ghost": 1, "table": 2}, {"door": 1}),))
    german = replace(english, language="de", words=(SceneWords({"Gespenst": 1, "Tisch": 2}, {"Tür": 1}),))
    assert course(english, "supernatural") == pytest.approx(course(german, "supernatural")) == [0.5] * STATIONS


def test_characters_enter_early_and_leave_late(meeting):
    book = meeting(*["ab"] * 16)
    assert course(book, "entrances").argmax() == 0
    assert course(book, "exits").argmax() == STATIONS - 1


def test_a_thread_is_open_from_a_cause_to_its_effect(meeting):
    threads = course(replace(meeting(*"a" * 16), links=((4, 12),)), "open threads")
    assert threads[:3].max() == threads[13:].max() == 0 < threads[4:12].min()


def test_a_shuffle_brings_continuity_down_to_chance(books):
    assert course(books[0], "same cast").mean() > 0.7
    assert np.mean([course(x, "same cast") for x in shuffled_copies(books[0], 0).values()]) == pytest.approx(
        0.5, abs=0.08
    )


def test_names_do_not_matter(books):
    book = books[0]
    renamed = replace(
        book,
        characters=tuple(replace(who, id=who.id[::-1], name="King Death") for who in book.characters),
        scenes=tuple(replace(scene, present=tuple(who[::-1] for who in scene.present)) for scene in book.scenes),
    )
    assert arc_of(renamed) == pytest.approx(arc_of(book))


def test_who_narrates_does_not_matter(books):
    heroine, *others = books[0].characters
    told_by_her = replace(books[0], characters=(replace(heroine, name="I", narrator=True, centrality=1), *others))
    assert arc_of(told_by_her) == pytest.approx(arc_of(books[0]))


def test_twice_the_words_in_every_scene_give_the_same_arc(books):
    def twice(bag):
        return {word: 2 * count for word, count in bag.items()}

    longer = replace(
        books[0],
        scenes=tuple(replace(scene, start=2 * scene.start, end=2 * scene.end) for scene in books[0].scenes),
        words=tuple(SceneWords(twice(words.narration), twice(words.speech)) for words in books[0].words),
    )
    assert arc_of(longer) == pytest.approx(arc_of(books[0]))


def test_short_and_long_books_of_one_kind_are_not_told_apart_by_their_swings():
    corpus = [outline_of("", made_up_plot("horror", k, scenes=12 if k < 5 else 120, sentences=2)) for k in range(10)]
    represented = represent_corpus(corpus, "plot")
    swings = [
        shape[:, : -len(FACETS["continuity"] + FACETS["progress"])].var(axis=0).sum() for shape in represented.shapes
    ]
    assert swings == pytest.approx([swings[0]] * 10)
    distances = all_distances(represented)
    assert distances[:5].mean() == pytest.approx(distances[5:].mean(), rel=0.15)


def test_a_story_of_one_scene_is_not_everyones_neighbour(books):
    fable = outline_of("fable", made_up_plot("horror", 0, scenes=1))
    means = all_distances(represent_corpus([fable, *books], "plot")).mean(axis=1)
    assert means[0] > means[1:].mean()


@pytest.mark.parametrize(
    ("language", "exposition", "ending"),
    [("en", "tall slender hair colour", "death fate bury hopeless"), ("de", "Haar blond Farbe", "sterben Abschied")],
)
def test_lateness_goes_with_a_scenes_words_wherever_it_stands(meeting, language, exposition, ending):
    words = tuple(SceneWords(dict.fromkeys(own.split(), 1), {}) for own in (exposition, ending))
    book = replace(meeting("a", "a"), language=language, words=words)
    forwards = course(book, "lateness")
    assert forwards[0] < 0 < forwards[-1]
    assert course(replace(book, words=words[::-1]), "lateness") == pytest.approx(forwards[::-1])
