"""German nouns for people, in any case and in compounds."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache

from emplot.language.german.words import WORDS
from emplot.language.word_lists import GENDERS
from emplot.model.story import Gender

AGREEMENTS = {"der": "m", "die": "f", "das": "n"}

_ENDINGS = ("s", "es", "n", "en", "e", "ns")
_UMLAUTS = str.maketrans("äöüÄÖÜ", "aouAOU")
_SHORTEST_PART = 3  # Letters in the first part of a compound (Hof-narr), and one more in the last, but for Bär or Abt.


@dataclass(frozen=True, slots=True)
class PersonNoun:
    """A noun for a person or an animal. `word` is the nominative singular, and `ending` what the text adds to it.

    An adjectival noun has no article, and only a compound has a `genus`: its last part.
    """

    word: str
    sort: str
    article: str
    gender: Gender | None
    ending: str = ""
    genus: str = ""


@lru_cache(maxsize=100_000)
def person_noun(word: str) -> PersonNoun | None:
    """The noun for a person or animal that the word is a form of. It may be a plural; only the article can tell."""
    if word in WORDS["not-persons"]:
        return None
    stems = [(word, ""), *((word.removesuffix(ending), ending) for ending in _ENDINGS if word.endswith(ending))]
    for lookup in (_listed, _compound):
        for stem, ending in stems:
            noun = lookup(stem)
            if noun and not (ending and noun.article == "die") and (noun.article or ending in ("", "n")):
                return replace(noun, ending=ending)
    adjective = _nouns().get(word[:-1]) if word.endswith("r") else None
    return replace(adjective, article="der", gender="male") if adjective and not adjective.article else None


@cache
def _nouns() -> dict[str, PersonNoun]:
    rows = WORDS.rows("person-nouns")
    nouns = {
        word: PersonNoun(word, sort, article, GENDERS[sex]) for sort, article, sex, *words in rows for word in words
    }
    adjectives = WORDS.rows("adjectival-nouns")
    return nouns | {word: PersonNoun(word, sort, "", None) for sort, *words in adjectives for word in words}


def _listed(word: str) -> PersonNoun | None:
    if noun := _nouns().get(word) or _nouns().get(word.replace("th", "t")):
        return replace(noun, word=word)
    if word.endswith("in"):
        stem = word[:-2]
        for base in (stem, stem + "e", stem.translate(_UMLAUTS), stem.translate(_UMLAUTS) + "e", stem + "er"):
            if (noun := _nouns().get(base)) and noun.article == "der":
                return PersonNoun(word, noun.sort, "die", "female")
    return None


def _compound(word: str) -> PersonNoun | None:
    for cut in range(_SHORTEST_PART, len(word) - _SHORTEST_PART):
        noun = _listed(word[cut:].capitalize())
        if noun and noun.article and noun.word not in ("Gestalt", "Person", "Base"):
            sort = "role" if noun.sort in ("anyone", "young") else noun.sort
            return replace(noun, word=word, sort=sort, genus=noun.word)
    return None
