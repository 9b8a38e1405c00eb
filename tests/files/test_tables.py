from datetime import date

import pytest
from openpyxl import Workbook

from emplot.files.tables import read_table
from emplot.model.errors import InputError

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
        ('file,title\na,"Tales\nb,c\n', "line 2: a quotation mark is never closed"),
        ('file,title\na,b\nc,"Tales', "line 3: a quotation mark"),
        ('file,title,author\nkey.txt,"The Key,Ann\nfirst.txt,The "Lamp",Bob\n', "line 2: a quotation mark"),
        ('file,title,author\nkey.txt,"The Key,Ann\nfirst.txt,The Lamp",Bob\n', "line 2: a quotation mark"),
        ('file;title\nkey.txt;"The Key\nb;c\nfirst.txt;"The Lamp"\n', "line 2: a quotation mark"),
        ("flie,title\na,b\n", 'Should "flie" be "file"'),
    ],
)
def test_a_table_that_cannot_be_understood(tmp_path, saved, cause):
    (tmp_path / "meta.csv").write_text(saved, encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        read_table(tmp_path / "meta.csv", ["file"])


@pytest.fixture
def table(tmp_path):
    def read(saved, **names):
        (tmp_path / "meta.csv").write_text(saved, encoding="utf-8")
        return read_table(tmp_path / "meta.csv", ["file"], names)

    return read


@pytest.mark.parametrize(
    ("saved", "titles"),
    [
        ('file,title\na,"Tales,\nold, and new"\nb,"The ""Lamp""" \n', ["Tales,\nold, and new", 'The "Lamp"']),
        ('file\ttitle\na\t"The Key\nb\tThe Lamp"\nc\t"Quoted"\n', ['"The Key', 'The Lamp"', "Quoted"]),
        ('file\ttitle\na\t"No," she said\n', ['"No," she said']),
        ("Books, as of May, 2024\n\nfile;title\na;Poe, E. A.\n", ["Poe, E. A."]),
        ("My books; 2024\nfile,title,genre\na,A; or B\nb,C,x\n", ["A; or B", "C"]),
        ('"","file","title","notes; mine"\n"1","a","A; or B",NA\n', ["A; or B"]),
        ("# notes, mine\nfile|title\na|A, b\n", ["A, b"]),
        ("file,title\na,Victor|Walton\nb,A|B|C\n", ["Victor|Walton", "A|B|C"]),
    ],
)
def test_marks_and_separators_inside_a_cell(table, saved, titles):
    assert [row["title"] for row in table(saved)] == titles


@pytest.mark.parametrize("mark", ["NA", '"NA"', "#N/A", "#NV", "n/a", "NaN", "nan", "<NA>", "NULL", "None", "-", "?"])
def test_a_mark_for_a_missing_value_is_an_empty_cell(table, mark):
    assert table(f"file,title,narrator\na,{mark},Nan\n") == [{"file": "a", "title": "", "narrator": "Nan"}]


@pytest.mark.parametrize("written", ["narator", "Narrrator", "narrtaor", "narrater"])
def test_a_column_with_one_slip_in_its_name_is_read(table, caplog, written):
    assert table(f"file,{written}\na,Laura\n", narrator=[])[0]["narrator"] == "Laura"
    assert f'"{written.lower()}" is read as "narrator"' in caplog.text


def test_a_column_whose_name_is_further_off_gets_a_hint(table, caplog):
    assert "narrator" not in table("file,narater\na,Laura\n", narrator=[])[0]
    assert '"narater" is not read as "narrator"' in caplog.text


@pytest.fixture
def workbook(tmp_path):
    def save(merged=None, hidden=None, **sheets):
        book = Workbook()
        for name, rows in sheets.items():
            sheet = book.create_sheet(name)
            sheet.sheet_state = "hidden" if name == hidden else "visible"
            for row in rows:
                sheet.append(row)
        if merged:
            sheet.merge_cells(merged)
        book.save(tmp_path / "meta.xlsx")
        return tmp_path / "meta.xlsx"

    return save


def test_a_workbook_is_read_as_it_is_shown(workbook):
    books = [
        [],
        [None, "My books"],
        [None, "File", "Title", "Genre", "Read"],
        [None, "a.txt", 1984, "Ma\u0308rchen", date(2020, 5, 1)],
        [None, "b.txt", "#N/A", None, 0.5],
    ]
    path = workbook(
        Summary=[["Exported from Numbers"]], Old=[["file"], ["z"]], Books=books, hidden="Old", merged="D4:D5"
    )
    assert read_table(path, ["file"]) == [
        {"file": "a.txt", "title": "1984", "genre": "Märchen", "read": "2020-05-01"},
        {"file": "b.txt", "title": "", "genre": "Märchen", "read": "0.5"},
    ]


def test_of_two_sheets_that_fit_none_is_guessed(workbook):
    with pytest.raises(InputError, match='"Old" and "New"'):
        read_table(workbook(Old=[["file"], ["a"]], New=[["file"], ["b"]]), ["file"])


@pytest.mark.parametrize(
    ("name", "kept", "cause"), [("a.xlsx", 0, "damaged"), ("a.xlsx", 900, "damaged"), ("a.numbers", None, "Export To")]
)
def test_a_workbook_that_cannot_be_read(workbook, tmp_path, name, kept, cause):
    (tmp_path / name).write_bytes(workbook(Books=[["file"], ["a"]]).read_bytes()[:kept])
    with pytest.raises(InputError, match=cause):
        read_table(tmp_path / name, ["file"])
