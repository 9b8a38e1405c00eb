import re
import unicodedata
from dataclasses import replace

import pytest

from emplot.model.errors import InputError
from emplot.model.plot import Plot
from emplot.model.story import Character, Mention
from emplot.model.text import Chapter
from emplot.narrative.corrections.reading import read_corrections
from emplot.narrative.corrections.writing import cast_toml

CAST = (
    Character("juergen", "Jürgen", ('the "Count"', "C:\\"), "male", narrator=True),
    Character("wolf", "der Wolf"),
    Character("anna", "Anna", ("Ännchen",), "female"),
)
CHAPTERS = ["Jürgen kam.\n\n", "Jürgen sah\nden Wolf an.\n\n", "Es schneite.\n\n", "Jürgen ging."]
TEXT = "".join(CHAPTERS)
PLOT = Plot(
    title="Der Wolf",
    language="de",
    text=TEXT,
    chapters=tuple(Chapter(TEXT.index(x), TEXT.index(x) + len(x), "") for x in CHAPTERS),
    characters=CAST,
    mentions=tuple(Mention(*x.span(), "wolf" if x[1] else "juergen") for x in re.finditer("Jürgen|(den Wolf)", TEXT)),
)
WRITTEN = cast_toml(PLOT)
RENAMED = WRITTEN.replace('"Anna"', '"Änne"')


@pytest.fixture
def corrections(tmp_path):
    def read(content: str | bytes):
        path = tmp_path / "cast.toml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_corrections(path)

    return read


def saved(content: str) -> list[bytes]:
    return [
        content.encode(),
        content.encode("utf-8-sig"),
        content.replace("\n", "\r\n").encode("utf-16"),
        content.replace("\n", "\r\n").encode("cp1252"),
        content.replace("\n", "\r").encode("mac_roman"),
        unicodedata.normalize("NFD", content).encode(),
    ]


def test_each_character_is_shown_with_its_chapters():
    assert "[juergen]  # 3 mentions, in chapters 1-2, 4\n" in WRITTEN
    assert "[wolf]  # 1 mention, in chapter 2\n" in WRITTEN


def test_each_character_is_shown_in_a_sample_passage():
    assert "in chapter 2\n# ... Jürgen kam. Jürgen sah [den Wolf] an. Es schneite. Jürgen ging. ...\n" in WRITTEN


def test_a_file_that_was_only_saved_again_is_not_edited(corrections):
    assert [corrections(data) for data in saved(WRITTEN)] == [None] * 6


def test_only_what_was_changed_is_a_correction_in_any_encoding(corrections):
    for data in saved(RENAMED):
        assert [(entry.id, entry.name) for entry in corrections(data).entries] == [("anna", "Änne")]


def test_a_comment_makes_the_file_the_readers_own(corrections):
    found = corrections(WRITTEN + "# Checked on Monday.\n")
    assert (found.entries, len(found.untouched)) == ((), 3)


def test_a_deleted_character_is_noticed(corrections):
    start, end = WRITTEN.index("[wolf]"), WRITTEN.index("[anna]")
    assert [(x.id, x.drop) for x in corrections(WRITTEN[:start] + WRITTEN[end:]).entries] == [("wolf", True)]


def test_curly_quotes_and_a_name_for_an_id_are_understood(corrections):
    (entry,) = corrections(
        WRITTEN.replace('name = "der Wolf"', "same_as = “Jürgen”").replace(r"\"Count\"", "Count")
    ).entries[1:]
    assert (entry.id, entry.same_as) == ("wolf", "juergen")


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ('nmae = "Ann"', "Did you mean name?"),
        ('gender = "woman"', '"female", "male" or "unknown"'),
        ("name = Ann", "quotation marks"),
        ('name = ""', "name cannot be"),
        ('drop = "yes"', "drop = true"),
        ('aliases = ["Ann", 3]', "aliases cannot be"),
        ('aliases = ["Ann" "Nan"]', 'aliases = ["Lizzy"'),
        ('same_as = "wolff"', 'Did you mean "wolf"?'),
        ('same_as = "ann"', "circle"),
        ("[wolf]", "stands twice"),
    ],
)
def test_a_mistake_is_named_with_its_line(corrections, line, advice):
    content = f"{WRITTEN}[ann]\n{line}\n"
    with pytest.raises(InputError) as caught:
        corrections(content)
    assert f"cast.toml, line {content.count(chr(10))}: " in str(caught.value)
    assert advice in str(caught.value)
    assert "\n" not in str(caught.value)


def test_an_alias_cannot_be_given_to_two(corrections):
    with pytest.raises(InputError, match=r"line 4: 'Nan' is also an alias of \[ann\]"):
        corrections('[ann]\naliases = ["Nan"]\n[nancy]\naliases = ["Nan"]\n')


@pytest.mark.parametrize(
    ("lines", "line", "advice"),
    [
        ('speaker = "anna"', 5, "needs its words"),
        ('words = "Es schneite"', 5, "nothing is said"),
        ('words = "Jürgen ging"\nmention = "anna"', 5, "Put it in brackets"),
        ('words = "Jürgen kam"\nuntil = "Jürgen ging"\nspeaker = "anna"', 5, "needs a teller"),
        ('words = "Es schneite"\nspeeker = "anna"', 7, "Did you mean speaker?"),
        ('words = "Es schneite"\npresent = true', 7, "present cannot be"),
        ('words = "Es schneite"\nabsent = "anna"\n[anna]\nspeaker = "anna"', 9, "[[passage]]"),
    ],
)
def test_a_mistake_in_a_later_passage_is_named_with_its_line(corrections, lines, line, advice):
    with pytest.raises(InputError, match=f"cast.toml, line {line}: .*{re.escape(advice)}"):
        corrections(f'[[passage]]\nwords = "Jürgen kam"\npresent = ["anna"]\n\n[[passage]]\n{lines}\n')


def test_any_name_and_id_can_be_read_back(corrections):
    odd = Character("jörg.2", 'a\x1b"b"\\ \x7f', ("x\ny",))
    edited = cast_toml(replace(PLOT, characters=(odd,), mentions=())).replace('"unknown"\n', '"male"\n')
    assert [(entry.id, entry.name) for entry in corrections(edited).entries] == [(odd.id, odd.name)]
