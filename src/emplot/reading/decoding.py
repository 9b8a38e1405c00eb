"""From bytes to characters, for files that do not say how they are encoded."""

import codecs
import re
import unicodedata
from pathlib import Path

from emplot.model.errors import InputError
from emplot.reading.source import read_bytes, source_name

SAMPLE = 200_000  # Bytes that a guess is based on.
MOST_CONTROLS = 0.02  # Random bytes are 10% control characters; text has a stray one at most.
MOST_ACCENTS = 0.3  # Of all bytes. French and Czech stay under 0.15; other alphabets lie above 0.6.

# UTF-32's mark begins like UTF-16's, so it is tried first.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LIKELY = frozenset("äöüßÄÖÜéèêàâçîôûëïñæœáíóú’‘“”„‚–—…«»‹›£°\xa0")
_WESTERN = ("cp1252", "mac_roman", "cp850")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1b-\x1f]")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_LINE_END = re.compile(r"\r{1,2}\n|[\r\x85\u2028]")
_TWICE_ENCODED = re.compile("Ã[¤¶¼Ÿ©¨]|â€[™œž“”]")
_FROM_WINDOWS = {byte: bytes([byte]).decode("cp1252", "ignore") or chr(byte) for byte in range(128, 256)}
_TO_WINDOWS = {ord(character): byte for byte, character in _FROM_WINDOWS.items()}


def read_text_file(path: Path) -> str:
    """Any text file of a user's, without a byte order mark, composed (NFC) and with `\\n` for its line ends."""
    return normalized(decode(read_bytes(path), source_name(path)))


def normalized(text: str) -> str:
    text = _undo_second_encoding(text).replace("\ufeff", "").rstrip("\x1a\x00")
    return unicodedata.normalize("NFC", _LINE_END.sub("\n", text))


def decode(data: bytes, source: str, declared: str | None = None) -> str:
    """The characters exactly as they are stored. What the bytes show counts for more than a declared encoding."""
    wide = next((name for mark, name in _MARKS if data.startswith(mark)), None) or _wide_encoding(data[:SAMPLE])
    if wide:
        text = data.decode(wide, "replace")
        _refuse_binary(text[:SAMPLE].replace("\ufffd", "\x00"), source)
    else:
        _refuse_binary(data[:SAMPLE].decode("latin-1"), source)
        text = _narrow(data, declared)
    return text


def _refuse_binary(sample: str, source: str) -> None:
    if len(_CONTROL.findall(sample.rstrip("\x00") or sample)) > MOST_CONTROLS * len(sample):
        raise InputError(f"{source}: this is not a text file, nor a format that emplot reads. Save it as plain text.")


def _wide_encoding(sample: bytes) -> str | None:
    """In UTF-16 and UTF-32, Latin letters leave zero bytes at fixed places."""
    if len(sample) < 4 or 0 not in sample:
        return None
    zeros = tuple(sample[place::4].count(0) > len(sample) / 8 for place in range(4))
    patterns: dict[tuple[int, ...], str] = {
        (0, 1, 0, 1): "utf-16-le",
        (1, 0, 1, 0): "utf-16-be",
        (0, 1, 1, 1): "utf-32-le",
        (1, 1, 1, 0): "utf-32-be",
    }
    return patterns.get(zeros)


def _narrow(data: bytes, declared: str | None) -> str:
    try:
        return data.decode("utf-8")
    except UnicodeDecodeError:
        sample = data[:SAMPLE] if not data[:SAMPLE].isascii() else data.translate(None, bytes(range(128)))[:SAMPLE]
    lenient = sample.decode("utf-8", "surrogateescape")
    stray = len(_STRAY_BYTE.findall(lenient))
    if len(lenient) - len(lenient.encode("ascii", "ignore")) > 2 * stray and not data[:SAMPLE].isascii():
        # UTF-8 into which something was pasted from a Windows file.
        return _STRAY_BYTE.sub(lambda m: _FROM_WINDOWS[ord(m[0]) - 0xDC00], data.decode("utf-8", "surrogateescape"))
    encoding = _known(declared) or _other_alphabet(data[:SAMPLE]) or max(_WESTERN, key=lambda e: _likely(sample, e))
    return data.decode(encoding, "replace")


def _likely(sample: bytes, encoding: str) -> int:
    return sum(sample.count(byte) for byte in range(128, 256) if bytes([byte]).decode(encoding, "ignore") in _LIKELY)


def _known(declared: str | None) -> str | None:
    """The declared code page. Files that claim ASCII, Latin-1 or UTF-8 and are none of them are left to the guess."""
    try:
        name = codecs.lookup(declared or "ascii").name
    except LookupError:
        return None
    return name if re.fullmatch(r"cp\d+|iso8859-(?!1$)\d+|mac-\w+|koi8-\w|shift_jis|gb\w+|big5|euc_\w+", name) else None


def _other_alphabet(sample: bytes) -> str | None:
    """Such a text will be refused, but by the name of its language."""
    if len(sample) < 40 or len(sample.translate(None, bytes(range(128)))) < MOST_ACCENTS * len(sample):
        return None
    from charset_normalizer import from_bytes

    best = from_bytes(sample).best()
    return best.encoding if best else None


def _undo_second_encoding(text: str) -> str:
    """Mends UTF-8 that some program read as Windows-1252 and saved again: "fÃ¼r" for "für"."""
    if not _TWICE_ENCODED.search(text):
        return text
    try:
        return text.lstrip("\ufeff").translate(_TO_WINDOWS).encode("latin-1").decode("utf-8")
    except UnicodeError:
        return text
