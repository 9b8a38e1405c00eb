"""The infinitive of a German verb.

The parser's lemmatiser was trained on newspapers. It leaves many of a storyteller's verbs as they stand ("fing",
"aß", "schoß") and makes up others ("lächelen").
"""

import re
from functools import cache, lru_cache

from emplot.language.german.words import WORDS
from emplot.language.parse import Token

_PLAIN_N = re.compile(r"(?:[^eiq]|eu|au|ei)e[lr]$|e$")  # lächel-n, dauer-n, warte-n; but spiel-en, regier-en.
_WEAK_PAST = re.compile(r"(\w{3,})te(?:n|st|t)?")
_ONLY_PAST = re.compile(r"(?:[bgkzß]|mm|nn|rr|ll|sch|er|[dt]e)ten?$")  # No infinitive ends like "glänzten".
_SECOND_PERSON = re.compile(r"[bghkm]st$(?<!chst)")
_SHORT_VOWEL = re.compile(r"(kü|mü|fa|pa|ha|pre|mi)ßen$(?<!spaßen)")  # The old spelling has "küßte", but "küssen".
_ENDING = re.compile(r"(?<=\w\w)(?:(?<![sßz])st|t|e|(?<=e[lr])nd|end)$")


def infinitive(verb: Token) -> str:
    """The verb's infinitive in lower case, with any prefix that is written as one word with the verb."""
    return _infinitive(verb.lower, verb.lemma.lower(), verb.tag, verb.has("Tense=Past"))


@lru_cache(maxsize=100_000)
def _infinitive(form: str, lemma: str, tag: str, tagged_past: bool) -> str:
    past = tag.endswith("FIN") and (tagged_past or bool(_ONLY_PAST.search(form)))
    found = _strong(form, lemma, tag) or _weak(form, lemma, tag, past)
    return _SHORT_VOWEL.sub(r"\1ssen", found)


@cache
def _strong_forms(participle: bool) -> dict[str, str]:
    forms: dict[str, str] = {}
    for verb, past, perfect, *present in WORDS.rows("strong-verbs"):
        if participle:
            forms |= {start + form.casefold(): verb for form in perfect.split(",") for start in ("", "ge")}
        else:
            forms |= {form.casefold() + end: verb for form in past.split(",") for end in ("", "n", "en", "st")}
            forms |= {form.casefold(): verb for variants in present for form in variants.split(",")}
    return forms


@cache
def _prefixes() -> frozenset[str]:
    single = WORDS["verb-prefixes"] | {""}
    return frozenset(first + second for first in single for second in single)


def _cuts(form: str) -> list[int]:
    """The indices at which the stem may begin."""
    return [cut for cut in range(len(form) - 1) if form[:cut] in _prefixes()]


def _strong(form: str, lemma: str, tag: str) -> str | None:
    folded = form.replace("ß", "ss")
    if tag.endswith(("INF", "IZU")) and form.endswith("en"):
        return None  # "verziehen" and "schalten" only look like past tenses.
    forms = _strong_forms(tag.endswith("PP"))
    found = [folded[:cut] + forms[folded[cut:]] for cut in _cuts(folded) if folded[cut:] in forms]
    return lemma if lemma in found else next(iter(found), None)  # "gefallen" may be either of two verbs.


def _weak(form: str, lemma: str, tag: str, past: bool) -> str:
    if past and (stem := _WEAK_PAST.fullmatch(form)):
        return _with_ending(stem[1])
    if lemma.endswith("n") and not (_SECOND_PERSON.search(form) and lemma == form[:-1] + "en"):
        return _with_ending(lemma[:-2]) if lemma.endswith(("elen", "eren")) else lemma
    if tag.endswith("PP"):
        form = next((form[:cut] + form[cut + 2 :] for cut in _cuts(form) if form.startswith("ge", cut)), form)
    return form if form.endswith("n") or not form.isalpha() else _with_ending(_ENDING.sub("", form))


def _with_ending(stem: str) -> str:
    return stem + ("n" if _PLAIN_N.search(stem) else "en")
