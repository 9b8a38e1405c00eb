"""The stock wording of reasons, in the story's language."""

from emplot.language import get_language
from emplot.model.text import LanguageCode


def stock_phrase(language: LanguageCode, name: str, /, **values: str) -> str:
    """The line of `reasons.txt` with this name, filled in."""
    words = next(row[1:] for row in get_language(language).words.rows("reasons") if row[0] == name)
    return " ".join(words).format(**values)
