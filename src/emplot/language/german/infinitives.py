"""The infinitive of a German verb.

The parser's lemmatiser was trained on newspapers. It leaves many of a storyteller's verbs as they stand ("fing",
"aß", "schoß") and makes up others ("lächelen").
"""

import re
from functools import cache

from emplot.language.parse import Token
from emplot.language.words import word_list, word_rows

_PLAIN_N = re.compile(r"(?:[^eiq]|eu|au|ei)e[lr]$|e$")  # lächel-n, dauer-n, warte-n; but spiel-en, regier-en.
_WEAK_PAST = re.compile(r"(\w{3,})te(?:n|st|t)?")
_ENDING = re.compile(r"(?<=\w\w)(?:(?<![sßz])st|t|e|(?<=e[lr])nd|end)$")


def infinitive(verb: Token) -> str:
    """In lower case, with any prefix that is written as one word with the verb."""
    return _infinitive(verb.lower, verb.lemma.lower(), verb.tag.endswith("PP"), verb.has("Tense=Past"))


@cache
def _strong_forms(participle: bool) -> dict[str, str]:
    forms = {}
    for verb, past, perfect, *present in word_rows("de", "strong-verbs"):
        if participle:
            forms |= {start + form.casefold(): verb for form in perfect.split(",") for start in ("", "ge")}
        else:
            forms |= {form.casefold() + end: verb for form in past.split(",") for end in ("", "n", "en", "st")}
            forms |= {form.casefold(): verb for variants in present for form in variants.split(",")}
    return forms


@cache
def _prefixes() -> frozenset[str]:
    single = word_list("de", "verb-prefixes") | {""}
    return frozenset(first + second for first in single for second in single)


def _infinitive(form: str, lemma: str, participle: bool, past: bool) -> str:
    folded = form.replace("ß", "ss")
    cuts = [cut for cut in range(len(folded) - 1) if folded[:cut] in _prefixes()]
    forms = _strong_forms(participle)
    strong = [folded[:cut] + forms[folded[cut:]] for cut in cuts if folded[cut:] in forms]
    # "verziehen" and "schalten" look like past tenses and may be infinitives; "gefallen" may be either of two verbs.
    if strong and (participle or past or not form.endswith("en")):
        return lemma if lemma in strong else strong[0]
    if past and not participle and (weak := _WEAK_PAST.fullmatch(form)):
        # The lemma is kept where it only spells the stem anew: "faßte", "fassen".
        return lemma if lemma.casefold() == _with_ending(weak[1]).casefold() else _with_ending(weak[1])
    if lemma.endswith("n"):
        return _with_ending(lemma[:-2]) if lemma.endswith(("elen", "eren")) else lemma
    if participle:
        form = next((form[:cut] + form[cut + 2 :] for cut in cuts if form.startswith("ge", cut)), form)
    return form if form.endswith("n") or not form.isalpha() else _with_ending(_ENDING.sub("", form))


def _with_ending(stem: str) -> str:
    return stem + ("n" if _PLAIN_N.search(stem) else "en")
