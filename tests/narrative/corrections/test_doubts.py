"""The questions that a plot asks about its cast, before and after a reader has answered."""

from dataclasses import replace
from pathlib import Path

import emplot
from emplot.model.story import Character, Doubt, Mention, Telling
from emplot.narrative.corrections.doubts import with_open_doubts
from emplot.narrative.story import Cast, ScoredDoubt
from emplot.output.redaction import without_wording

EXAMPLE = Path(__file__).parents[3] / "examples" / "the-ferry-bell.txt"
# Without the one word that says who Daniel's sister is.
FERRY_BELL = EXAMPLE.read_text("utf-8").replace("with her brother Daniel", "with Daniel")


def pairs(reading) -> list[tuple[str, str]]:
    return [(x.character, x.other) for x in reading.plot.doubts if x.kind == "same"]


def test_a_sister_without_a_name_may_be_the_heroine(read):
    plot = read(FERRY_BELL).plot
    doubt = plot.doubts[0]
    assert (doubt.kind, doubt.character, doubt.other) == ("same", "martha", "daniels-sister")
    assert "his sister" in plot.text[doubt.start : doubt.end]
    assert doubt.end - doubt.start < 600


def test_a_merge_settles_its_question(read):
    assert ("martha", "daniels-sister") in pairs(read(FERRY_BELL))
    merged = read(FERRY_BELL, '[daniels-sister]\nsame_as = "martha"\n')
    assert not any("daniels-sister" in pair or pair[0] == pair[1] for pair in pairs(merged))


def test_a_question_follows_its_character_into_a_merge(read):
    assert ("alice", "daniels-sister") in pairs(read(FERRY_BELL, '[martha]\nsame_as = "alice"\n'))


def test_a_plain_story_raises_no_question(read):
    story = 'Tom came home at six. Mary lit the fire.\n\n"It is cold," said Tom.\n\n"Sit down, Tom," said Mary.'
    assert read(story).plot.doubts == ()


def test_doubts_are_saved_with_and_without_the_text(read, tmp_path):
    plot = read(FERRY_BELL).plot
    emplot.save(plot, tmp_path / "out")
    assert emplot.load(tmp_path / "out").doubts == without_wording(plot).doubts == plot.doubts != ()


def cast_of(sizes: dict[str, int], teller: str | None = None, *doubts: Doubt) -> Cast:
    keys = [key for key, size in sizes.items() for _ in range(size)]
    return Cast(
        tuple(Character(key, key, ("Nan",) * (key == "ann")) for key in sizes),
        tuple(Mention(at, at + 1, key) for at, key in enumerate(keys)),
        (),
        (),
        (Telling(0, 100, 1), Telling(50, 90, 2, teller)),
        tuple(ScoredDoubt(doubt, 0.5, 10) for doubt in doubts),
    )


def merged(cast: Cast, key: str, into: str) -> Cast:
    return Cast(
        tuple(x for x in cast.characters if x.id != key),
        tuple(replace(x, character=into) if x.character == key else x for x in cast.mentions),
        (),
        (),
        tuple(replace(x, teller=into) if x.teller == key else x for x in cast.tellings),
    )


def still_open(corrected: Cast, found: Cast) -> list[Doubt]:
    return [x.doubt for x in with_open_doubts(corrected, found).scored_doubts]


def test_once_the_girl_is_ann_nobody_is_asked_whether_ann_is_beth():
    found = cast_of({"ann": 9, "beth": 8, "girl": 3}, None, Doubt(0, 5, "same", "beth", "girl"))
    assert len(still_open(found, found)) == 1
    assert still_open(merged(found, "girl", "ann"), found) == []


def test_two_who_now_differ_in_gender_are_not_asked_about():
    found = cast_of({"ann": 9, "cook": 3}, None, Doubt(0, 5, "same", "ann", "cook"))
    ann, cook = found.characters
    corrected = replace(found, characters=(replace(ann, gender="female"), replace(cook, gender="male")))
    assert still_open(corrected, found) == []


def test_an_alias_that_was_taken_away_is_not_asked_about():
    found = cast_of({"ann": 9}, None, Doubt(0, 5, "alias", "ann", alias="Nan"))
    assert len(still_open(found, found)) == 1
    assert still_open(replace(found, characters=(Character("ann", "ann"),)), found) == []


def test_a_teller_follows_a_merge_and_is_settled_by_another_teller():
    sizes = {"ann": 9, "beth": 8, "girl": 3, "cook": 3}
    found = cast_of(sizes, "girl", Doubt(50, 60, "teller", "girl", "beth"))
    assert still_open(merged(found, "girl", "ann"), found) == [Doubt(50, 60, "teller", "ann", "beth")]
    assert still_open(merged(found, "girl", "beth"), found) == []
    assert still_open(cast_of(sizes, "cook"), found) == []


def test_a_guess_at_a_nameless_teller_lapses_once_that_one_is_known():
    found = cast_of({"ann": 9, "beth": 8, "teller": 3}, "teller", Doubt(50, 60, "teller", "beth"))
    assert len(still_open(found, found)) == 1
    assert still_open(merged(found, "teller", "ann"), found) == []
