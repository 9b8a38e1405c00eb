"""Reading the files of a language's folder by the language's code, without importing its grammar."""

from functools import cache
from pathlib import Path

from emplot.model.text import LANGUAGE_NAMES, LanguageCode

Rows = tuple[tuple[str, ...], ...]


def language_folder(code: LanguageCode) -> Path:
    return Path(__file__).parent.parent / "language" / LANGUAGE_NAMES[code].lower()


@cache
def word_rows(code: LanguageCode, name: str) -> Rows:
    """The lines of the language's `words/<name>.txt`, split at spaces. `#` starts a comment, and `_` is a space."""
    lines = (language_folder(code) / "words" / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    rows = (line.partition("#")[0].split() for line in lines)
    return tuple(tuple(word.replace("_", " ") for word in row) for row in rows if row)


@cache
def reading_rows(name: str) -> Rows:
    """The rows of every language's `words/reading/<name>.txt`, as a file is read before its language is known."""
    return tuple(row for code in LANGUAGE_NAMES for row in word_rows(code, f"reading/{name}"))


@cache
def extra_letters() -> str:
    """The letters beyond ASCII that are common in any of the languages."""
    return "".join(row[0] for row in reading_rows("letters"))
