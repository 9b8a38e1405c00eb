import random
from itertools import permutations, product

import numpy as np
import pytest

from emplot.comparison.graph_warping import appearances, match_graphs


def signatures(book, size, attributes):
    """Scenes by characters by signature, as the definition has it. Characters beyond the cast are nobody."""
    table = np.zeros((len(book.scenes), size, 10))
    for (i, scene), (u, who) in product(enumerate(book.scenes), enumerate(book.characters)):
        if who.id in scene.present:
            traits = [who.gender == x for x in ("female", "male", None)]
            traits += [who.role == x for x in ("main", "supporting", None)]
            traits += [who.polarity == x for x in ("positive", "negative", None)]
            spread = [1 / 2, *np.divide(traits, 6)] if attributes else [1] + [0] * 9
            table[i, u] = np.multiply(spread, len(scene.present) - 1)
    return table


def paths_to(i, j):
    if i < 0 or j < 0:
        return []
    before = [[]] if (i, j) == (0, 0) else paths_to(i - 1, j - 1) + paths_to(i - 1, j) + paths_to(i, j - 1)
    return [[*path, (i, j)] for path in before]


def brute_force(one, other, attributes):
    """The least cost of every mapping with every path."""
    size = max(len(one.characters), len(other.characters))
    a, b = signatures(one, size, attributes), signatures(other, size, attributes)
    paths = paths_to(len(a) - 1, len(b) - 1)
    tables = (np.abs(a[:, None] - b[None, :, order]).sum(axis=(2, 3)) for order in map(list, permutations(range(size))))
    return min(sum(costs[cell] for cell in path) for costs in tables for path in paths)


def distance(one, other, attributes=False):
    return match_graphs(appearances(one), appearances(other), attributes=attributes).distance


@pytest.fixture(scope="module")
def small_pairs(meeting):
    rng = random.Random(0)

    def book():
        scenes = ["".join(rng.sample("abcd", rng.randint(1, 4))) for _ in range(rng.randint(1, 4))]
        return meeting(*scenes, women="".join(rng.sample("abcd", 2)))

    return [(book(), book()) for _ in range(100)]


@pytest.mark.parametrize("attributes", [False, True])
def test_the_search_never_undercuts_brute_force_and_mostly_equals_it(small_pairs, attributes):
    found = np.array([distance(a, b, attributes) for a, b in small_pairs])
    least = np.array([brute_force(a, b, attributes) for a, b in small_pairs])
    assert (found > least - 1e-9).all()
    assert np.isclose(found, least).mean() >= 0.9
    assert found.sum() < 1.02 * least.sum()


def test_the_distance_is_the_same_both_ways(small_pairs):
    assert all(distance(a, b) == distance(b, a) for a, b in small_pairs)


def test_a_retelling_with_other_names_is_the_same_graph(meeting):
    one, other = meeting("ab", "ac", "ac", "abc", "ad"), meeting("zy", "zx", "zyx", "zyx", "zw")
    match = match_graphs(appearances(one), appearances(other))
    assert match.distance == 0
    assert {one.characters[u].id + other.characters[v].id for u, v in match.characters} == {"az", "by", "cx", "dw"}


def test_only_attributes_tell_two_sisters_from_two_brothers(meeting):
    sisters, brothers = meeting("ab", women="ab"), meeting("ab")
    assert distance(sisters, brothers) == 0
    assert distance(sisters, brothers, attributes=True) == pytest.approx(2 / 3)


def test_a_book_where_nobody_meets_is_as_far_as_the_other_has_degrees(meeting):
    assert distance(meeting("a", ""), meeting("abc", "ab")) == 8
    assert distance(meeting(), meeting("a")) == 0
