"""English nouns and names for places. The module is a `PlaceGrammar`."""

from functools import cache
from typing import cast

from emplot.language.english.words import WORDS
from emplot.language.parse import Parse, Token
from emplot.language.place_noun import PlaceKind, PlaceNoun

_PLACE_WORDS = WORDS.groups("world/place-words")
_SHORT_FORMS = ("St", "St.", "Mt", "Mt.")
_APOSTROPHE_S = ("'s", "’s")


@cache
def _kinds() -> dict[str, PlaceKind]:
    return {word: cast(PlaceKind, kind) for kind, *words in reversed(WORDS.rows("world/places")) for word in words}


def noun_at(parse: Parse, token: Token) -> PlaceNoun | None:
    plural = token.lower not in _kinds()
    genus = token.lower.removesuffix("s") if plural else token.lower
    if genus not in _kinds() or _hyphen_after(parse, token.i):
        return None
    if token.text.istitle() and _goes_on(parse, token):
        return None  # "Mill Street" is no mill.
    first = token.i
    if first >= 2 and _hyphen_after(parse, first - 2):
        first -= 2
    elif token.pos not in ("NOUN", "PROPN") or (token.dep == "compound" and token.text.islower()):
        return None
    elif first and parse.tokens[first - 1].lower in _PLACE_WORDS["compound"]:
        first -= 1
    if token.i and parse.tokens[token.i - 1].lower == "of" and token.text.islower() and not plural:
        return None  # "A piece of wood", "a man of office".
    if genus in _PLACE_WORDS["measure"] and (plural or parse.child(token, "nummod")):
        return None
    if genus in _PLACE_WORDS["also-thing"] and not _is_located(parse, token):
        return None  # "He swung the club".
    if genus in _PLACE_WORDS["named-only"] and not (token.text.istitle() or parse.tokens[first].text.istitle()):
        return None
    word = "".join(x.lower + ("" if _joined(parse, x.i) else " ") for x in parse.tokens[first : token.i]) + genus
    return PlaceNoun(first, word.replace("-", "").replace(" ", ""), word, genus, _kinds()[genus], "the", plural)


def name_at(parse: Parse, token: Token, noun: PlaceNoun | None) -> range | None:
    """A run of capitalised words. A small noun may end it, as in "Camden-place" and "Baker street"."""
    tokens = parse.tokens
    if _is_capitalised(parse, token.i):
        if _goes_on(parse, token):
            return None
    elif not _is_small_way(parse, token.i):
        return None
    first = token.i
    while first:
        genitive = noun is not None and token.text.istitle() and tokens[first - 1].text in _APOSTROPHE_S
        linked = first >= 2 and (genitive or _hyphen_after(parse, first - 2))
        if not _is_capitalised(parse, before := first - 1 - linked):
            break
        first = before
    if first == token.i and token.text.islower():
        return None
    # "The Hall" and "the Drawing-Room" are nouns.
    return None if noun and first >= noun.first and not _is_proper(parse, first, token.i) else range(first, token.i + 1)


def is_person(word: str) -> bool:
    return word.lower() in WORDS["person-nouns"]


def possessor(parse: Parse, head: Token) -> Token | None:
    return parse.child(head, "poss")


def owned(owner: str, word: str) -> str | None:
    return f"{owner}'s {word}"


def located(name: str, around: str, kind: PlaceKind) -> str:
    large = kind == "way" or around.lower() in _PLACE_WORDS["city"]
    return f"{name} {'in' if large else 'at'} {around}"


def _is_located(parse: Parse, token: Token) -> bool:
    """Whether someone is at it, or comes to it or from it."""
    above = parse.tokens[token.head].lemma
    return any(above in _PLACE_WORDS[group] for group in ("spatial", "arrive", "leave"))


def _goes_on(parse: Parse, token: Token) -> bool:
    """Whether the next word belongs to the same name."""
    following = token.i + 1 + _hyphen_after(parse, token.i)
    return following < len(parse.tokens) and (_is_capitalised(parse, following) or _is_small_way(parse, following))


def _is_proper(parse: Parse, first: int, head: int) -> bool:
    """Whether the first part of a compound is a name, and no such word as "drawing"."""
    word = parse.tokens[first]
    return first < head and word.pos == "PROPN" and word.lower not in _PLACE_WORDS["compound"]


def _is_small_way(parse: Parse, i: int) -> bool:
    return parse.tokens[i].text in _PLACE_WORDS["address"]


def _is_capitalised(parse: Parse, i: int) -> bool:
    token = parse.tokens[i]
    if token.text in _SHORT_FORMS:
        return True
    if not token.text[0].isupper() or token.text.isupper() or token.pos in ("DET", "ADP", "PRON"):
        return False
    opens = i == 0 or not (parse.tokens[i - 1].text[0].isalnum() or parse.tokens[i - 1].text in (",", "-"))
    return token.pos == "PROPN" or not opens


def _joined(parse: Parse, i: int) -> bool:
    return i + 1 < len(parse.tokens) and parse.tokens[i].end == parse.tokens[i + 1].start


def _hyphen_after(parse: Parse, i: int) -> bool:
    return _joined(parse, i) and parse.tokens[i + 1].text == "-" and _joined(parse, i + 1)
