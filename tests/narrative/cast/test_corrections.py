import re

import pytest

from emplot.narrative.cast.file import cast_toml, read_corrections

STORY = """Elizabeth opened the door, and she let Morgan in. Morgan was wet and cold.

Tom sat by the fire. "Lizzy, shut the door," said Tom. Elizabeth shut it.

Morgan took a chair by the window. She was tired. Old Growler slept under the table.

Mr. Black came late, and he brought the letters. Mr. Black gave them to Tom.
"""


@pytest.fixture
def edited(read, tmp_path):
    """Read a story, change its cast file with a function, and read it again."""

    def again(change, content=STORY):
        cast = read(content).cast
        written = cast_toml(cast.characters, cast.mentions)
        assert change(written) != written
        (tmp_path / "cast.toml").write_text(change(written), "utf-8")
        return read(content, corrections=read_corrections(tmp_path / "cast.toml"))

    return again


def adding(key: str, line: str):
    return lambda text: re.sub(rf"(?m)^(\[{key}\].*)$", rf"\1\n{line}", text)


def test_a_comment_changes_nothing(read, edited):
    assert edited(lambda text: text + "# Fine.\n").cast == read(STORY).cast


def test_rename_keeps_the_id_and_the_old_name_as_an_alias(edited):
    tom = edited(lambda text: text.replace('name = "Tom"', 'name = "Thomas Gray"')).who("[Tom] sat")
    assert (tom.id, tom.name, tom.aliases) == ("tom", "Thomas Gray", ("Tom",))


def test_merge_takes_names_pronouns_and_speech_along(edited):
    reading = edited(adding("tom", 'same_as = "mr-black"'))
    assert reading.who("[Tom] sat") == reading.who("and [he] brought")
    assert "Tom" not in reading.names
    assert {speech.speaker for speech in reading.cast.speech if speech.kind == "direct"} == {"mr-black"}


def test_split_makes_an_alias_a_character(read, edited):
    assert read(STORY).who("[Lizzy], shut").name == "Elizabeth"
    reading = edited(lambda text: text + '[maid]\nname = "Lizzy"\n')
    assert reading.who("[Lizzy], shut").id == "maid"
    assert reading.who("[Elizabeth] shut").aliases == ()


@pytest.mark.parametrize("change", [adding("mr-black", "drop = true"), lambda x: re.sub(r"\[mr-black\](.+\n)+", "", x)])
def test_a_dropped_characters_pronouns_go_to_nobody(edited, change):
    reading = edited(change)
    assert "Mr. Black" not in reading.names
    assert reading.who("and [he] brought") is None


@pytest.mark.parametrize(("gender", "has_it"), [("female", True), ("male", False)])
def test_pronouns_follow_a_corrected_gender(edited, gender, has_it):
    reading = edited(lambda text: f'[morgan]\ngender = "{gender}"\n')
    assert reading.who("[Morgan] took").gender == gender
    assert (reading.who("[She] was tired") == reading.who("[Morgan] took")) is has_it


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
