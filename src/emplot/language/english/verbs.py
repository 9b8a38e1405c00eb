"""English verb forms."""

import re
from functools import cache

from emplot.language.parse import Token
from emplot.language.words import word_rows

_FULL_FORMS = {
    **{"n't": "not", "'ll": "will", "wo": "will", "ca": "can", "sha": "shall", "'m": "am", "'re": "are", "'ve": "have"},
    **{"art": "are", "hast": "have", "wilt": "will", "shalt": "shall", "canst": "can", "dost": "do", "didst": "did"},
}
_LEMMAS = {"am": "be", "are": "be", "is": "be", "has": "have", "does": "do"}


@cache
def _irregular() -> dict[str, str]:
    return {row[0]: row[1] for row in word_rows("en", "irregular-verbs")}


def past_of(lemma: str) -> str:
    if lemma in _irregular():
        return _irregular()[lemma]
    if re.fullmatch(r"[^aeiou]*[aeiou][^aeiouwxy]", lemma):
        return f"{lemma}{lemma[-1]}ed"
    return re.sub(r"(?<=[^aeiou])y$", "i", lemma).removesuffix("e") + "ed"


def full_form(word: Token, verb: Token) -> str:
    """A contracted or archaic form written out. `verb` is the one that it helps, or the word itself."""
    if word.lower == "'d":
        return "would" if verb.tag == "VB" else "had"
    if word.lower == "'s":
        return "has" if verb.tag == "VBN" and word.dep == "aux" else "is"
    return _FULL_FORMS.get(word.lower, word.lower)


def finite_form(word: Token, verb: Token, *, plural: bool | None, shifted: bool) -> str:
    """The form for a third person, of this number if it is given, and moved into the past if `shifted`."""
    form = full_form(word, verb)
    if form in ("was", "were") and plural is not None:
        return "were" if plural else "was"
    if word.tag not in ("VBP", "VBZ", "MD") or form in ("could", "would", "should", "might", "ought", "need"):
        return form
    if form in _irregular().values() and form not in _irregular():
        return form
    lemma = _LEMMAS.get(form, word.lemma.lower() if word.tag == "VBZ" else form)
    if shifted:
        if lemma == "be":
            return "were" if plural or (plural is None and form == "are") else "was"
        return "would" if lemma == "shall" else past_of(lemma)
    if plural is not False or word.tag == "MD":
        return form
    third = {"be": "is", "have": "has"}.get(lemma)
    return third or re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"(s|sh|ch|x|o)$", r"\1e", lemma)) + "s"
