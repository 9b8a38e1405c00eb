"""The terms and letters by which the parts of a book are recognised, in all languages at once."""

from functools import cache

from emplot.storage.word_lists import extra_letters, reading_rows

# For the character classes of regular expressions.
CAPITALS = "A-Z" + "".join(filter(str.isupper, extra_letters()))
SMALL_LETTERS = "a-z" + "".join(filter(str.islower, extra_letters()))


@cache
def terms(kind: str) -> frozenset[str]:
    """The words and phrases in the rows of `terms.txt` that begin with `kind`."""
    return frozenset(word for row in reading_rows("terms") if row[0] == kind for word in row[1:])


@cache
def any_term(kind: str) -> str:
    """A regular expression for one of those terms, the longest first."""
    return "(?:" + "|".join(sorted(terms(kind), key=lambda term: (-len(term), term))) + ")"
