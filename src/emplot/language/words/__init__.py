"""Word lists, one folder a language."""

from functools import cache
from pathlib import Path

from emplot.model.text import Language


@cache
def word_rows(language: Language, name: str) -> tuple[tuple[str, ...], ...]:
    """The lines of `<language>/<name>.txt`, split at spaces. `#` starts a comment, and `_` stands for a space."""
    lines = (Path(__file__).parent / language / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    rows = (line.partition("#")[0].split() for line in lines)
    return tuple(tuple(word.replace("_", " ") for word in row) for row in rows if row)


@cache
def word_list(language: Language, name: str) -> frozenset[str]:
    """All the words of such a file."""
    return frozenset(word for row in word_rows(language, name) for word in row)
