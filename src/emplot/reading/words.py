"""The words by which a book's parts are recognised. A file is read before its language is known, so all count."""

from functools import cache

from emplot.model.text import LANGUAGE_NAMES
from emplot.storage.word_lists import Rows, word_rows


@cache
def rows(name: str) -> Rows:
    """The rows of `words/reading/<name>.txt` in every language's folder."""
    return tuple(row for code in LANGUAGE_NAMES for row in word_rows(code, f"reading/{name}"))


@cache
def terms(kind: str) -> frozenset[str]:
    """The words and phrases in the rows of `terms.txt` that begin with `kind`, in all languages."""
    return frozenset(word for row in rows("terms") if row[0] == kind for word in row[1:])


@cache
def any_term(kind: str) -> str:
    """A regular expression for one of those terms, the longest first."""
    return "(?:" + "|".join(sorted(terms(kind), key=lambda term: (-len(term), term))) + ")"
