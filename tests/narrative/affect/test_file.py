"""A user's own list of norms."""

import pytest
from openpyxl import Workbook

from emplot.model.errors import InputError
from emplot.narrative.affect.file import read_norms
from emplot.narrative.affect.norms import Affect


@pytest.fixture
def norms(tmp_path):
    def read(content, encoding="utf-8"):
        (tmp_path / "norms.csv").write_bytes(content.encode(encoding))
        return read_norms(tmp_path / "norms.csv")

    return read


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        (",Word,V.Mean.Sum,V.SD.Sum,A.Mean.Sum\n1,Glück,7,1.2,3\n", "utf-8"),
        ("Word\tAbstConc\tArou\tIMG\tVal\nGlück\t1\t2.5\t4\t7.5\n", "utf-16"),
        ("Meine Liste\r\n\r\nWort;Valenz (-3 bis 3);Erregung (1-5)\r\nGlück;1,5;2\r\n", "cp1252"),
        ("word,valence,arousal\nglück,6,3\nglück,8,NA\n", "utf-8-sig"),
        ("Glück\t0.5000\t-0.5000\n1848\t\t\n", "utf-8"),
        ("Glück\t0.75\t0.25\nMord\t0.05\t0.9\n", "utf-8"),
        ("Glück;0,75;0,25\nMord;0,05;NA\n", "utf-8"),
        ("word,valance (1-9),arrousal (1-9)\nGlück,7,3\n", "utf-8"),
    ],
)
def test_each_kind_of_list_comes_onto_one_scale(norms, content, encoding):
    assert norms(content, encoding)(["Glück", "Tisch"], "de") == {"Glück": Affect(0.5, -0.5)}


def test_a_guessed_scale_is_announced(norms, caplog):
    norms("word,valence,arousal\njoy,8,6\n")
    assert "valence from 1 to 9" in caplog.text


def test_a_particle_verb_falls_back_on_its_verb_and_a_missing_column_is_null(norms):
    assert norms("word,valence (1-9)\nsit,5\n")(["sit down"], "en") == {"sit down": Affect(0, None)}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("joy\nfear\n", "no header row"),
        ('word,valence\n",5\njoy,8\n",5\n', "quotation mark"),
        ("word,valence,arousal\n", "no word has a rating"),
        ("word,valence,arousal\njoy,high,3\n", '"high" of "joy" is not a number'),
        ("word,valence,arousal\njoy,8,5,6,1\nfear,2,7\nsleep,6,2\n", '"joy" has more cells'),
        ("word,valence (1-5)\njoy,8\n", "outside its scale"),
        ("word,valence\njoy,850\n", "fit no usual scale"),
    ],
)
def test_a_mistake_is_named(norms, content, cause):
    with pytest.raises(InputError, match=f"norms.csv.*{cause}"):
        norms(content)


def test_what_emplot_printed_is_read_back_though_no_rating_is_negative(norms, caplog):
    assert norms("joy\t0.7500\t0.2500\n")(["joy"], "en") == {"joy": Affect(0.75, 0.25)}
    assert "valence from -1 to 1" in caplog.text


def test_a_long_list_may_rate_valence_from_minus_one_and_arousal_from_zero(norms):
    rows = "".join(f"w{number},{number / 100 - 1},{number / 200}\n" for number in range(201))
    assert norms(rows)(["w150"], "en") == {"w150": Affect(0.5, 0.5)}


def test_a_word_that_looks_like_a_missing_value_is_rated(norms):
    assert norms("Wort,Valenz (1-9)\nnull,3\n")(["null"], "de") == {"null": Affect(-0.5, None)}


def test_norms_from_a_workbook(tmp_path):
    book = Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Ratings")
    for row in (["Word", "Valence (1-9)"], ["joy", 7.0]):
        sheet.append(row)
    book.save(tmp_path / "norms.xlsx")
    assert read_norms(tmp_path / "norms.xlsx")(["joy"], "en") == {"joy": Affect(0.5, None)}
