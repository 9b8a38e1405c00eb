"""From bytes to characters."""

import re
import unicodedata
from pathlib import Path

import chardet
import ftfy

from emplot.model.errors import InputError
from emplot.reading.source import read_bytes, source_name

# Left to choose among all that it knows, chardet reads a short "Brontë" or "fraß" as Baltic or Turkish.
ENCODINGS = (
    *("utf-8", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be"),
    *("cp1252", "latin-1", "iso8859-15", "mac-roman", "cp850", "cp1250", "iso8859-2"),
    *("cp1251", "cp1253"),  # Russian and Greek are refused, but by name.
)
_PADDING = "\x1a\x00"  # DOS ended a file with the first.
_LINE_END = re.compile(r"\r{1,2}\n|[\r\x85\u2028]")
# No sound text has these. Without such a sign ftfy must keep off, since it would make "Ȇbrigens" of "»Übrigens".
_MISREAD = re.compile("Ã[¤¶¼Ÿ\x9f©¨«]|â[€\x80]|√[§∂ºü]")
_SPELLING_KEPT = ftfy.TextFixerConfig(
    unescape_html=False,
    remove_terminal_escapes=False,
    fix_latin_ligatures=False,
    fix_character_width=False,
    uncurl_quotes=False,
    fix_line_breaks=False,
    remove_control_chars=False,
    explain=False,
)


def read_text_file(path: Path) -> str:
    """Any text file of a user's, without a byte order mark, composed (NFC) and with `\\n` for its line ends."""
    return normalized(decode(read_bytes(path), source_name(path)))


def normalized(text: str) -> str:
    """Also mends UTF-8 that some program misread and saved again: "fÃ¼r" for "für"."""
    text = _LINE_END.sub("\n", text)
    if _MISREAD.search(text):
        text = ftfy.fix_text(text, _SPELLING_KEPT)
    return unicodedata.normalize("NFC", text.replace("\ufeff", "").rstrip(_PADDING))


def decode(data: bytes, source: str) -> str:
    """The characters exactly as they are stored. An encoding that HTML or XML declares counts where it fits."""
    found = chardet.detect(
        data.removesuffix(b"\x1a"), include_encodings=ENCODINGS, prefer_superset=True, max_bytes=len(data) + 1
    )
    if not found["encoding"]:
        raise InputError(f"{source}: this is not a text file, nor a format that emplot reads. Save it as plain text.")
    return data.decode(found["encoding"], "replace")
