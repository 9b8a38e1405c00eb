"""What the languages share in speaking of places: the kinds of place, and what each language has to supply."""

from dataclasses import dataclass
from functools import cache
from typing import Literal, Protocol

from emplot.language.parse import Parse, Token
from emplot.language.words import word_rows
from emplot.model.text import Language

# A `passage` is a part of a house that one passes through or stays at, such as the stairs or the hearth. `grounds` lie
# around a house, and `land` is open country or water. A bare name, such as "Bath", is of the kind `named`.
Kind = Literal["room", "passage", "dwelling", "building", "grounds", "way", "land", "vehicle", "town", "named"]


@dataclass(frozen=True, slots=True)
class PlaceNoun:
    """A noun for a place, from token `first` on. `key` is the same for all its spellings and cases.

    `word` is its dictionary form, and `genus` the listed noun that a compound ends in.
    """

    first: int
    key: str
    word: str
    genus: str
    kind: Kind
    article: str
    plural: bool = False


class PlaceGrammar(Protocol):
    """How a language speaks of places."""

    def noun_at(self, parse: Parse, token: Token) -> PlaceNoun | None:
        """The noun for a place that ends in this token."""

    def name_at(self, parse: Parse, token: Token, noun: PlaceNoun | None) -> range | None:
        """The tokens of what may be a name, if this token is its head."""

    def is_person(self, word: str) -> bool:
        """Whether the word is a noun for someone: "Coroner"."""

    def possessor(self, parse: Parse, head: Token) -> Token | None:
        """The word for the one whose place it is."""

    def owned(self, owner: str, word: str) -> str | None:
        """The name of someone's place: "Edith's room"."""

    def located(self, name: str, around: str, kind: Kind) -> str:
        """The name of a place in a named one of that kind: "the inn at Lyme"."""


@cache
def cue_words(language: Language, group: str) -> frozenset[str]:
    """One group of `world/place-words.txt`."""
    return frozenset(
        word for name, *words in word_rows(language, "world/place-words") if name == group for word in words
    )
