"""Who the list of characters says is the "I" of an excerpt."""

from dataclasses import replace

import pytest

from emplot.causality.llm.excerpts import cast_list
from emplot.model.story import Character, Mention, Telling
from emplot.model.text import Span

NARRATION, LETTER = Telling(0, 100, 1, "anna"), Telling(50, 100, 2, "peter")


def listed(story, tellings, excerpt):
    """Anna is the narrator. She and Peter are each mentioned in both halves of the text."""
    cast = (Character("anna", "Anna", narrator=True), Character("peter", "Peter", aliases=("Pete",)))
    mentions = tuple(Mention(start, start + 1, ("anna", "peter")[start % 2]) for start in (10, 21, 60, 71))
    return cast_list(replace(story, characters=cast, mentions=mentions, tellings=tellings), [excerpt]).splitlines()


@pytest.mark.parametrize("tellings", [(NARRATION,), (Telling(0, 100, 1, "peter"),), (NARRATION, LETTER)])
def test_with_one_teller_or_away_from_the_others_the_request_is_the_one_that_was_paid_for(purse, tellings):
    assert listed(purse, tellings, Span(0, 50)) == ["Anna (the narrator)", "Peter (also: Pete)"]


def test_the_writer_of_a_letter_is_its_i(purse):
    assert listed(purse, (NARRATION, LETTER), Span(50, 100)) == [
        "Anna (narrates other parts of the book)",
        'Peter (narrates this text as "I"; also: Pete)',
    ]


def test_where_the_teller_changes_both_are_named(purse):
    lines = listed(purse, (NARRATION, LETTER), Span(0, 100))
    assert ['narrates part of this text as "I"' in line for line in lines] == [True, True]
