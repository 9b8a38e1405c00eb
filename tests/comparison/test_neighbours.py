from dataclasses import replace

import pytest

from benchmarks.made_up_plots import SITUATIONS
from emplot.comparison.neighbours import nearest
from emplot.comparison.representations import all_distances, represent_corpus


def situation_of(plot, reference):
    text = plot.text[reference.start : reference.end]
    return next(name for name, situation in SITUATIONS.items() if any(x in text for x in situation.told.split()))


def test_neighbours_come_in_the_order_of_the_table_of_distances(books):
    represented = represent_corpus(books, "plot")
    found = nearest(represented, books, 3, 100)
    assert [neighbour.distance for neighbour in found] == pytest.approx(sorted(all_distances(represented)[3])[1:])
    assert books[3].name not in [neighbour.name for neighbour in found]


def test_two_horror_novels_share_their_fear_and_a_romance_differs_in_its_wedding(books):
    first, *_, last = nearest(represent_corpus(books, "plot"), books, 0, 11)
    assert {"fear", "supernatural", "violence"} & {phrase.split(" (")[0] for phrase in first.alike}
    assert {"marriage (higher there)", "supernatural (lower there)"} <= set(last.unlike)


@pytest.mark.parametrize("by", ["plot", "global", "series"])
def test_what_both_books_lack_is_no_reason(books, by):
    found = nearest(represent_corpus(books, by), books, 0, 5)
    phrases = [phrase for neighbour in found for phrase in neighbour.alike]
    assert "fight" in {phrase.split(" (")[0] for phrase in phrases}
    assert not [phrase for phrase in phrases if phrase.startswith(("marriage", "love", "erotic")) or "low in" in phrase]
    assert all(pair.shared for neighbour in found for pair in neighbour.scenes)


def test_aligned_scenes_tell_of_the_same_thing_and_lead_to_the_text(books, plots):
    (neighbour,) = nearest(represent_corpus(books, "plot"), books, 0, 1)
    other = plots[int(neighbour.name.removeprefix("book"))]
    assert len(neighbour.scenes) == 3
    for pair in neighbour.scenes:
        assert situation_of(plots[0], pair.own) == situation_of(other, pair.other)
        assert other.text[pair.other.start :].startswith(pair.other.opening[:20])


def test_graphs_name_the_characters_who_correspond(books):
    (neighbour,) = nearest(represent_corpus(books[:2], "graph+attributes"), books, 0, 1)
    assert neighbour.alike[0] == "Ada0 ~ Ada1"
    assert "Grim0 ~ Grim1" in neighbour.alike


@pytest.mark.parametrize("by", ["plot", "tfidf", "global", "series", "graph"])
def test_a_book_without_scenes_has_neighbours_but_aligns_with_none(books, meeting, by):
    corpus = [meeting(), books[0], replace(meeting("a"), name="tiny")]
    represented = represent_corpus(corpus, by)
    assert [neighbour.scenes for neighbour in nearest(represented, corpus, 0, 5)] == [(), ()]
    assert len(nearest(represented, corpus, 2, 5)) == 2
