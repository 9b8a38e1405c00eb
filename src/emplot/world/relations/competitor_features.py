"""Features that compare a tie with its competitors: another kind for the same pair, or another person in its role."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from emplot.model.story import DIRECTED
from emplot.world.relations.cues import Tie
from emplot.world.relations.evidence import CharacterTraits
from emplot.world.relations.kinship_inference import FAMILY
from emplot.world.relations.pair_features import FeatureRow


class CompetitorFeatures:
    """Computes them from a score for each tie."""

    def __init__(self, scores: Mapping[Tie, float], people: Mapping[str, CharacterTraits]) -> None:
        self._scores, self._people = scores, people
        self._by_person: dict[str, list[Tie]] = defaultdict(list)
        for tie in scores:
            self._by_person[tie[0]].append(tie)
            self._by_person[tie[2]].append(tie)

    def of(self, tie: Tie) -> FeatureRow:
        a, kind, b = tie
        own = self._scores.get(tie, 0.0)
        of_a, of_b = ([x for x in self._by_person[who] if x != tie] for who in (a, b))
        between = [x for x in of_a if b in (x[0], x[2])]
        # Whoever else, of the same gender, may hold the one's place beside the other.
        like_a = [x for x in of_b if x[1] == kind and self._replaces(x, b, a, is_first=True)]
        like_b = [x for x in of_a if x[1] == kind and self._replaces(x, a, b, is_first=False)]
        # "Tom's wife" is no rival of Mary, for she may be Mary.
        stand_ins = [(x, a, who) for x in like_a if not (who := self._other(x, b)).named]
        stand_ins += [(x, b, who) for x in like_b if not (who := self._other(x, a)).named]
        for_b = self._best(x for x in like_a if self._other(x, b).named)
        for_a = self._best(x for x in like_b if self._other(x, a).named)
        alike = [self._scores[x] * _share_of_scenes_with(nameless, self._people[who]) for x, who, nameless in stand_ins]
        rivals = {
            "family": self._best(x for x in between if x[1] in FAMILY),
            "any": self._best(between),
            "place": for_b if kind in DIRECTED else max(for_a, for_b),
            "other place": for_a if kind in DIRECTED else min(for_a, for_b),
        }
        return {
            "own": own,
            "of a stand-in": self._best(x for x, _, _ in stand_ins),
            "of a stand-in in the same scenes": max(alike, default=0),
            **{f"of rival, {name}": score for name, score in rivals.items()},
            **{f"against rival, {name}": own / (own + score + 0.05) for name, score in rivals.items()},
            **{f"as {x}": self._best(y for y in between if y[1] == x) for x in ("lover", "spouse", "enemy", "friend")},
        }

    def _best(self, ties: Iterable[Tie]) -> float:
        return max((self._scores[tie] for tie in ties), default=0.0)

    def _other(self, tie: Tie, than: str) -> CharacterTraits:
        return self._people[tie[0] if tie[2] == than else tie[2]]

    def _replaces(self, tie: Tie, kept: str, replaced: str, *, is_first: bool) -> bool:
        other = self._other(tie, kept).character
        if tie[1] in DIRECTED and (tie[0] == other.id) != is_first:
            return False
        return other.id != replaced and other.gender == self._people[replaced].character.gender


def _share_of_scenes_with(nameless: CharacterTraits, person: CharacterTraits) -> float:
    """The share of the one's scenes in which the other is present too."""
    return len(nameless.scenes & person.scenes) / (len(nameless.scenes) + 0.5)
