"""Choosing the likely ties that can all be true together."""

from collections.abc import Iterable, Mapping

from emplot.model.story import DIRECTED, RelationKind
from emplot.world.relations.cues import Tie
from emplot.world.relations.evidence import CharacterTraits
from emplot.world.relations.scoring import ScoredTie

STATED = 0.7  # By folds of the training books, seven in eight of the ties above it are in the labels.
LOVERS_LESS = 0.1  # Love is seldom stated in words. Chosen on the development novels.
SECOND = 0.9  # For a second husband or master, who is more often the first one's namesake or visitor.

# The only two kinds that one pair may have together.
_TOGETHER: frozenset[frozenset[RelationKind]] = frozenset(
    frozenset(kinds)
    for kinds in (
        ("lover", "spouse"),
        ("lover", "kin"),
        ("lover", "employer"),
        ("enemy", "kin"),
        ("enemy", "sibling"),
    )
)


def select_consistent_ties(
    scored: Iterable[ScoredTie], people: Mapping[str, CharacterTraits], least: float = STATED
) -> list[ScoredTie]:
    """The ties of at least that probability, less those that contradict a likelier one. A name beats a description."""
    likely = [x for x in scored if x.probability >= least - LOVERS_LESS * (x.tie[1] == "lover")]
    likely = [x for x in likely if _matters(people[x.tie[0]]) and _matters(people[x.tie[2]])]
    likely.sort(key=lambda x: (not (people[x.tie[0]].named and people[x.tie[2]].named), -x.probability, x.tie))
    chosen: list[ScoredTie] = []
    for candidate in likely:
        if not any(_contradict(candidate, x.tie, people) for x in chosen):
            chosen.append(candidate)
    return chosen


def _matters(person: CharacterTraits) -> bool:
    """That "Tom's wife" is Tom's wife is worth saying only if she takes part in the story."""
    return person.named or bool(person.scenes)


def _contradict(candidate: ScoredTie, old: Tie, people: Mapping[str, CharacterTraits]) -> bool:
    new = candidate.tie
    shared = {new[0], new[2]} & {old[0], old[2]}
    if len(shared) == 2:
        return frozenset((new[1], old[1])) not in _TOGETHER
    if not shared or new[1] != old[1]:
        return False
    one, other = (people[next(who for who in (tie[0], tie[2]) if who not in shared)] for tie in (new, old))
    if one.character.gender != other.character.gender:
        return False
    if new[1] == "parent" and new[2] == old[2]:
        return True
    if candidate.probability < SECOND and (new[1] == "spouse" or (new[1] == "employer" and new[2] == old[2])):
        return True
    # "Tom's sister" beside "Mary" is mostly Mary again.
    same_side = new[1] not in DIRECTED or (new[0] in shared) == (old[0] in shared)
    return same_side and other.named and not one.named
