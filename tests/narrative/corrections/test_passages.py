"""Corrections of one passage, which is found by its words."""

import json

import pytest

STORY = """Anna opened the door, and she let Peter in. Peter was wet and cold. Tom sat by the grey stove.

"I have lost my purse," said Peter, "and I cannot pay the rent to-day."

"Sit down and eat," said Anna. She thought of Martha, who had gone to America. Martha had never written.

Peter ate the bread, and he took the lamp from the shelf. Tom lit a pipe. Anna shut the door. Tom laughed.
"""
OTHER_EDITION = (
    STORY.replace('"I have', "“I have")
    .replace('purse," said Peter, "and', "purse!” said Peter; “and")
    .replace('to-day."', "today.”")
    .replace("bread, and he took the lamp", "bread; and he tooke the lampe")
    .replace("grey", "gray")
)
DIARY = """I walked to the mill, and I knocked. Jonas Reed opened the door. Martha sat by the fire, and Martha smiled.

Jonas Reed gave me some bread, and went to bed. I stayed by the fire.

The winter was long that year. I sold the cow, and I buried my mother. Then I came over the hills to this mill.

In the morning I thanked Martha, and I went home.
"""
TALE = """Anna and Peter sat by the fire. Tom came in, and Tom hung up his coat.

"I was born by the sea," said Peter. "I sold fish there for ten years."

"Go on," said Anna.

"Then I came over the hills to this mill," said Peter.

Anna put out the lamp.
"""


def passage(words: str, **said: object) -> str:
    lines = [f"{key} = {json.dumps(value)}" for key, value in {"words": words, **said}.items()]
    return "\n".join(["[[passage]]", *lines, ""])


def test_one_mention_is_corrected_and_no_other(read):
    before, after = read(STORY), read(STORY, passage("and [he] took the lamp", mention="tom"))
    assert (before.id_at("[he] took"), after.id_at("[he] took")) == ("peter", "tom")
    assert {x.start for x in set(before.plot.mentions) ^ set(after.plot.mentions)} == {after.at("[he] took")}


def test_a_mention_can_be_taken_away_or_made(read):
    reading = read(STORY, passage("[Peter] was wet", mention="nobody") + passage("[the shelf]", mention="Anna"))
    assert reading.id_at("[Peter] was wet") is None
    assert reading.id_at("[Peter] ate") == "peter"
    assert reading.id_at("the [shelf]") == "anna"


def test_a_speaker_is_corrected_in_the_whole_turn_with_its_i(read):
    assert read(STORY).speaker("lost my purse") == "peter"
    reading = read(STORY, passage("lost my purse", speaker="tom"))
    assert reading.speaker("lost my purse") == reading.speaker("cannot pay") == "tom"
    assert reading.id_at("[I] cannot pay") == "tom"
    assert reading.speaker("Sit down") == "anna"


def test_a_speaker_can_be_taken_away(read):
    reading = read(STORY, passage("lost my purse", speaker="nobody"))
    assert (reading.speaker("lost my purse"), reading.id_at("[I] cannot pay")) == (None, None)
    assert reading.speaker("Sit down") == "anna"


def test_the_teller_of_a_telling_is_corrected_with_its_i(read):
    assert read(DIARY).teller("I walked") != "martha"
    reading = read(DIARY, passage("I walked to the mill", teller="martha"))
    assert reading.teller("I went home") == reading.id_at("[I] went home") == "martha"
    assert reading.who("[I] went home").narrator


def test_until_marks_a_tale_that_was_missed(read):
    narrator = read(DIARY).who("[I] sold").id
    reading = read(DIARY, passage("The winter was long", until="hills to this mill", teller="martha"))
    assert reading.teller("buried my mother") == reading.id_at("[I] sold") == reading.id_at("[I] came") == "martha"
    assert reading.teller("I thanked") == reading.id_at("[I] stayed") == reading.id_at("[I] thanked") == narrator
    assert narrator != "martha"


def test_a_quoted_tale_is_its_tellers_but_an_interruption_is_not(read):
    reading = read(TALE, passage("I was born", until="hills to this mill", teller="tom"))
    assert reading.teller("sold fish") == reading.speaker("sold fish") == reading.id_at("[I] came") == "tom"
    assert reading.speaker("Go on") == "anna"
    assert reading.teller("put out the lamp") is None


def test_someone_can_be_said_to_be_there_or_not(read):
    before = read(STORY).present("Sit down")
    assert "peter" in before and "martha" not in before
    after = read(STORY, passage("Sit down and eat", present=["martha"], absent=["peter"])).present("Sit down")
    assert set(after) == set(before) - {"peter"} | {"martha"}


def test_corrections_survive_another_edition(read, caplog):
    cast = (
        passage("ate the bread, and [he] took the lamp from", mention="tom")
        + passage('my purse," said Peter, "and I cannot pay the rent to-day', speaker="tom")
        + passage("Tom sat by the grey stove", present="martha")
    )
    reading = read(OTHER_EDITION, cast)
    assert reading.id_at("[he] tooke") == reading.speaker("cannot pay") == "tom"
    assert "martha" in reading.present("gray stove")
    assert "not used" not in caplog.text


@pytest.mark.parametrize(
    ("cast", "cause"),
    [
        (passage("the door", absent="anna"), "stands 2 times"),
        (passage("a ship came over the sea", absent="anna"), "is not in this text"),
        (passage("the bread, and [she] took the lamp", mention="anna"), "is not in this text"),
        (passage("Tom lit a pipe", until="wet and cold", teller="tom"), "does not come after"),
        (passage("Sit down and eat", speaker="zed"), "no character 'zed'"),
        (passage("Tom lit a pipe", speaker="tom"), "no direct speech"),
    ],
)
def test_a_correction_that_cannot_be_located_is_warned_of_and_changes_nothing(read, caplog, cast, cause):
    before, after = read(STORY).plot, read(STORY, f"# Checked.\n{cast}").plot
    assert "cast.toml, line 2: this correction is not used" in caplog.text and cause in caplog.text
    assert after.mentions
    for part in ("mentions", "speech", "tellings", "scenes"):
        assert getattr(after, part) == getattr(before, part)
