"""Which doubts a reader is asked about, and in which order."""

from emplot.analysis.doubts import MAX_DOUBTS, rank_doubts
from emplot.model.story import Doubt
from emplot.narrative.story import ScoredDoubt


def same(other: str, probability: float, mentions: int) -> ScoredDoubt:
    return ScoredDoubt(Doubt(0, 5, "same", "ann", other), probability, mentions)


def asked(*scored_doubts: ScoredDoubt) -> list[str]:
    return [doubt.alias or doubt.other for doubt in rank_doubts(scored_doubts, 10_000)]


def test_what_is_likelier_or_changes_more_comes_first():
    assert asked(same("cook", 0.4, 20), same("girl", 0.4, 200), same("maid", 0.7, 20)) == ["girl", "maid", "cook"]


def test_neither_a_long_shot_nor_a_trifle_is_asked():
    assert asked(same("beth", 0.06, 3000), same("porter", 0.4, 1)) == []


def test_the_list_stays_short():
    assert len(asked(*(same(f"girl-{number}", 0.5, 50) for number in range(40)))) == MAX_DOUBTS


def test_one_topic_is_asked_about_once():
    gray, mr_gray = (ScoredDoubt(Doubt(0, 5, "alias", "tom", alias=name), 0.5, 30) for name in ("Gray", "Mr. Gray"))
    assert asked(same("girl", 0.6, 40), same("girl", 0.5, 30), gray, mr_gray) == ["girl", "Gray"]
