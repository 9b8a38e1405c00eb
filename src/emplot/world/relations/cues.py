"""Cues: the sentences in which a book says or suggests how two characters are related."""

from dataclasses import dataclass
from typing import Literal

from emplot.model.story import DIRECTED, RelationKind
from emplot.model.text import Span
from emplot.world.relations.passages import pair_of

CueSource = Literal[
    "apposition",  # "his sister Mary"
    "beside",  # "Mary--his sister", where the parser sees no apposition
    "predicate",  # "Mary is his sister"
    "address",  # "Come, sister," he said to Mary
    "reference",  # "his sister", which the cast takes for Mary
    "title",  # "Aunt Mary," he said
    "verb",  # "he married Mary", "his love for Mary"
    "couple",  # "Mr. and Mrs. Gray"
    "pair",  # "the two sisters", after both were mentioned
    "bridge",  # "the sister", which the cast takes for Mary, with him close by
    "neighbour",  # "his sister", with Mary named close by
    "present",  # "his sister", with Mary in the scene
    "husband",  # "Mrs. John Gray"
    "surname",  # "Mr. Gray" in one place, and "Mrs. Gray" in another
    "topic",  # a word of love, say, in a passage about the two
    "tone",  # the warmest and the coldest passage about the two
]
# The sources that name the tie and both of the two. The others only suggest one.
FIRM = frozenset({"apposition", "beside", "predicate", "address", "reference", "title", "verb", "couple", "husband"})
Tie = tuple[str, RelationKind, str]


@dataclass(frozen=True, slots=True, kw_only=True)
class RelationCue(Span):
    """A sentence by which `bearer` may be `owner`'s `role`: a class of `relation-nouns.txt`.

    `token` is the word that says so, and `word` its noun or topic. `source` tells how the two are tied to it.
    An `unreal` cue is denied, asked, wished or likened. `distance` counts the tokens from the word to the bearer.
    `traits` name whatever else in the sentence bears on how far the cue can be trusted.
    """

    bearer: str
    owner: str
    role: str
    source: CueSource
    word: str
    token: int
    bearer_certainty: float = 1.0
    owner_certainty: float = 1.0
    unreal: bool = False
    spoken: bool = False
    distance: int = 0
    traits: tuple[str, ...] = ()

    @property
    def tie(self) -> Tie:
        kind = KINDS[self.role]
        return (
            tie_of(self.owner, kind, self.bearer) if self.role in _REVERSED else tie_of(self.bearer, kind, self.owner)
        )


KINDS: dict[str, RelationKind] = {
    "parent": "parent",
    "child": "parent",
    "sibling": "sibling",
    "spouse": "spouse",
    "elder": "kin",
    "younger": "kin",
    "cousin": "kin",
    "lover": "lover",
    "friend": "friend",
    "enemy": "enemy",
    "employer": "employer",
    "employee": "employer",
}
_REVERSED = frozenset({"child", "employee"})


def tie_of(a: str, kind: RelationKind, b: str) -> Tie:
    """The one way to write a tie: where it has no direction, the two are in alphabetical order."""
    first, second = (a, b) if kind in DIRECTED else pair_of(a, b)
    return first, kind, second
