import pytest

from emplot.reading.decoding import decode, normalized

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


def test_words_from_a_windows_file_pasted_into_utf8():
    saved = "“Don’t,” said Zoë. She’d had enough.\n".encode() * 20 + "“Grüße”\n".encode("cp1252")
    assert normalized(decode(saved, "book")) == "“Don’t,” said Zoë. She’d had enough.\n" * 20 + "“Grüße”\n"


@pytest.mark.parametrize(
    "text", ["„Süß“, ließ er «CAFÉ» &amp; ﬁne ſein… daß\xa0er’s weiß—", "»Übrigens nicht.", "‚Ärger‘"]
)
def test_sound_text_is_not_mended(text):
    assert normalized(text) == text
