"""The wording of reasons, in the story's language."""

from emplot.language.words import word_rows
from emplot.model.text import Language


def phrase(language: Language, name: str, /, **values: str) -> str:
    """The line of `reasons.txt` with this name, filled in."""
    words = next(row[1:] for row in word_rows(language, "reasons") if row[0] == name)
    return " ".join(words).format(**values)
