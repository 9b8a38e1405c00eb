from dataclasses import replace

import pytest

from emplot.comparison.alterations import cut_down, rearrange, reordered_copies, shuffled_copies
from emplot.network.closeness import temporal_closeness


def starts(book):
    return [scene.start for scene in book.scenes]


def test_thirds_move_as_blocks(meeting):
    copies = reordered_copies(meeting(*"abcdef"))
    assert {kind: starts(copy) for kind, copy in copies.items()} == {
        "2-1-3": [2, 3, 0, 1, 4, 5],
        "1-3-2": [0, 1, 4, 5, 2, 3],
        "3-2-1": [4, 5, 2, 3, 0, 1],
    }


def test_a_shuffle_keeps_the_scenes_and_follows_its_seed(books):
    first, again, other = (shuffled_copies(books[0], seed)["shuffle 1"] for seed in (0, 0, 1))
    assert sorted(starts(first)) == starts(books[0]) != starts(first)
    assert starts(first) == starts(again) != starts(other)


def test_centrality_and_weight_are_those_of_the_new_order(meeting):
    book = meeting("abc", "ab", "ab", "ab")
    early, late = rearrange(book, [0, 1, 2, 3]), rearrange(book, [1, 2, 3, 0])
    closeness = temporal_closeness([set(scene) for scene in ("ab", "ab", "ab", "abc")])
    assert {who.id: who.centrality for who in late.characters} == pytest.approx(closeness, abs=1e-6)
    assert late.scenes[0].weight == pytest.approx(closeness["a"], abs=1e-6) != early.scenes[1].weight


def test_events_and_links_go_with_their_scenes(meeting):
    book = replace(meeting(*"abc"), events=((0, "task"), (2, "consequence")), links=((0, 2),))
    copy = rearrange(book, [2, 0, 1])
    assert (copy.events, copy.links) == (((1, "task"), (0, "consequence")), ((1, 0),))


@pytest.mark.parametrize("cut", ["relevance", "arousal"])
def test_a_cut_keeps_the_highest_scenes_in_their_order(books, cut):
    highest = sorted(books[0].scenes, key=lambda scene: -getattr(scene, cut))[:4]
    assert starts(cut_down(books[0], cut, 4, seed=0)) == sorted(scene.start for scene in highest)


@pytest.mark.parametrize("cut", ["relevance", "random"])
def test_a_book_and_its_copy_are_cut_to_the_same_scenes(meeting, cut):
    book = meeting(*"abcdefghij")
    copy = shuffled_copies(book, 0)["shuffle 1"]
    assert starts(cut_down(book, cut, 4, seed=0)) == sorted(starts(cut_down(copy, cut, 4, seed=0))) != [0, 1, 2, 3]
