"""The words by which a book's language and its parts are recognised, one folder a language.

They are apart from `language.words` because a file is read before its language is known.
"""

from functools import cache
from pathlib import Path
from typing import get_args

from emplot.model.text import Language

LANGUAGES: tuple[Language, ...] = get_args(Language)


@cache
def rows(name: str, language: Language | None = None) -> tuple[tuple[str, ...], ...]:
    """The lines of `<language>/<name>.txt`, or of all languages, split at spaces. `_` stands for a space."""
    if language is None:
        return tuple(row for each in LANGUAGES for row in rows(name, each))
    lines = (Path(__file__).parent / language / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    split = (line.split() for line in lines if not line.startswith("#"))
    return tuple(tuple(word.replace("_", " ") for word in row) for row in split if row)


@cache
def terms(kind: str) -> frozenset[str]:
    """The words and phrases in the rows of `terms.txt` that begin with `kind`, in all languages."""
    return frozenset(word for row in rows("terms") if row[0] == kind for word in row[1:])


@cache
def any_term(kind: str) -> str:
    """A regular expression for one of those terms, the longest first."""
    return "(?:" + "|".join(sorted(terms(kind), key=lambda term: (-len(term), term))) + ")"
