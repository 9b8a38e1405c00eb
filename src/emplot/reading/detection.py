"""Which language a text is in.

Counting common words settles nearly every text in one of emplot's languages at no cost. Only the rest goes to
py3langid, which takes a second to load but can name other languages.
"""

import logging
import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from emplot.model.errors import InputError
from emplot.model.text import LANGUAGE_NAMES, LanguageCode
from emplot.storage.word_lists import word_rows

SAMPLES, SAMPLE_LENGTH = 20, 1000  # Spread over the text, so that a foreign preface or motto does not decide.
COMMON_SHARE = 0.13  # English and German fiction lies above 0.2, and the languages nearest to them below 0.05.
FEWEST_WORDS = 4  # With fewer, py3langid takes English names for Catalan or Swedish.
FOREIGN_ODDS = 15  # Short English and German sentences give odds of up to 5, and short foreign ones of 20 and more.

_WORD = re.compile(r"[^\W\d_]+")


@dataclass(frozen=True, slots=True)
class WordCounts:
    """How many words a text has, and how many of them are common ones of each language."""

    words: int = 0
    common: Counter[LanguageCode] = field(default_factory=Counter)

    def __add__(self, other: "WordCounts") -> "WordCounts":
        return WordCounts(self.words + other.words, self.common + other.common)

    @property
    def likeliest(self) -> LanguageCode:
        return max(LANGUAGE_NAMES, key=lambda language: self.common[language])

    @property
    def is_clear(self) -> bool:
        """Whether the text is surely in the `likeliest` language."""
        return self.common[self.likeliest] >= max(COMMON_SHARE * self.words, 2)


def word_counts(text: str) -> WordCounts:
    words = _words(text)
    return WordCounts(len(words), Counter(filter(None, map(_common().get, words))))


def detect_language(text: str, source: str) -> LanguageCode:
    """The text's language. One that emplot lacks is refused by name; a text too short to tell gets the likeliest."""
    sample = _sample(text)
    words, counts = _words(sample), word_counts(sample)
    best = counts.likeliest
    if counts.common.total() >= COMMON_SHARE * len(words):
        return best
    ranking: list[tuple[str, float]] = _identifier().rank(sample)
    code, probability = ranking[0]
    probabilities = dict(ranking)
    likelier: LanguageCode = max(LANGUAGE_NAMES, key=lambda language: probabilities[language])
    other_alphabet = min(words)[0] >= "\u0370"
    foreign = len(words) >= FEWEST_WORDS and probability > FOREIGN_ODDS * probabilities[likelier]
    if code != likelier and (other_alphabet or foreign):
        supported = " and ".join(LANGUAGE_NAMES.values())
        flags = " or ".join(f"--lang {language}" for language in LANGUAGE_NAMES)
        raise InputError(
            f"{source}: the text seems to be in {_names()[code]}, and emplot reads only {supported}. "
            f"Use a translation, or {flags} if this is wrong."
        )
    if code not in LANGUAGE_NAMES and counts.common[best]:
        return best
    if code != likelier:
        message = "%s: its language is unclear, and is taken to be %s. Use --lang to choose."
        logging.getLogger(__name__).warning(message, source, _names()[likelier])
    return likelier


def unsupported_language(text: str) -> str | None:
    """The code of the text's language, if that is clearly none of emplot's."""
    ranking: list[tuple[str, float]] = _identifier().rank(_sample(text))
    code, probability = ranking[0]
    return code if probability > FOREIGN_ODDS * max(dict(ranking)[language] for language in LANGUAGE_NAMES) else None


def language_name(code: str) -> str:
    """The English name of any language that py3langid tells apart."""
    return _names()[code]


def _sample(text: str) -> str:
    step = max(SAMPLE_LENGTH, len(text) // SAMPLES)
    return "".join(text[start : start + SAMPLE_LENGTH] for start in range(0, len(text), step))


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower().replace("ſ", "s"))


@cache
def _common() -> dict[str, LanguageCode]:
    return {
        word: language for language in LANGUAGE_NAMES for row in word_rows(language, "reading/common") for word in row
    }


@cache
def _names() -> dict[str, str]:
    lines = Path(__file__).with_name("language-names.txt").read_text(encoding="utf-8").splitlines()
    return {code: name.replace("_", " ") for code, name in map(str.split, lines[1:])}


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(list(_names()))
    return identifier
