"""A model's words, cut to size."""

from emplot.causality.llm.request import worded
from emplot.language.words import word_list
from emplot.model.text import Language

# Characters.
LONGEST_EVENT, LONGEST_NAME, LONGEST_REMARK, LONGEST_SUMMARY = 300, 60, 120, 900


def as_name(text: str, language: Language) -> str:
    """A model's name for a person or a place, fit to stand in a sentence: "The wolf" becomes "the wolf"."""
    name = worded(text, LONGEST_NAME)
    article, _, rest = name.partition(" ")
    is_placeholder = name in word_list(language, "figure-names")
    return (
        f"{article.lower()} {rest}"
        if rest and article.lower() in word_list(language, "articles") and not is_placeholder
        else name
    )


def as_sentence(text: str) -> str:
    """A model's event as one sentence with its full stop; empty if it has no letter."""
    if not (line := worded(text, LONGEST_EVENT)):
        return ""
    return line[0].upper() + line[1:] + ("." if line[-1].isalnum() else "")
