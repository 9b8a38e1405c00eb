"""Seeded: however a story is saved it gives the same text, and however a file is damaged it is read or refused."""

import io
import random
import re
import unicodedata
import zipfile
from contextlib import suppress
from itertools import pairwise

import pytest

from emplot.model.errors import InputError
from emplot.model.text import Text
from emplot.reading.book import read_book
from tests.reading.editions import BOOK, FORMATS, plain, zipped

PIECES = [
    *"\n\r\f\t\x00\x1a\u2028\u2029\ufeff\ufdd0\ufdd1\xad\u0364_*#[]{}<>&-—“”.1I ",
    *["\n\n", "\n\n\n", "* * *", "CHAPTER II", "Contents", "PREFACE", "THE END", "by", "Notes", "Part One", "Prologue"],
    *["[1]", "[Pg 3]", "[Illustration:", "[^1]:", "---", "*** START OF THE PROJECT GUTENBERG EBOOK ***", "She ran."],
    *["<br/>", "<pb/>", "<lb/>", "<hr/>", "<h1/>", "<p/>", "<head/>", "<div/>", "<pre>x</pre>", '<a href="#a">1</a>'],
]


@pytest.fixture(scope="module", params=["english_example", "german_example"])
def paragraphs(request):
    content = read_book(request.getfixturevalue(request.param)).content
    return [each for each in content.split("\n\n") if "\n" not in each and len(each) > 25]


@pytest.mark.parametrize("seed", range(40))
def test_a_story_gives_the_same_text_however_it_is_saved(read, paragraphs, seed):
    chance = random.Random(seed)
    numbers = ["I", "II", "III"][: chance.choice([0, 3])]
    book = [(number, chance.sample(paragraphs, 12)) for number in numbers or [""]]
    width, indent = chance.choice([0, 60, 72, 80, 100]), chance.choice(["", "  ", "    ", "\t"])
    # A wrapped text needs either blank lines or indents to show its paragraphs.
    between = chance.choice(["\n\n", "\n\n\n", "\n"] if indent or not width else ["\n\n"])
    saved = plain(book, width=width, indent=indent, between=between) + chance.choice(["", "\n", "\n\n"])
    saved = saved.replace("\n", chance.choice(["\n", "\r\n", "\r", " \n"]))
    encoding = chance.choice(
        ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "mac_roman"]
    )
    if encoding.startswith("utf"):
        saved = unicodedata.normalize(chance.choice(["NFC", "NFD"]), saved)
    text = read(saved.encode(encoding))
    assert text.content == plain(book)
    assert [chapter.title for chapter in text.chapters] == numbers


@pytest.mark.parametrize("name", sorted(FORMATS.keys() - {"book.pdf"}))
def test_any_paragraphs_come_through_any_format(read, paragraphs, name):
    chance = random.Random(name)
    book = [(f"Chapter {number}", chance.sample(paragraphs, 10)) for number in (1, 2, 3)]
    assert read(FORMATS[name](book), name).content == plain(book)


def test_straight_and_curly_quotes_change_nothing_else(read):
    straight = str.maketrans("“”’", '""\'')
    curly, other = read(plain(width=70)), read(plain(width=70).translate(straight))
    assert (curly.content.translate(straight), curly.chapters) == (other.content, other.chapters)


def test_utf8_that_was_saved_twice_is_mended(read):
    assert read("Für die Füchse ist es süß.".encode().decode("cp1252")).content == "Für die Füchse ist es süß."


def damaged(data: bytes, chance: random.Random) -> bytes:
    """An archive is mostly damaged inside, since a wrong checksum would end the reading at once."""
    if data.startswith(b"PK") and chance.random() < 0.85:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
        name = chance.choice(sorted(members))
        members[name] = damaged(members[name], chance)
        return zipped({name: content for name, content in members.items() if chance.random() > 0.02})
    for _ in range(chance.choice([1, 1, 2, 6])):
        # Mostly between tags or lines, where the markup stays well-formed.
        edges = [match.end() for match in re.finditer(rb'[>\n]|="', data)] if chance.random() < 0.8 else []
        start = chance.choice(edges or range(len(data) + 1))
        end = start + chance.choice([0, 0, 0, 1, 8, 200])
        pieces = "".join(chance.choices(PIECES, k=chance.randrange(4))).encode()
        data = data[:start] + chance.choice([pieces, pieces, chance.randbytes(2), data[start:end] * 2]) + data[end:]
    return data


def check_sound(text: Text, *, verbatim: bool) -> None:
    size = len(text.content)
    assert all(0 <= chapter.start < chapter.end <= size for chapter in text.chapters)
    assert all(a.end == b.start for a, b in pairwise(text.chapters))
    assert all(0 <= a < b for a, b in pairwise([*(page.start for page in text.pages), size]))
    said = [text.title or "", text.author or "", *(c.title for c in text.chapters), *(p.label for p in text.pages)]
    assert not re.search("[\n\x00\ufdd0\ufdd1\ud800-\udfff]", "".join(said))
    if not verbatim:
        assert text.content == text.content.strip()
        assert not re.search("\n\n\n|[\r\t\x00\u2028\u2029\ufdd0\ufdd1\ud800-\udfff]", text.content)


@pytest.mark.parametrize("name", ["book.txt", *FORMATS])
def test_a_damaged_file_is_read_soundly_or_refused_in_one_line(read, name):
    whole = FORMATS[name]() if name in FORMATS else plain(width=70).encode()
    sound = 0
    for seed in range(60):
        verbatim = seed % 4 == 0 and name.endswith((".txt", ".md"))
        try:
            text = read(damaged(whole, random.Random(f"{name} {seed}")), name, language="en", verbatim=verbatim)
        except InputError as error:
            assert name in str(error) and "\n" not in str(error)
        else:
            check_sound(text, verbatim=verbatim)
            sound += 1
    assert sound >= 5


@pytest.mark.parametrize("name", ["book.txt", "book.md", "book.html"])
def test_any_heap_of_headings_and_marks_is_read_soundly(read, name):
    for seed in range(150):
        chance = random.Random(seed)
        heap = chance.choices([*PIECES, *BOOK[0][1], *["\n\n"] * 25], k=chance.randrange(1, 30))
        with suppress(InputError):
            check_sound(read("".join(heap), name, language="en", verbatim=seed % 3 == 0), verbatim=seed % 3 == 0)
