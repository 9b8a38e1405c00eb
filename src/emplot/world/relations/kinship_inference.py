"""What follows from two ties: the children of one father are siblings, and a wife's brother is kin."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from emplot.model.story import RelationKind
from emplot.world.relations.cues import Tie, tie_of

FAMILY: frozenset[RelationKind] = frozenset({"parent", "sibling", "spouse", "kin"})

# If x is y's first role, and y is z's second, then x is z's third.
RULES: dict[tuple[str, str], RelationKind] = {
    ("child", "parent"): "sibling",
    ("sibling", "sibling"): "sibling",
    ("parent", "sibling"): "parent",
    ("spouse", "parent"): "parent",
    ("parent", "child"): "spouse",
    ("parent", "parent"): "kin",
    ("sibling", "parent"): "kin",
    ("spouse", "sibling"): "kin",
    ("parent", "spouse"): "kin",
    ("kin", "sibling"): "kin",
    ("kin", "spouse"): "kin",
    ("kin", "parent"): "kin",
    ("spouse", "employer"): "employer",
    ("employer", "spouse"): "employer",
}
_CONVERSE = {"parent": "child", "employer": "employee"}


@dataclass(frozen=True, slots=True)
class Inference:
    """A tie that may follow from two others. It need not: a father's wife may be a stepmother."""

    tie: Tie
    rule: tuple[str, str]
    premises: tuple[Tie, Tie]


def infer_ties(ties: Iterable[Tie]) -> Iterator[Inference]:
    """Every tie that one of the `RULES` derives from two of these."""
    links: dict[str, list[tuple[str, str, Tie]]] = defaultdict(list)
    for tie in sorted(ties):
        a, kind, b = tie
        links[a].append((kind, b, tie))
        links[b].append((_CONVERSE.get(kind, kind), a, tie))
    for x, own in links.items():
        for first, y, one in own:
            for second, z, other in links[y]:
                if z != x and (kind_of_tie := RULES.get((first, second))):
                    yield Inference(tie_of(x, kind_of_tie, z), (first, second), (one, other))
