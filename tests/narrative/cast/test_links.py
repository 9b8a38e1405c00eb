"""Anaphors are linked to antecedents, and beliefs pass along the links."""

import pytest

from emplot.narrative.cast import links
from emplot.narrative.cast.antecedents import NOBODY
from emplot.narrative.cast.pronouns import follow_links

ANNE, MARY = 0, 1
NAMES = [{ANNE: 1.0}, {MARY: 1.0}, {}, {}]

HOMECOMING = """Captain Reed came home in May. His daughter met him at the gate, and she took his bag. The captain
asked for his wife. Mrs. Reed was in the garden, where the old gardener was showing her his roses. She looked up, and
the captain saw that she had been ill. He ran to her. The gardener put down his shears, for he had seen enough."""


def test_doubt_about_a_pronoun_passes_to_the_one_that_is_linked_to_it():
    beliefs, _ = follow_links({2: [(ANNE, 0.6), (MARY, 0.4)], 3: [(2, 0.9)]}, NAMES)
    assert beliefs[3] == pytest.approx({ANNE: 0.54, MARY: 0.36})


def test_a_link_to_a_pronoun_shows_that_it_is_somebody():
    beliefs, _ = follow_links({2: [(ANNE, 0.6), (NOBODY, 0.4)], 3: [(2, 0.9)]}, NAMES)
    assert beliefs[3] == pytest.approx({ANNE: 0.9})


def test_a_weakly_linked_pronoun_begins_a_cluster_and_keeps_its_alternatives():
    beliefs, alternatives = follow_links({2: [(ANNE, 0.2), (NOBODY, 0.1)], 3: [(2, 0.8)]}, NAMES)
    assert beliefs[2:] == [{2: 1.0}, {2: 0.8}]
    assert alternatives == {2: {ANNE: 0.2}}


def test_the_size_of_a_batch_does_not_change_the_cast(read, monkeypatch):
    at_once = read(HOMECOMING)
    assert at_once.who("[He] ran").name == "Captain Reed"
    monkeypatch.setattr(links, "_BATCH", 2)
    assert read(HOMECOMING).cast.mentions == at_once.cast.mentions
