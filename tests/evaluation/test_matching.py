import pytest

from emplot.model.story import Mention
from emplot.model.text import Span
from emplot.world.relations.passages import PairPassage
from evaluation.datasets.matching import Coverage, match_spans, mostly_inside
from evaluation.datasets.relations import RatedWarmth, match_warmth

TEXT = "Anna sold the boat. Then she wept; Tom laughed at her."
SOLD, WEPT, LAUGHED = Span(0, 19), Span(20, 34), Span(35, 54)


def test_labels_keep_their_sentences_when_the_boundaries_move():
    shifted = [Span(0, 24), Span(25, 33), Span(33, 54)]
    assert match_spans([SOLD, WEPT, LAUGHED], shifted) == {0: 0, 1: 1, 2: 2}


def test_two_labels_share_a_sentence_that_is_no_longer_split():
    assert match_spans([WEPT, LAUGHED], [SOLD, Span(20, 54)]) == {0: 1, 1: 1}


def test_a_label_goes_to_the_larger_part_of_a_sentence_that_is_now_split():
    assert match_spans([Span(20, 54)], [SOLD, WEPT, LAUGHED]) == {0: 2}


def test_a_label_that_only_grazes_a_unit_matches_nothing():
    assert match_spans([SOLD, WEPT], [Span(17, 34)]) == {1: 0}
    assert match_spans([SOLD], []) == {}


def test_of_nested_mentions_the_innermost_gets_the_label():
    her_father, her = Span(10, 20), Span(10, 13)
    assert match_spans([Span(10, 11)], [her_father, her]) == {0: 1}


def test_neighbouring_labels_cover_a_unit_together():
    labels = [Span(20, 34), Span(35, 45)]
    assert mostly_inside([SOLD, Span(20, 54)], labels).tolist() == [False, True]
    assert mostly_inside([SOLD], []).tolist() == [False]


def test_a_run_reports_the_labels_that_found_no_unit(capsys):
    with Coverage() as coverage:
        coverage.match("ratings", [SOLD] * 98, [SOLD])
        coverage.match("ratings", [SOLD, WEPT], [LAUGHED])
    assert "ratings: 2 of 100 labels (2.0%)" in capsys.readouterr().err


def test_a_run_stops_when_many_labels_found_no_unit():
    with pytest.raises(SystemExit, match="ratings: 20 of 100 labels"), Coverage() as coverage:
        coverage.match("ratings", [SOLD] * 80 + [WEPT] * 20, [SOLD])


def test_a_rating_of_warmth_follows_its_two_people_into_a_longer_passage():
    tom, her = TEXT.index("Tom"), TEXT.index("her")
    mentions = [Mention(tom, tom + 3, "tom", "name"), Mention(her, her + 3, "anna", "pronoun")]
    passages = [
        PairPassage(20, 54, range(5, 15), source, target, "narrated", 1.0, mentions)
        for source, target in (("anna", "tom"), ("tom", "anna"))
    ]
    mocks = RatedWarmth(LAUGHED.start, LAUGHED.end, "narrated", tom, her, -2)
    speaks = RatedWarmth(LAUGHED.start, LAUGHED.end, "said_to", None, her, -2)
    assert match_warmth([mocks, speaks], passages, mentions, Coverage()) == {0: 1}
