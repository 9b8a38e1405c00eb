"""German declension of characters' names, and the verb forms that retelling needs."""

import re
from functools import cache
from typing import Literal

from emplot.language.parse import Token
from emplot.language.retelling import Figure, Untellable
from emplot.language.words import word_list, word_rows

Case = Literal["Nom", "Acc", "Dat", "Gen"]

_CASES: tuple[Case, ...] = ("Nom", "Acc", "Dat", "Gen")
_ARTICLES = {
    "der": ("der", "den", "dem", "des"),
    "die": ("die", "die", "der", "der"),
    "das": ("das", "das", "dem", "des"),
    "plural": ("die", "die", "den", "der"),
}


def article_of(figure: Figure) -> str | None:
    first = figure.name.split()[0].lower()
    return first if first in _ARTICLES and " " in figure.name else None


def declined(figure: Figure, case: Case) -> str:
    """ "der alte Bote" becomes "dem alten Boten", and "Hans" in the genitive "Hans'"."""
    if " und " in figure.name:
        return " und ".join(declined(Figure(None, name), case) for name in figure.name.split(" und "))
    article, words = article_of(figure), figure.name.split()
    if article is None:
        name = re.sub(r"^Herr\b", "Herr" if case == "Nom" else "Herrn", figure.name)
        return name + ("'" if name.endswith(("s", "ß", "x", "z")) else "s") if case == "Gen" else name
    new_article = _ARTICLES["plural" if figure.plural else article][_CASES.index(case)]
    if new_article == article:
        return figure.name
    place = next((i for i, word in enumerate(words) if i and word[0].isupper()), len(words) - 1)
    adjectives = [word + "n" if word.endswith("e") else word for word in words[1:place]]
    return " ".join([new_article, *adjectives, _noun(words[place], article, case, figure.plural), *words[place + 1 :]])


def _noun(noun: str, article: str, case: Case, plural: bool) -> str:
    lower = noun.lower()
    if plural:
        return noun + "n" if case == "Dat" and not lower.endswith(("n", "s")) else noun
    if lower in word_list("de", "adjective-nouns"):
        return noun + "n"
    if article == "der" and lower.endswith(("e", *word_list("de", "weak-nouns"))):
        return noun + ("n" if lower.endswith(("e", "herr", "bauer", "nachbar")) else "en")
    if case == "Gen" and article != "die":
        return noun + ("es" if lower.endswith(("s", "ß", "z", "sch", "mann", "kind")) else "s")
    return noun


@cache
def _irregular() -> dict[str, tuple[str, ...]]:
    return {form: row for row in word_rows("de", "irregular-verbs") for form in row}


def _stem(verb: Token) -> str:
    if verb.lemma.endswith(("en", "rn", "ln")) and verb.lemma.islower() and verb.lemma[:2] == verb.lower[:2]:
        return verb.lemma.removesuffix("n").removesuffix("e")
    raise Untellable


def third_person(verb: Token) -> str:
    """The third person singular of a present tense."""
    if row := _irregular().get(verb.lower):
        return row[1]
    return _stem(verb) + ("et" if re.search(r"([dt]|[^aeiouäöülrhmn][mn]|chn)$", _stem(verb)) else "t")


def subjunctive(verb: Token) -> str:
    """The third person singular of the subjunctive that reports a present tense."""
    row = _irregular().get(verb.lower)
    return row[2] if row else _stem(verb) + "e"


def is_present(verb: Token) -> bool:
    return verb.lower in _irregular() or (verb.has("Tense=Pres") and not verb.lower.endswith(("te", "ten")))


def split_prefix(verb: str) -> tuple[str, str]:
    """A verb from the end of a subordinate clause as it stands in a main one: "hineinging" is "ging", "hinein"."""
    kinds = {word: row[0] for row in word_rows("de", "parting-prefixes") for word in row[1:]}
    start = max((word for word in kinds if verb.startswith(word) and len(verb) > len(word) + 1), key=len, default="")
    if kinds.get(start) == "either":
        raise Untellable
    return (verb[len(start) :], start) if kinds.get(start) == "apart" and verb != "darf" else (verb, "")
