"""A noun for a place, in terms that hold for every language."""

from dataclasses import dataclass
from typing import Literal

# A `passage` is a part of a house that one passes through or stays at, such as the stairs or the hearth. `grounds` lie
# around a house, and `land` is open country or water. A bare name, such as "Bath", is of the kind `named`.
PlaceKind = Literal["room", "passage", "dwelling", "building", "grounds", "way", "land", "vehicle", "town", "named"]


@dataclass(frozen=True, slots=True)
class PlaceNoun:
    """A noun for a place, from token `first` on. `key` is the same for all its spellings and cases.

    `word` is its dictionary form, and `genus` the listed noun that a compound ends in.
    """

    first: int
    key: str
    word: str
    genus: str
    kind: PlaceKind
    article: str
    plural: bool = False
