import pytest

from emplot.model.errors import InputError
from emplot.reading.tables import read_table

ROWS = [{"file": "a.txt", "title": "Märchen, alt"}, {"file": "b.txt", "title": ""}]


@pytest.mark.parametrize(
    "saved",
    [
        'file,title\na.txt,"Märchen, alt"\nb.txt\n'.encode(),
        "File;Title\r\na.txt;Märchen, alt\r\n;\r\nb.txt;\r\n".encode("cp1252"),
        "file\ttitle\r\na.txt\tMärchen, alt\r\nb.txt\t\r\n".encode("utf-16"),
        "sep=;\nMy books;\n file ; title \na.txt; Ma\u0308rchen, alt\n# later\nb.txt;\n".encode("utf-8-sig"),
    ],
)
def test_a_table_as_spreadsheets_save_it(tmp_path, saved):
    (tmp_path / "meta.csv").write_bytes(saved)
    assert read_table(tmp_path / "meta.csv", ["file"]) == ROWS


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        ("", "empty"),
        ("name,title\na,b\n", "no header row"),
        ("file,title,Title\na,b,c\n", "two columns"),
        ("file,title\na,Tales, old\n", "more cells"),
        ('file,title\na,"Tales\nb,c\n', "never closed"),
    ],
)
def test_a_table_that_cannot_be_understood(tmp_path, saved, cause):
    (tmp_path / "meta.csv").write_text(saved, encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        read_table(tmp_path / "meta.csv", ["file"])
