"""Corrections of a character in the whole book."""

import re
from pathlib import Path

import pytest

STORY = """Elizabeth opened the door, and she let Morgan in. Morgan was wet and cold.

Tom sat by the fire. "Lizzy, shut the door," said Tom. Elizabeth shut it.

Morgan took a chair by the window. She was tired. Old Growler slept under the table.

Mr. Black came late, and he brought the letters. Mr. Black gave them to Tom.
"""
DIARY = """I walked to the mill, and I knocked. I waited. The sign said that Jonas Reed was the owner. I went in.

Tom sat by the fire. "Shut the door," said Tom. I shut it, and I gave Tom the letter.
"""
TWO_CHAPTERS = """Chapter I

Elizabeth opened the door, and she let Tom in. "It is cold," said Tom. Elizabeth shut the door, and Tom sat down.

Chapter II

In the morning Elizabeth went to the well. "Lizzy, wait for me," said Tom. Elizabeth waited for him.

Tom Gray carried the pail. Tom Gray slipped, and Tom Gray fell. Tom Gray got up. Tom Gray laughed. Tom Gray sang.
Then Tom Gray went home.
"""


@pytest.fixture
def edited(read):
    """Read a story, change its cast file with a function, and read it again."""

    def again(change, story=STORY, **settings):
        written = read(story).file
        assert change(written) != written
        return read(story, change(written), **settings)

    return again


@pytest.fixture
def book(tmp_path):
    (path := tmp_path / "well.txt").write_text(TWO_CHAPTERS, "utf-8")
    return path


def adding(key: str, line: str):
    return lambda text: re.sub(rf"(?m)^(\[{key}\].*)$", rf"\1\n{line}", text)


def test_a_comment_changes_nothing(read, edited):
    before, after = read(STORY).plot, edited(lambda text: text + "# Fine.\n").plot
    assert len(after.characters) > 3
    assert (after.characters, after.mentions, after.speech) == (before.characters, before.mentions, before.speech)


def test_rename_keeps_the_id_and_the_old_name_as_an_alias(edited):
    tom = edited(lambda text: text.replace('name = "Tom"', 'name = "Thomas Gray"')).who("[Tom] sat")
    assert (tom.id, tom.name, tom.aliases) == ("tom", "Thomas Gray", ("Tom",))


def test_merge_takes_names_pronouns_and_speech_along(edited):
    reading = edited(adding("tom", 'same_as = "mr-black"'))
    assert reading.id_at("[Tom] sat") == reading.id_at("and [he] brought") == "mr-black"
    assert "Tom" not in reading.names
    assert reading.speaker("shut the door") == "mr-black"


def test_split_makes_an_alias_a_character(read, edited):
    assert read(STORY).who("[Lizzy], shut").name == "Elizabeth"
    reading = edited(lambda text: text + '[maid]\nname = "Lizzy"\n')
    assert reading.who("[Lizzy], shut").id == "maid"
    assert reading.who("[Elizabeth] shut").aliases == ()


@pytest.mark.parametrize("change", [adding("mr-black", "drop = true"), lambda x: re.sub(r"\[mr-black\](.+\n)+", "", x)])
def test_a_dropped_characters_pronouns_go_to_nobody(read, edited, change):
    assert read(STORY).id_at("and [he] brought") == "mr-black"
    reading = edited(change)
    assert "Mr. Black" not in reading.names
    assert reading.id_at("and [he] brought") is None


@pytest.mark.parametrize(("gender", "has_it"), [("female", True), ("male", False)])
def test_pronouns_follow_a_corrected_gender(edited, gender, has_it):
    reading = edited(lambda text: f'[morgan]\ngender = "{gender}"\n')
    assert reading.who("[Morgan] took").gender == gender
    assert (reading.id_at("[She] was tired") == "morgan") is has_it


def test_words_that_were_no_character_can_be_added(edited):
    assert edited(lambda text: text + '[fire]\nname = "the fire"\n').who("by the [fire]").id == "fire"


def test_a_name_that_the_text_lacks_is_warned_of(edited, caplog):
    assert "Zed" not in edited(lambda text: '\n[zed]\nname = "Zed"\n').names
    assert "cast.toml, line 2" in caplog.text


def test_the_narrator_can_be_set(edited):
    story = "I walked to the mill, and I knocked. I waited. The sign said that Jonas Reed was the owner. I went in.\n"
    reading = edited(adding("jonas-reed", "narrator = true"), story)
    assert reading.names == ["Jonas Reed"]
    assert reading.who("[I] waited").narrator


def test_whoever_loses_the_name_but_not_an_alias_is_called_by_that(read):
    reading = read(STORY, '[aunt]\nname = "Elizabeth"\n')
    assert (reading.who("[Elizabeth] shut").id, reading.who("[Lizzy], shut").name) == ("aunt", "Lizzy")


def test_a_deleted_alias_loses_its_mentions(edited):
    reading = edited(lambda text: text.replace('["Lizzy"]', "[]"))
    assert reading.who("[Elizabeth] shut").aliases == ()
    assert reading.id_at("[Lizzy], shut") is None


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text.replace('gender = "unknown"\nnarrator', 'gender = "female"\nnarrator'),
        lambda text: text.replace('name = "The Protagonist"', 'name = "the visitor"'),
        lambda text: text.replace("\nnarrator = true", ""),
        lambda text: text.replace("\nnarrator = true", '\nnarrator = true\nsame_as = "tom"'),
    ],
    ids=["gender", "name", "not the narrator", "merged"],
)
def test_a_given_narrator_outranks_the_edited_entry(edited, change):
    reading = edited(change, DIARY, narrator="Laura")
    narrator = reading.who("[I] waited")
    assert (narrator.name, narrator.narrator) == ("Laura", True)
    assert reading.who("[Tom] sat").name == "Tom"


def test_a_given_narrator_keeps_the_corrected_gender(edited):
    reading = edited(lambda text: text.replace('"unknown"\nnarrator', '"male"\nnarrator'), DIARY, narrator="Laura")
    assert reading.who("[I] waited").gender == "male"


def test_a_given_narrator_can_be_renamed_afterwards(read):
    cast = read(DIARY, narrator="Laura").file.replace('name = "Laura"', 'name = "Laura Vane"')
    assert read(DIARY, cast, narrator="Laura").who("[I] waited").name == "Laura Vane"


def test_a_correction_made_on_one_chapter_keeps_the_aliases_of_the_others(read, book):
    written = read(book, chapters="1").file
    assert "Lizzy" not in written
    elizabeth = read(book, written.replace('name = "Elizabeth"', 'name = "Eliza Bennet"')).who("[Lizzy], wait")
    assert elizabeth.name == "Eliza Bennet"
    assert set(elizabeth.aliases) == {"Elizabeth", "Lizzy"}


def test_a_correction_made_on_one_chapter_finds_its_character_under_a_fuller_name(read, book):
    assert read(book).id_at("let [Tom] in") == "tom-gray"
    cast = read(book, chapters="1").file.replace('name = "Tom"', 'name = "Thomas"')
    assert read(book, cast).who("Then [Tom Gray] went").name == "Thomas"


def test_a_file_with_only_a_checksum_for_each_character_still_applies(read):
    """It was written for STORY, less "Lizzy". Then two names and a gender were changed, and Mr. Black deleted."""
    reading = read(STORY, (Path(__file__).parent / "format-1.toml").read_text("utf-8"))
    assert reading.who("[Tom] sat").name == "Thomas Gray"
    assert reading.who("[Morgan] took").gender == "male"
    assert "Mr. Black" not in reading.names
    assert reading.who("[Lizzy], shut").name == "Eliza Bennet"
