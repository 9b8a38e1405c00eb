"""Rules propose merges, and two who speak to each other or act on each other stay two whatever is proposed."""

import numpy as np
import pytest

from emplot.language.annotation import annotate
from emplot.narrative.cast.clusters import Clusters, MergeProposal
from emplot.narrative.cast.names import name_forms
from emplot.narrative.mentions import find_mentions
from emplot.narrative.mentions.table import NONE, lookup
from emplot.narrative.speech import find_speech


def is_merged(content: str, one: str, other: str) -> bool:
    """Whether two names become one person when that is proposed."""
    parse, encoding = annotate(content, "en")
    document = find_mentions(parse, encoding, find_speech(parse, encoding))
    forms = name_forms(document)
    labels = np.array([forms[x.form].uses[0] if x.kind == "name" else NONE for x in document.phrases])
    clusters = Clusters(document, forms, labels, lookup(labels, document.turns.voice))
    first, second = forms[one].uses[0], forms[other].uses[0]
    clusters.merge([MergeProposal(first, second)])
    return clusters.find(first) == clusters.find(second)


def test_a_proposal_holds_where_nothing_speaks_against_it():
    assert is_merged("Tom came home. Henry lit the fire.", "Tom", "Henry")


@pytest.mark.parametrize(
    "content",
    [
        "Tom came home. Tom struck Henry.",
        "Tom and Henry came home.",
        '"It is late," said Tom.\n\n"I know," said Henry.',
        '"Sit down, Henry," said Tom. Henry sat down.',
    ],
)
def test_two_who_meet_are_never_one(content):
    assert not is_merged(content, "Tom", "Henry")


def test_a_man_and_a_woman_are_never_one():
    assert not is_merged("Tom came home. Mary lit the fire.", "Tom", "Mary")


def test_each_child_has_a_father_of_their_own(read):
    reading = read(
        "Emma came home at six. Emma's father was asleep, and Emma's father snored. Emma went to bed.\n\n"
        "In another town, Frank opened the shop. Frank's father swept the floor. Frank's father sang."
    )
    assert reading.who("[father] was asleep") == reading.who("[father] snored") != reading.who("[father] swept")


def test_who_gives_a_name_as_their_own_has_it(read):
    reading = read(
        'Mr. Gray owned the mill. Mr. Gray met Ann at the gate.\n\n"I am Josiah Gray," said Mr. Gray. '
        '"Nobody ever helped Josiah Gray. Everybody knows Josiah Gray."\n\nAnn nodded, and Mr. Gray went home.'
    )
    assert reading.who("am [Josiah]") == reading.who("Mr. [Gray] owned")


def test_a_false_name_is_its_bearers(read):
    reading = read("The police wanted Hugh Marlow, alias Peter Crane. Marlow had fled. Crane took a room at the inn.")
    assert reading.who("[Marlow] had fled") == reading.who("[Crane] took")


def test_a_nickname_inside_a_name_is_part_of_it(read):
    reading = read('Mary met Edward "Tiny" Hollis at the gate. Edward smiled, and Mary thanked him.')
    assert len(reading.names) == 2
    assert reading.who("[Tiny]") == reading.who("[Edward] smiled")


def test_a_name_that_the_author_withholds_is_a_name(read):
    reading = read(
        "Frau von L. trat ein. Da erhob sich Graf R. vom Tisch. Frau von L. setzte sich. Graf R. ging.", "de"
    )
    assert sorted(reading.names) == ["Frau von L.", "Graf R."]


def test_a_story_that_is_told_to_its_hero_has_its_you(read):
    reading = read("You came to the mill at dusk. You knocked twice. Martha let you in, and you sat down. You slept.")
    assert reading.who("[You] came") == reading.who("let [you] in") != reading.who("[Martha]")
