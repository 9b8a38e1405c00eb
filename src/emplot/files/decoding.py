"""From bytes to characters."""

import logging
import re
import unicodedata
from contextlib import suppress
from pathlib import Path

from emplot.files.source import read_bytes, source_name
from emplot.model.errors import InputError
from emplot.storage.word_lists import extra_letters

# Left to choose among all that it knows, chardet reads a short "Brontë" or "fraß" as Baltic or Turkish.
ENCODINGS = (
    *("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1252", "latin-1", "iso8859-15", "mac-roman", "cp850", "cp1250", "iso8859-2"),
    *("cp1251", "cp1253"),  # Russian and Greek are refused, but by name.
)
SURE = 0.5  # chardet gives Unicode and a declared encoding 0.8 or more, and its guesses among code pages far less.
WORDS_SHOWN = 3
DECLARED_WITHIN = 10_000  # Bytes from the start, for the encoding of HTML or XML.

_PLAIN_WORD = rb"(?:[^\s<=\x80-\xff]++\s++)"  # A declared encoding has "<" and "=".
# The three before any other word stay. They tell the language where the accents leave it open.
_PLAIN_WORDS = re.compile(rb"(?<=\s)(?:%b(?=%b{3}))++" % (_PLAIN_WORD, _PLAIN_WORD))
_UNCOMMON = re.compile(rf"[^\x00-\x7f{extra_letters()}‘’‚“”„«»‹›–—…£\xa0]|\w[‘‚“”„]\w|\w£|£[^\W\d]")
_CONTROL_BYTES = bytes([*range(9), *range(14, 32)])  # UTF-16, UTF-32 and binary files have them.
_DECLARATION = re.compile(rb"charset|coding", re.IGNORECASE)
_PADDING = "\x1a\x00"  # DOS ended a file with the first.
_LINE_END = re.compile(r"\r{1,2}\n|[\r\x85\u2028]")
# No sound text has these. Without such a sign ftfy must keep off, since it would make "Ȇbrigens" of "»Übrigens".
_MISREAD = re.compile("Ã[¤¶¼Ÿ\x9f©¨«]|â[€\x80]|√[§∂ºü]")

log = logging.getLogger(__name__)


def read_text_file(path: Path) -> str:
    """Any text file of a user's, without a byte order mark, composed (NFC) and with `\\n` for its line ends."""
    return normalized(decode(read_bytes(path), source_name(path)))


def normalized(text: str) -> str:
    """Also mends UTF-8 that some program misread and saved again: "fÃ¼r" for "für"."""
    text = _LINE_END.sub("\n", text)
    if _MISREAD.search(text):
        text = _fix_mojibake(text)
    return unicodedata.normalize("NFC", text.replace("\ufeff", "").rstrip(_PADDING))


def decode(data: bytes, source: str, *, warn: bool = True) -> str:
    """The characters exactly as they are stored. An encoding that HTML or XML declares counts where it fits."""
    # chardet takes longer to load than a story takes to read, so it gets only what may be other than UTF-8.
    if not any(byte in data for byte in _CONTROL_BYTES) and not _DECLARATION.search(data, 0, DECLARED_WITHIN):
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8")
    import chardet

    sample = _informative_part(data.rstrip(b"\x1a"))
    found = chardet.detect(sample, include_encodings=ENCODINGS, prefer_superset=True, max_bytes=len(sample) + 1)
    if not found["encoding"]:
        raise InputError(f"{source}: this is not a text file, nor a format that emplot reads. Save it as plain text.")
    text = data.decode(found["encoding"], "replace")
    if warn and found["confidence"] < SURE and (words := _words_to_check(normalized(text))):
        log.warning(
            "%s: is not saved as Unicode, so its encoding had to be guessed. %s gives %s. "
            "If that is misspelt, save the file as UTF-8.",
            *(source, found["encoding"], ", ".join(words)),
        )
    return text


def _fix_mojibake(text: str) -> str:
    """Undoes a wrong decoding, and keeps the spelling. Few files need it, so ftfy is loaded late."""
    import ftfy

    return ftfy.fix_text(
        text,
        unescape_html=False,
        remove_terminal_escapes=False,
        fix_latin_ligatures=False,
        fix_character_width=False,
        uncurl_quotes=False,
        fix_line_breaks=False,
        remove_control_chars=False,
    )


def _informative_part(data: bytes) -> bytes:
    """Less most words in plain ASCII, which would outweigh a few accents. UTF-16 and UTF-32 must keep their rhythm."""
    return data if data.isascii() or b"\x00" in data else _PLAIN_WORDS.sub(b"", data)


def _words_to_check(text: str) -> list[str]:
    """The first words with a sign that emplot's languages do without, as a wrong guess nearly always gives some."""
    words = (word.strip('.,;:!?"“”()') for word in dict.fromkeys(text.split()) if _UNCOMMON.search(word))
    return [f'"{word[:40]}"' for word in list(dict.fromkeys(words))[:WORDS_SHOWN]]
