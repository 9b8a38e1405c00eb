import subprocess
import sys

import pytest

from emplot.files.decoding import decode, normalized

WESTERN = ["cp1252", "latin-1", "mac_roman", "cp850"]
UNICODE = ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"]


@pytest.mark.parametrize("encoding", WESTERN + UNICODE)
@pytest.mark.parametrize("length", [150, 100_000])
def test_german_in_each_encoding_of_the_manual(german_example, encoding, length):
    saved = german_example.read_text(encoding="utf-8")[:length].encode(encoding, "ignore")
    assert decode(saved, "book") == saved.decode(encoding)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Małgorzata Wiśniewska lived in Łódź with her husband Łukasz. One day Małgorzata found a letter.", "cp1250"),
        ("file,author\njane.txt,Charlotte Brontë\n", "cp1252"),
        ("Der Wolf fraß die Großmutter.", "cp1252"),
        ("“I don’t know,” she said—and left the café.", "cp1252"),
        ("“I don’t know,” she said—and left the café.", "mac_roman"),
        ("It rained. " * 30_000 + "Die Füße waren naß.", "cp1252"),
        ("\ufeffThe mark counts in offsets.", "utf-8"),
        ("Tom slept.\x1a", "ascii"),
    ],
    ids=lambda value: value[:20],
)
def test_a_few_letters_outside_ascii(text, encoding):
    assert decode(text.encode(encoding), "book") == text


@pytest.fixture
def with_names(english_example):
    """A long English text in ASCII, with one sentence in its middle."""
    story = english_example.read_text(encoding="utf-8").encode("ascii", "ignore").decode()
    return lambda sentence: f"{story}\n{sentence}\n{story}"


@pytest.mark.parametrize(
    ("sentence", "encoding"),
    [
        ("Małgorzata met Paweł in Gdańsk, and Małgorzata stayed.", "cp1250"),
        *(("Hélène met Jürgen in the café.", encoding) for encoding in WESTERN),
        ("The bell rang \x07 and rang again for Miss Brontë.", "cp1252"),
    ],
)
def test_a_few_names_in_a_long_english_text(with_names, sentence, encoding):
    assert decode(with_names(sentence).encode(encoding), "book") == with_names(sentence)


def test_a_doubtful_guess_is_told_once_with_its_words(read, german_example, caplog):
    story = german_example.read_text(encoding="utf-8") + "\nDann kam Małgorzata.\n"
    name = read(story.encode("cp1250", "ignore"), "tale.txt").content.split()[-1].rstrip(".")
    (warning,) = caplog.messages
    assert "tale.txt: is not saved as Unicode" in warning
    assert f'"{name}"' in warning


@pytest.mark.parametrize(
    "saved",
    [
        "Małgorzata".encode(),
        "Małgorzata".encode("utf-16"),
        "„Grüße“, sagte er – und ging ins Café.".encode("cp1252"),
        f"<html>{' a tale' * 99} <meta charset='windows-1250'><p>Małgorzata".encode("cp1250"),
    ],
)
def test_no_warning_where_nothing_is_in_doubt(saved, caplog):
    assert decode(saved, "book").endswith(("Małgorzata", "Café."))
    assert not caplog.messages


def test_words_from_a_windows_file_pasted_into_utf8():
    saved = "“Don’t,” said Zoë. She’d had enough.\n".encode() * 20 + "“Grüße”\n".encode("cp1252")
    assert normalized(decode(saved, "book")) == "“Don’t,” said Zoë. She’d had enough.\n" * 20 + "“Grüße”\n"


@pytest.mark.parametrize(
    "text", ["„Süß“, ließ er «CAFÉ» &amp; ﬁne ſein… daß\xa0er’s weiß—", "»Übrigens nicht.", "‚Ärger‘"]
)
def test_sound_text_is_not_mended(text):
    assert normalized(text) == text


def test_a_book_in_utf8_is_read_without_loading_the_guessers(german_example):
    script = (
        "import pathlib, sys; from emplot.reading.book import read_book; read_book(pathlib.Path(sys.argv[1]));"
        "print(*{'chardet', 'ftfy'} & sys.modules.keys())"
    )
    done = subprocess.run([sys.executable, "-c", script, german_example], capture_output=True, text=True, check=True)
    assert done.stdout.split() == []
