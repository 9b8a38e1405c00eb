"""A user's own scene boundaries."""

import pytest
from openpyxl import Workbook

import emplot
from emplot.model.errors import InputError
from emplot.narrative.scenes.file import read_scene_starts

STORY = "Anna left the café, and the next day was long.\n\n“Who’s there?” asked Peter.\n\nThe next day it rained."
SECOND, THIRD = STORY.index("“"), STORY.index("The next")


@pytest.fixture
def file(tmp_path):
    def write(content, encoding="utf-8"):
        (tmp_path / "scenes.txt").write_bytes(content.encode(encoding))
        return tmp_path / "scenes.txt"

    return write


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ("Anna left the café\nWho's there\nthe next day\n", "cp1252"),
        ("# mine\r\n2. “Who’s there?”\r\n\r\nScene 3: The next day…\r\n", "utf-16"),
        (f"{THIRD}\n{SECOND}\n", "utf-8"),
        (f"scene;Start;end\n1;0;{SECOND}\n2;{SECOND};{THIRD}\n3;{THIRD};{len(STORY)}\n", "utf-8-sig"),
        ("Szene;Anfang\n1;NA\n2;Who's there\n3;The next day\n", "utf-8"),
        (f"{SECOND}\nNA\n{THIRD / 10}e+01\n", "utf-8"),
    ],
)
def test_each_way_of_naming_the_starts(file, content, encoding):
    assert read_scene_starts(file(content, encoding), STORY) == [0, SECOND, THIRD]


def test_words_that_begin_a_sentence_win_over_the_same_words_inside_one(file):
    assert read_scene_starts(file("the next day"), STORY) == [0, THIRD]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Who's there\nIt snowed", 'line 2: "It snowed" is not in the text'),
        ("It rained\nWho's there", "line 2: .* List the scenes in order"),
        ('scene,start\n1,"Anna left\n2,Who\n3,"The next day"', "line 2: a quotation mark"),
        ("5000", "beyond the text"),
        ("2", "inside a word"),
        ("# none yet", "no scenes found"),
    ],
)
def test_a_mistake_is_named(file, content, cause):
    with pytest.raises(InputError, match=f"scenes.txt.*{cause}"):
        read_scene_starts(file(content), STORY)


def test_the_user_s_scenes_are_kept_however_short(file, fable, tmp_path):
    settings = emplot.Settings(scenes=file("Then Peter knocked\nThat night"), causal=False)
    plot = emplot.analyze(fable(tmp_path / "fable.txt"), settings)
    assert [plot.text[scene.start :].split()[0] for scene in plot.scenes] == ["Anna", "Then", "That"]
    assert [len(scene.present) for scene in plot.scenes] == [1, 2, 2]


@pytest.mark.parametrize("rows", [[["Scene", "Start"], [2, SECOND], [3, "The next day"]], [[SECOND], ["The next day"]]])
def test_scenes_from_a_workbook(tmp_path, rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "scenes.xlsx")
    assert read_scene_starts(tmp_path / "scenes.xlsx", STORY) == [0, SECOND, THIRD]
