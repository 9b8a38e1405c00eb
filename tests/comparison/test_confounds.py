from dataclasses import replace

import pytest

from emplot.comparison.confounds import Traits, confounds_of, describe_confound

PLAIN = [Traits("in English", 1000 * k, None, "third person") for k in range(1, 7)]


def changed(count, **traits):
    return [replace(book, **traits) for book in PLAIN[:count]] + PLAIN[count:]


def coinciding(groups, column="genre"):
    return {each.trait: each.auc for each in confounds_of(groups, column) if each.coincides}


@pytest.mark.parametrize(
    ("tales", "expected"),
    [
        (PLAIN, {}),
        (changed(6, language="in German"), {"language": 1}),
        (changed(6, words=10), {"length": 1}),
        (changed(3, author="Grimm"), {"author": 0.75}),
        (changed(3, narration="first person"), {"narration": 0.75}),
        (changed(1, narration="first person"), {}),
    ],
)
def test_only_the_trait_that_sorts_the_groups_coincides(tales, expected):
    assert coinciding({"fables": PLAIN, "tales": tales}) == expected


def test_authors_of_one_book_each_sort_nothing():
    groups = {name: [replace(book, author=f"{name} {book.words}") for book in PLAIN] for name in ("fables", "tales")}
    assert coinciding(groups) == {}


def test_books_that_were_grouped_by_author_are_not_warned_of_it():
    assert coinciding({"Aesop": changed(6, author="Aesop"), "Grimm": changed(6, author="Grimm")}, "author") == {}


def test_among_three_groups_the_pairs_are_named():
    language, *_ = confounds_of({"a": PLAIN, "b": PLAIN, "c": changed(6, language="in German")}, "genre")
    assert language.pairs == ("a against c", "b against c")
    assert describe_confound(language, 3).startswith("Language coincides with 2 of the 3 pairs of groups")
