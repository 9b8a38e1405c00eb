"""A model's words: cutting them to size, and putting one name for another."""

import re
from collections.abc import Callable, Mapping

from emplot.causality.llm.request import clean_text
from emplot.language import get_language
from emplot.model.text import LanguageCode

# Characters.
LONGEST_EVENT, LONGEST_NAME, LONGEST_REMARK, LONGEST_SUMMARY = 300, 60, 120, 900

_SENTENCE_START = re.compile(r"(?:^|[.!?]\W* )$")


def as_name(text: str, language: LanguageCode) -> str:
    """A model's name for a person or a place, fit to stand in a sentence: "The wolf" becomes "the wolf"."""
    name = clean_text(text, LONGEST_NAME)
    article, _, rest = name.partition(" ")
    has_article = rest and article.lower() in get_language(language).words.group("function-words", "article")
    return (
        f"{article.lower()} {rest}"
        if has_article and name not in get_language(language).words["placeholder-names"]
        else name
    )


def as_sentence(text: str) -> str:
    """A model's event as one sentence with its full stop; empty if it has no letter."""
    if not (line := clean_text(text, LONGEST_EVENT)):
        return ""
    return line[0].upper() + line[1:] + ("." if line[-1].isalnum() else "")


def name_replacer(wanted: Mapping[str, str]) -> Callable[[str], str]:
    """A function that replaces each name in a text by the wanted one. A name that is mapped to itself is kept whole."""
    if all(old == new for old, new in wanted.items()):
        return str
    # Longer names match first, so that "Bennet" is not found in "Mrs. Bennet".
    by_key = {_key(new): new for new in wanted.values()} | {_key(old): new for old, new in wanted.items()}
    forms = (f"(?i:{re.escape(x[0])}){re.escape(x[1:])}" for x in sorted(by_key, key=len, reverse=True))
    search = re.compile(rf"(?<!\w)(?:{'|'.join(forms)})(?=s?(?!\w))")

    def renamed(match: re.Match[str]) -> str:
        new = by_key.get(_key(match[0]), match[0])
        if _key(new) == _key(match[0]):
            return match[0]
        return new[0].upper() + new[1:] if _SENTENCE_START.search(match.string, 0, match.start()) else new

    return lambda text: search.sub(renamed, text)


def _key(name: str) -> str:
    return name[0].lower() + name[1:] if " " in name else name
