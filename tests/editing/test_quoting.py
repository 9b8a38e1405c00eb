import pytest
from hypothesis import given
from hypothesis import strategies as st

from emplot.editing.quoting import Quoter
from emplot.model.errors import InputError
from emplot.model.text import Span

REFRAIN = "“Little pig, little pig, let me come in,” he said."
TALE = f"First the straw [sic].\n{REFRAIN} Then the sticks. {REFRAIN} At last the bricks. {REFRAIN} So he left."


@given(st.integers(0, len(TALE) - 6), st.integers(4, 60))
def test_the_marked_words_are_found_again_and_nowhere_else(start, length):
    quoter, span = Quoter(TALE), Span(start, min(start + length, len(TALE)))
    if any(map(str.isalnum, TALE[span.start : span.end])):
        assert quoter.where(quoter.marked(span)) == quoter.whole_words(span)


def test_an_opening_begins_at_the_passage_however_far_it_must_go_on():
    start = TALE.index(REFRAIN, 40)
    assert Quoter(TALE).opening(Span(start, start + 12)) == "Little pig, little pig, let me come in,” he said. At"


def test_a_passage_that_nothing_tells_apart_is_refused():
    with pytest.raises(InputError, match="more than once"):
        Quoter("la " * 50).opening(Span(60, 62))


def test_punctuation_alone_is_refused():
    with pytest.raises(InputError, match="no word"):
        Quoter(TALE).marked(Span(21, 24))
