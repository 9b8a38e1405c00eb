import gzip
import io
import random
import sys
from pathlib import Path

import pytest

from emplot.files import limits
from emplot.model.errors import InputError
from emplot.reading.book import book_name, is_book, read_book
from tests.reading import editions
from tests.reading.editions import AUTHOR, FORMATS, HEADINGS, TITLE, pdf_line, pdf_with, plain, tei_with, zipped


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_book(read, name):
    text = read(FORMATS[name](), name)
    assert (text.content, text.title, text.author, text.language) == (plain(), TITLE, AUTHOR, "en")
    assert [chapter.title for chapter in text.chapters] == HEADINGS
    assert all(text.content.startswith(chapter.title, chapter.start) for chapter in text.chapters)


@pytest.mark.parametrize("name", FORMATS)
def test_standard_input_is_known_by_its_content(monkeypatch, name):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(FORMATS[name]()))))
    assert read_book(Path("-")).content == plain()


def test_content_counts_for_more_than_the_name(read):
    assert read(editions.epub(), "book.txt").content == read(editions.html(), "book.txt").content == plain()


def test_names_of_books():
    assert [book_name(Path(name)) for name in ("a/b.txt.gz", "mr.-fox.epub", "-")] == ["b", "mr.-fox", "stdin"]
    names = ["a.TXT", "b.txt.gz", "c.odt", "README.md", "meta.csv", "~$a.docx", "._a.txt", "a.book.html", "a.quotes"]
    assert [name for name in names if is_book(Path(name))] == names[:3]


def test_verbatim_keeps_every_character_and_still_finds_chapters(read):
    content = plain(width=60).replace("\n", "\r\n").replace("eleven", "_eleven_") + "\r\n"
    text = read(content, verbatim=True)
    assert text.content == content
    assert [chapter.start for chapter in text.chapters] == [content.index(heading + "\r") for heading in HEADINGS]


@pytest.mark.parametrize(("wanted", "kept"), [("2", [1]), ("2-", [1, 2]), ("-2", [0, 1]), ("3, 1", [0, 2])])
def test_chapters_are_chosen_by_their_running_number(read, wanted, kept):
    text = read(editions.pdf(), "book.pdf", chapters=wanted)
    assert text.content == plain([editions.BOOK[number] for number in kept])
    assert [chapter.title for chapter in text.chapters] == [HEADINGS[number] for number in kept]
    assert text.pages[0].start == 0 and (text.pages[0].label == "11") == (0 in kept)


@pytest.mark.parametrize(("wanted", "cause"), [("4", "from 1 to 3"), ("3-1", "no choice"), ("one", "no choice")])
def test_a_wrong_choice_of_chapters(refusal, wanted, cause):
    assert cause in refusal(plain(), chapters=wanted)


def _locked_epub(uri: str) -> bytes:
    encryption = f'<encryption><EncryptedData><CipherReference URI="{uri}"/></EncryptedData></encryption>'
    return zipped(editions.epub_members(editions.epub_chapters()) | {"META-INF/encryption.xml": encryption})


def test_an_encrypted_font_does_not_lock_a_book(read):
    assert read(_locked_epub("OPS/font.otf"), "book.epub").content == plain()


_LOCK = b"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <%s> /U <%s> >> /ID [<01> <01>]" % (b"ab" * 32, b"cd" * 32)
_FRENCH = "Il était une fois une petite fille de village, la plus jolie qu'on eût su voir; sa mère en était folle."
_RUSSIAN = "Все счастливые семьи похожи друг на друга, каждая несчастливая семья несчастлива по-своему. " * 3
BAD = {
    "empty.txt": (b"", "empty"),
    "blank.txt": (b" \r\n\n* * *\n", "no text"),
    "binary.txt": (random.Random(0).randbytes(2000), "not a text file"),
    "cut.txt.gz": (gzip.compress(plain().encode())[:-40], "cut short"),
    "cut.epub": (editions.epub()[:-200], "archive is broken"),
    "locked.epub": (_locked_epub("OPS/text/part%200.xhtml"), "DRM"),
    "photos.docx": (zipped({"a.jpg": "x"}), "no EPUB, DOCX or ODT"),
    "locked.odt": (zipped(editions.odt_members("") | {"META-INF/manifest.xml": "<encryption-data/>"}), "password"),
    "old.doc": (b"\xd0\xcf\x11\xe0" + bytes(600), "Word file"),
    "letter.rtf": (rb"{\rtf1 Once upon a time}", "RTF"),
    "scan.pdf": (pdf_with([b"q 500 0 0 700 50 50 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"] * 3), "OCR"),
    "stamped.pdf": (pdf_with([pdf_line("Digitized by a library", 72, 40)] * 8), "OCR"),
    "locked.pdf": (pdf_with([pdf_line("Once upon a time", 72, 700)], _LOCK), "password"),
    "cut.pdf": (editions.pdf()[:300], "broken"),
    "unclosed.xml": (editions.tei().replace(b"</p>", b"", 1), "malformed"),
    "catalogue.xml": (b"<?xml version='1.0'?><records><record/></records>", "not TEI"),
    "french.txt": (_FRENCH.encode("cp1252"), "French"),
    "russian.txt": (_RUSSIAN.encode("cp1251"), "Russian"),
    "deep.html": (b"<html><body>" + b"<div>" * 1100 + b"Once.", "nested"),
    "deep.xml": (tei_with("<hi>" * 5000 + "Once." + "</hi>" * 5000), "nested"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_gets_one_clear_line(refusal, name):
    content, cause = BAD[name]
    assert cause in refusal(content, name)


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match=r"absent\.txt: no such file"):
        read_book(tmp_path / "absent.txt")


def test_the_language_is_detected_or_given(read, german_example):
    assert read_book(german_example).language == read("Der Wolf fraß die Großmutter.").language == "de"
    assert read("Tom slept.").language == read(_FRENCH, language="en").language == "en"


def test_too_many_characters(refusal):
    assert "20,000,000 characters" in refusal(gzip.compress(b"word " * 4_000_001, 1), "long.txt.gz")


@pytest.mark.parametrize("name", FORMATS)
def test_the_limit_of_characters_holds_for_every_format(refusal, monkeypatch, name):
    monkeypatch.setattr(limits, "MOST_CHARACTERS", 1000)
    assert "1,000 characters" in refusal(FORMATS[name](), name)


def test_what_unpacks_beyond_the_limit_is_refused(refusal, monkeypatch):
    monkeypatch.setattr(limits, "MOST_BYTES", 10**6)
    assert "1 MB" in refusal(gzip.compress(b"word " * 300_000), "long.txt.gz")
    assert "1 MB" in refusal(zipped(editions.epub_members([("", " " * 400_000)] * 3)), "long.epub")


@pytest.mark.parametrize("name", ["book.xml", "book.xhtml", "book.epub", "book.docx"])
@pytest.mark.parametrize("by", ["entity", "parameter", "dtd"])
def test_xml_never_reads_another_file(read, tmp_path, name, by):
    (other := tmp_path / "other").write_text("Elsewhere" if by == "entity" else '<!ENTITY x "Elsewhere">')
    doctype = {
        "entity": f'<!DOCTYPE a [<!ENTITY x SYSTEM "{other.as_uri()}">]>',
        "parameter": f'<!DOCTYPE a [<!ENTITY % p SYSTEM "{other.as_uri()}"> %p;]>',
        "dtd": f'<!DOCTYPE a SYSTEM "{other.as_uri()}">',
    }[by]
    page = editions.xhtml("<p>She went to &x; by the road.</p>").replace("?>", f"?>{doctype}")
    word = editions.docx_members("<w:p><w:r><w:t>She went to &x; by the road.</w:t></w:r></w:p>")
    content = {
        "book.xml": tei_with("<p>She went to &x; by the road.</p>").replace(b"?>", f"?>{doctype}".encode()),
        "book.xhtml": page,
        "book.epub": zipped(editions.epub_members([("", page)])),
        "book.docx": zipped(word | {"word/document.xml": doctype + word["word/document.xml"]}),
    }[name]
    try:
        outcome = read(content, name).content
    except InputError as error:
        outcome = str(error)
    assert "Elsewhere" not in outcome and ("She went to" in outcome or "ntit" in outcome)


def test_entities_of_the_file_itself_are_expanded_within_bounds(read, refusal):
    def with_entities(declared: str, used: str) -> bytes:
        return tei_with(f"<p>She went to {used}.</p>").replace(b"?>", f"?><!DOCTYPE TEI [{declared}]>".encode())

    assert read(with_entities('<!ENTITY t "the caf">', "&t;&eacute;"), "a.xml").content == "She went to the café."
    growing = '<!ENTITY e0 "town">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    assert "entities" in refusal(with_entities(growing, "&e9;"), "a.xml")
