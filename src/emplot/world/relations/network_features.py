"""Features of a tie in the network of all others: which cues those explain away, and whom the two both know."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import product

from emplot.model.story import DIRECTED
from emplot.world.relations.cues import Tie
from emplot.world.relations.features import TieFeatures
from emplot.world.relations.kinship_inference import FAMILY
from emplot.world.relations.pair_features import FeatureRow, prefixed

LINK = 0.1  # The least probability of a tie that counts as a link between two people.
_ROLES = ("parent", "child", "sibling", "spouse", "lover", "employer", "employee", "enemy")
_CONVERSE = {"parent": "child", "employer": "employee"}
# The sorts of link on a path from one of the two to the other by way of a third.
_SORTS = {**dict.fromkeys((*FAMILY, "child"), "family"), "employer": "work", "employee": "work"}
_PATHS = (
    ("family", "family"),
    ("family", "friend"),
    ("family", "lover"),
    ("family", "work"),
    ("friend", "friend"),
    ("friend", "lover"),
    ("lover", "lover"),
    ("enemy", "enemy"),
    ("enemy", "family"),
    ("enemy", "friend"),
    ("enemy", "lover"),
)


class NetworkFeatures:
    """Computes them from the first round's probabilities. Only ties between named people explain others."""

    def __init__(self, probabilities: Mapping[Tie, float], features: TieFeatures) -> None:
        self._features, people = features, features.evidence.people
        self._likely = {
            tie: x for tie, x in probabilities.items() if x >= LINK and people[tie[0]].named and people[tie[2]].named
        }
        self._links: dict[str, dict[str, dict[str, float]]] = defaultdict(lambda: defaultdict(dict))
        self._by_token: dict[int, set[Tie]] = defaultdict(set)
        for tie, probability in self._likely.items():
            a, kind, b = tie
            self._links[a][b][kind] = self._links[b][a][_CONVERSE.get(kind, kind)] = probability
            for cue, _ in features.cues.get(tie, ()):
                self._by_token[cue.token].add(tie)

    def of(self, tie: Tie) -> FeatureRow:
        a, b = self._features.ordered(tie)
        return {
            **self._unexplained(tie),
            **self._paths(a, b),
            **prefixed("a elsewhere", {x: self._elsewhere(a, x, b) for x in _ROLES}),
            **prefixed("b elsewhere", {x: self._elsewhere(b, x, a) for x in _ROLES}),
        }

    def _unexplained(self, tie: Tie) -> FeatureRow:
        """What is left of the tie's cues once other ties have taken the words that fit them as well.

        A "his sister" that is surely Mary says nothing of Jane, and nor does it if Jane is surely another man's sister.
        """
        by_word, by_bearer = [], []
        for cue, trust in self._features.cues.get(tie, ()):
            others = (self._likely[x] for x in self._by_token.get(cue.token, ()) if x != tie)
            by_word.append(trust * (1 - max(others, default=0)))
            role = tie[1] if tie[1] not in DIRECTED or cue.bearer == tie[0] else _CONVERSE[tie[1]]
            misread = "owner name" not in cue.traits
            by_bearer.append(by_word[-1] * (1 - misread * self._elsewhere(cue.bearer, role, cue.owner)))
        total = sum(trust for _, trust in self._features.cues.get(tie, ()))
        found = {}
        for name, left in (("word", by_word), ("bearer", by_bearer)):
            found[f"best cue left by {name}"] = max(left, default=0)
            found[f"strength left by {name}"] = sum(x**2 for x in left)
            found[f"share left by {name}"] = sum(left) / (total + 0.05)
        return found

    def _paths(self, a: str, b: str) -> FeatureRow:
        best: dict[tuple[str, ...], float] = defaultdict(float)
        for third in self._links[a].keys() & self._links[b].keys():
            for (one, first), (other, second) in product(self._links[a][third].items(), self._links[b][third].items()):
                path = tuple(sorted((_SORTS.get(one, one), _SORTS.get(other, other))))
                best[path] = max(best[path], first * second)
        return {f"by way of {one} and {other}": best[one, other] for one, other in _PATHS}

    def _elsewhere(self, who: str, role: str, than: str) -> float:
        """The probability that someone is the parent, say, of a third person."""
        return max((own.get(role, 0) for other, own in self._links[who].items() if other != than), default=0)
