"""Reading a book, whatever its format."""

from pathlib import Path

from emplot.model.errors import InputError
from emplot.model.text import Language, Text
from emplot.reading.decoding import decode, normalized
from emplot.reading.detection import detect_language
from emplot.reading.source import STDIN, read_bytes, source_name


def read_book(
    path: Path, *, language: Language | None = None, verbatim: bool = False, chapters: str | None = None
) -> Text:
    source = source_name(path)
    content = decode(read_bytes(path), source)
    if not content.strip():
        raise InputError(f"{source}: the file is empty. Check that it is the right file.")
    if not verbatim:
        content = "\n\n".join(" ".join(part.split()) for part in normalized(content).split("\n\n") if part.strip())
    return Text(content, language or detect_language(content, source))


def book_name(path: Path) -> str:
    """The file's name less `.gz` and its extension."""
    return "stdin" if path == STDIN else _unpacked(path).stem


def is_book(path: Path) -> bool:
    """Whether a file in a folder of books is one of them, to judge by its name."""
    return _unpacked(path).suffix.lower() == ".txt"


def _unpacked(path: Path) -> Path:
    return path.with_suffix("") if path.suffix.lower() == ".gz" else path
