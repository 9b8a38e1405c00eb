"""German nouns and names for places, in any case, spelling and compound. The module is a `PlaceGrammar`."""

from functools import cache, lru_cache
from typing import cast

from emplot.language.german.nouns import person_noun
from emplot.language.german.words import WORDS
from emplot.language.parse import Parse, Token
from emplot.language.place_noun import PlaceKind, PlaceNoun

_PLACE_WORDS = WORDS.groups("world/place-words")
_ENDINGS = ("", "e", "s", "es", "n", "en", "er", "ern")
_PLURAL_ENDINGS = ("n", "en", "er", "ern")
_SHORTEST_PART = 3  # Letters in the first part of a compound: Eßzimmer is the one that this misses.
_LONGEST_NAME = 3  # Words.


def _plain(word: str) -> str:
    """One spelling for Thurm and Turm, and for Schloß and Schlosse."""
    return word.casefold().replace("th", "t").replace("-", "").replace("c", "k")


@cache
def _nouns() -> dict[str, tuple[str, PlaceKind, str]]:
    rows = WORDS.rows("world/places")
    return {_plain(word): (word, cast(PlaceKind, kind), article) for kind, article, *words in rows for word in words}


@cache
def _forms() -> dict[str, tuple[str, bool]]:
    """Each form's noun, and whether it is surely a plural."""
    forms = {
        key + ending: (key, ending in _PLURAL_ENDINGS)
        for ending in reversed(_ENDINGS)
        for key, (_, _, article) in _nouns().items()
        if (article != "die" or ending in ("", "n", "en")) and (article == "das" or not ending.startswith("er"))
    }
    plurals = WORDS.rows("world/place-plurals")
    return forms | {_plain(plural) + n: (_plain(noun), True) for plural, noun in plurals for n in ("", "n")}


@lru_cache(maxsize=100_000)
def _look_up(text: str) -> tuple[str, str, PlaceKind, str, bool] | None:
    """The dictionary form, genus, kind, article and number of a word."""
    for cut in (0, *range(_SHORTEST_PART, len(text) - 2)):
        if not (form := _forms().get(_plain(text[cut:]))):
            continue
        genus, kind, article = _nouns()[form[0]]
        word = text[:cut] + (genus.lower() if cut and text[cut - 1] != "-" else genus)
        if cut and (genus in _PLACE_WORDS["simple"] or person_noun(text)):
            return None
        return None if word.lower() in _PLACE_WORDS["nowhere"] else (word, genus.lower(), kind, article, form[1])
    return None


def noun_at(parse: Parse, token: Token) -> PlaceNoun | None:
    if token.pos not in ("NOUN", "PROPN") or not token.text[0].isupper() or not (found := _look_up(token.text)):
        return None
    word, genus, kind, article, plural = found
    bare = not _has_article(parse, token) and token.text == word
    after_preposition = token.i > 0 and parse.tokens[token.i - 1].tag == "APPR"
    if bare and word.lower() != genus and (token.pos == "PROPN" or token.entity == "LOC" or after_preposition):
        return None  # Falkenberg is a name.
    return PlaceNoun(token.i, _plain(word), word, genus, kind, article, plural)


def name_at(parse: Parse, token: Token, noun: PlaceNoun | None) -> range | None:
    """Proper nouns, or a noun for a place with those that follow it: "Schloß Rodeck"."""
    tokens, stop = parse.tokens, token.i + 1
    like_a_place = token.pos == "NOUN" and (token.entity == "LOC" or _look_up(token.text) is not None)
    bare = token.pos == "PROPN" or (like_a_place and not _has_article(parse, token))
    if not token.text[0].isupper() or not (noun or bare):
        return None
    if not noun and token.i and (tokens[token.i - 1].pos == "PROPN" or noun_at(parse, tokens[token.i - 1])):
        return None
    while stop < min(len(tokens), token.i + _LONGEST_NAME) and tokens[stop].pos == "PROPN":
        if not tokens[stop].text[0].isupper():
            break
        stop += 1
    if noun and (stop == token.i + 1 or tokens[stop - 1].head != token.i or tokens[stop - 1].dep != "nk"):
        return None
    return range(token.i, stop)


def is_person(word: str) -> bool:
    return person_noun(word) is not None


def possessor(parse: Parse, head: Token) -> Token | None:
    return next((x for x in parse.children(head) if x.dep == "ag" or x.tag == "PPOSAT"), None)


def owned(owner: str, word: str) -> str | None:
    """Only a name takes its genitive so simply."""
    return f"{owner}{'’' if owner[-1] in 'sßxz' else 's'} {word}" if owner[0].isupper() else None


def located(name: str, around: str, kind: PlaceKind) -> str:
    return f"{name} in {around}"


def _has_article(parse: Parse, token: Token) -> bool:
    return parse.tokens[token.head].tag == "APPRART" or any(
        x.pos in ("DET", "ADJ") or x.dep == "ag" for x in parse.children(token)
    )
