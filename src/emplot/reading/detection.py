"""Which language a text is in.

Counting common words settles nearly every English or German text at no cost. Only the rest goes to py3langid, which
takes a second to load but can name other languages.
"""

import logging
import re
from functools import cache
from typing import Any

from emplot.model.errors import InputError
from emplot.model.text import Language
from emplot.reading.words import LANGUAGES, rows

SAMPLES, SAMPLE_LENGTH = 20, 1000  # Spread over the text, so that a foreign preface or motto does not decide.
COMMON_SHARE = 0.13  # English and German fiction lies above 0.2, and the languages nearest to them below 0.05.
FEWEST_WORDS = 4  # With fewer, py3langid takes English names for Catalan or Swedish.
FOREIGN_ODDS = 15  # Short English and German sentences give odds of up to 5, and short foreign ones of 20 and more.

_WORD = re.compile(r"[^\W\d_]+")


def detect_language(text: str, source: str) -> Language:
    """English or German. Another language is refused by name; a text too short to tell gets the likelier of the two."""
    step = max(SAMPLE_LENGTH, len(text) // SAMPLES)
    sample = "".join(text[start : start + SAMPLE_LENGTH] for start in range(0, len(text), step))
    words = _WORD.findall(sample.lower().replace("ſ", "s"))
    counts = {language: sum(word in _common(language) for word in words) for language in LANGUAGES}
    best = max(LANGUAGES, key=lambda language: counts[language])
    if not words or counts[best] >= COMMON_SHARE * len(words):
        return best
    ranking: list[tuple[str, float]] = _identifier().rank(sample)
    code, chance = ranking[0]
    chances = dict(ranking)
    likelier: Language = max(LANGUAGES, key=lambda language: chances[language])
    other_alphabet = min(words)[0] >= "\u0370"
    foreign = len(words) >= FEWEST_WORDS and chance > FOREIGN_ODDS * chances[likelier]
    if code != likelier and (other_alphabet or foreign):
        raise InputError(
            f"{source}: the text seems to be in {_names()[code]}, and emplot reads only English and German. "
            "Use a translation, or --lang en or --lang de if this is wrong."
        )
    if code not in LANGUAGES and counts[best]:
        return best
    if code != likelier:
        message = "%s: its language is unclear, and is taken to be %s. Use --lang to choose."
        logging.getLogger(__name__).warning(message, source, _names()[likelier])
    return likelier


@cache
def _common(language: Language) -> frozenset[str]:
    return frozenset(word for row in rows("common", language) for word in row)


@cache
def _names() -> dict[str, str]:
    return {row[0]: row[1] for row in rows("languages", "en")}


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(list(_names()))
    return identifier
