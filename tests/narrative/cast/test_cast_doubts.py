"""Where the cast suspects itself of a mistake, and where it does not."""

from pathlib import Path

from emplot.analysis.doubts import rank_doubts
from emplot.narrative.cast.doubts.tellers import own_length
from emplot.narrative.tellings.narrators import TellingSpan

TELLINGS = Path(__file__).parents[1] / "tellings" / "stories"

UNTAGGED_TALE = (
    "Ruth and Helen sat by the fire. Ruth had mended the net, and Helen had made the tea. Ruth looked at the door.\n\n"
    '"{tale}"\n\nThe fire had gone out. Helen rose and lit the lamp, and Ruth went to bed.'
)
TALE = (
    "I was ten years old when the mill burned down. I woke in the night and I smelled the smoke. I ran across the "
    "yard, and I beat on the door until it gave way. The stairs were already burning, so I climbed the ladder. "
) * 8


def doubts(reading, kind):
    cast = reading.cast
    return [x for x in rank_doubts(cast.scored_doubts, len(cast.mentions)) if x.kind == kind]


def test_a_tale_that_no_tag_gives_to_anyone_is_asked_about_at_its_first_sentence(read):
    reading = read(UNTAGGED_TALE.format(tale=TALE.strip()))
    (doubt,), (_, tale) = doubts(reading, "teller"), reading.cast.tellings
    assert doubt.start == tale.start
    assert doubt.character in ("ruth", "helen")
    assert "the mill burned down" in reading.content[doubt.start : doubt.end]
    assert doubt.end - doubt.start < 400


def test_journals_under_their_authors_names_are_not_asked_about(read):
    reading = read((TELLINGS / "journals.txt").read_text("utf-8"))
    assert len(reading.cast.tellings) == 2
    assert doubts(reading, "teller") == []


def test_a_title_before_a_name_is_not_asked_about(read):
    reading = read("Garth came home. Garth lit the fire, and Garth ate. In the morning Mr. Garth rode to town.")
    assert "Mr. Garth" in reading.who("[Garth] came").aliases
    assert not any(x.doubt.kind == "alias" for x in reading.cast.scored_doubts)


def test_a_surname_that_two_bear_is_suspected_of_being_the_others(read):
    reading = read(
        "Tom Gray came home, and Tom Gray lit the fire. Henry Gray was at sea. Henry Gray wrote to Tom Gray every "
        "month. Tom Gray kept the letters. In the spring the parson called on Mr. Gray."
    )
    suspected = [x.doubt for x in reading.cast.scored_doubts if x.doubt.kind == "alias"]
    assert [(x.character, x.alias) for x in suspected] == [(reading.who("Mr. [Gray]").id, "Mr. Gray")]
    assert "called on Mr. Gray" in reading.content[suspected[0].start : suspected[0].end]


def test_a_tale_that_outlasts_the_journal_it_begins_in_takes_only_its_part_of_that():
    assert own_length(TellingSpan(range(100, 200), 1, 7), [TellingSpan(range(180, 900), 2, 8)]) == 80
