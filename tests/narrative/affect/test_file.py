"""A user's own list of norms."""

import pytest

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
