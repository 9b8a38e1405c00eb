import tomllib

import pytest

from emplot.editing.changes import AliasChange, CharacterTableChange, EntryChange, SettingChange
from emplot.editing.toml_file import TomlFile

CAST = """\
# My notes on this cast.

[anna]  # 12 mentions
# ... and [Anna] said ...
name   =   "Anna"  # not Anne!
aliases = [
  "the girl",  # chapter 1 only
  "Annie",
]

# Peter is the miller's boy.
[peter]
name = '''Peter
[not a table]
# not a comment'''
same_as = "anna"  # unsure # about this

# Leave this line, by which emplot sees what you changed: abc anna=1
"""
EDITS = """\
[[place]]  # first
name = "the mill"
rename = "the #1 mill"

# Checked against the first edition.
[[event]]
find = "Anna wept"  # page 7
text = "Anna cried."

[[place]]
name = "the wood"
drop = true
# The end.
"""
COMMENTS = ("My notes", "12 mentions", "not Anne!", "chapter 1 only", "miller's boy", "unsure # about this", "Leave")
WEPT = {"find": "Anna wept", "text": "Anna cried."}


def changed(content, *changes):
    file = TomlFile(content)
    for change in changes:
        assert not change.holds_in(file)
        change.make(file)
        assert change.holds_in(file)
        assert change.holds_in(TomlFile(str(file)))
    return str(file)


@pytest.mark.parametrize("content", [CAST, EDITS, "", "# Only a comment.\n"])
def test_a_file_that_is_not_changed_keeps_every_byte(content):
    assert str(TomlFile(content)) == content


def test_a_new_line_stands_with_its_own_table_and_not_under_the_next_one_s_comment():
    assert changed(CAST, SettingChange("anna", "drop", None, True)) == CAST.replace(
        "]\n\n# Peter", "]\ndrop = true\n\n# Peter"
    )


def test_a_new_value_keeps_its_line():
    assert changed(CAST, SettingChange("anna", "name", "Anna", 'Ann "A"')) == CAST.replace('"Anna"', r'"Ann \"A\""')


@pytest.mark.parametrize(
    "change",
    [
        SettingChange("peter", "same_as", "anna", None),
        AliasChange("anna", "the girl", 0, is_listed=False),
        AliasChange("peter", "Pete", 0, is_listed=True),
        CharacterTableChange("peter", {}, exists=False),
        CharacterTableChange("anna", {}, exists=False),
        EntryChange("passage", None, {"words": "and [he] left", "mention": "peter"}),
    ],
)
def test_no_comment_is_lost_and_emplot_s_line_stays_the_last(change):
    content = changed(CAST, change)
    assert all(content.count(comment) == 1 for comment in COMMENTS)
    assert content.splitlines()[-1].startswith("# Leave this line")


@pytest.mark.parametrize(
    ("content", "change"),
    [
        (CAST, SettingChange("anna", "gender", None, "female")),
        (CAST, AliasChange("anna", "Nan", 1, is_listed=True)),
        (CAST, CharacterTableChange("nan", {"name": "Nan", "aliases": []}, exists=True)),
        (EDITS, EntryChange("event", WEPT, {"find": "Anna wept", "text": "Anna sobbed."})),
        (EDITS, EntryChange("event", None, {"find": "Peter came", "drop": True})),
        ("", EntryChange("event", None, WEPT)),
    ],
)
def test_the_inverse_brings_the_file_back(content, change):
    assert changed(content, change, change.inverse()) == content


def test_entries_of_different_kinds_keep_their_order_and_a_new_one_comes_last():
    content = changed(
        EDITS, EntryChange("event", None, {"find": "Peter came", "drop": True}), EntryChange("event", WEPT, None)
    )
    assert [line[:9] for line in content.splitlines() if line.startswith("[[")] == ["[[place]]"] * 2 + ["[[event]]"]
    assert all(comment in content for comment in ("first edition", "page 7", "The end."))


def test_words_that_look_like_toml_stay_words():
    values = {"find": '"""\n[[link]]\n# \\u0041 \x1b', "text": "'''"}
    assert tomllib.loads(changed("", EntryChange("event", None, values))) == {"event": [values]}
