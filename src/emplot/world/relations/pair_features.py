"""What a whole book shows of two characters, whatever their tie: their tone, forms of address and company."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import log1p, nan
from statistics import fmean

import numpy as np

from emplot.language.encoder import Vectors
from emplot.world.relations.address_forms import FORMS
from emplot.world.relations.evidence import CharacterTraits, RelationEvidence
from emplot.world.relations.passages import pair_of
from emplot.world.relations.tone import FEATURES, TONE_ROLES

FeatureRow = dict[str, float]

MARKED = 0.45  # The warmth, either way, from which a passage counts as warm or cold.
PRIOR_PASSAGES = 5  # Added to the divisor of every mean, so that two passages do not pass for a habit.
ENDING = 0.85  # From here on, a book shows who ends up with whom.
_TOPICS = ("love", "fond", "caress", "marry", "betroth", "hate", "harm", "villain", "befriend", "endear", "order")
_LOVING = FEATURES.index("loving near the two")
_ADDRESS = ("defer", "familiar")
_CONVERSE = [TONE_ROLES.index(x) for x in ("child", "parent", *TONE_ROLES[2:-2], "employee", "employer")]


class PairFeatures:
    """Computes the features of ordered pairs. `warmth` and `sounds`, the role scores, have a row for each passage."""

    def __init__(self, evidence: RelationEvidence, warmth: Vectors, sounds: Vectors) -> None:
        self.evidence, self.warmth, self.sounds = evidence, warmth, sounds
        self._passages: dict[tuple[str, str], list[int]] = defaultdict(list)
        self._own: dict[str, list[int]] = defaultdict(list)
        for row, passage in enumerate(evidence.passages):
            self._passages[passage.pair].append(row)
            for who in passage.pair:
                self._own[who].append(row)
        self._positions = np.array([x.start / evidence.length for x in evidence.passages])
        self._loving = {pair: float(evidence.tones[rows, _LOVING].sum()) for pair, rows in self._passages.items()}
        self._suits: dict[str, dict[str, tuple[int, float]]] = defaultdict(dict)
        for (one, other), rows in self._passages.items():
            if {evidence.people[who].character.gender for who in (one, other)} == {"female", "male"}:
                self._suits[one][other] = self._suits[other][one] = len(rows), self._loving[one, other]
        self._company = Counter(scene for person in evidence.people.values() for scene in person.scenes)
        self._named_by: Counter[tuple[str, str]] = Counter()
        for (_, who, manner), uses in evidence.address_forms.items():
            self._named_by[who, manner] += len(uses)
        self._most_mentions = max((person.mentions for person in evidence.people.values()), default=0)
        self._people = {who: self._person(person) for who, person in evidence.people.items()}
        self._pairs: dict[tuple[str, str], FeatureRow] = {}

    def of(self, a: str, b: str) -> FeatureRow:
        if (a, b) not in self._pairs:
            self._pairs[a, b] = {
                **self._tone(a, b),
                **self._course(a, b),
                **self._courtship(a, b),
                **self._likeness(self.evidence.people[a], self.evidence.people[b]),
                **self._address_features(a, b),
                **prefixed("a", self._people[a]),
                **prefixed("b", self._people[b]),
            }
        return self._pairs[a, b]

    def _tone(self, a: str, b: str) -> FeatureRow:
        rows, evidence = self._passages[pair_of(a, b)], self.evidence
        passages, divisor = [evidence.passages[row] for row in rows], len(rows) + PRIOR_PASSAGES
        forward = np.array([passage.source == a for passage in passages], bool)
        sounds = self.sounds[rows]
        sounds = np.where(forward[:, None], sounds, sounds[:, _CONVERSE]).sum(axis=0) / divisor
        warmth = self.warmth[rows]
        warm, cold = int((warmth > MARKED).sum()), int((warmth < -MARKED).sum())
        topics = Counter(topic for row in rows for topic in evidence.topics[row])
        shares = [len(rows) / (len(self._own[who]) + PRIOR_PASSAGES) for who in (a, b)]
        found = {
            "passages": log1p(len(rows)),
            "share of a's passages": shares[0],
            "share of b's passages": shares[1],
            "warmth": float(warmth.sum()) / divisor,
            "warm share": warm / divisor,
            "cold share": cold / divisor,
            "warm against cold": (warm + 1) / (warm + cold + 2),
            "cold passages": cold,
            "hearsay": sum(x.channel == "hearsay" for x in passages) / divisor,
            **prefixed("sounds", dict(zip(TONE_ROLES, sounds.tolist(), strict=True))),
            **prefixed("topic", {topic: topics[topic] / divisor for topic in _TOPICS}),
        }
        for name, speaker in (("a", a), ("b", b)):
            said = self._said_by(speaker, rows)
            found[f"{name} speaks"] = len(said) / divisor
            found |= {f"{name} {topic}": self._share_with(topic, said) for topic in _ADDRESS}
        return found

    def _course(self, a: str, b: str) -> FeatureRow:
        """When the two first and last have to do with each other, and how it ends."""
        rows = self._passages[pair_of(a, b)]
        positions, late = self._positions[rows], rows[len(rows) * 2 // 3 :]
        ending = [int((self._positions[own] > ENDING).sum()) for own in (rows, self._own[a], self._own[b])]
        return {
            "first passage": positions[0] if rows else nan,
            "last passage": positions[-1] if rows else nan,
            "late warmth": float(self.warmth[late].sum()) / (len(late) + PRIOR_PASSAGES),
            "share of the ending": ending[0] / (max(ending[1:]) + PRIOR_PASSAGES),
        }

    def _courtship(self, a: str, b: str) -> FeatureRow:
        """How much of what a man has to do with women, and a woman with men, lies between these two."""
        passages, loving = self._suits[a].get(b, (0, 0.0))
        totals = [np.sum([(0, 0), *self._suits[who].values()], axis=0) for who in (a, b)]
        attention = [passages / (total[0] + PRIOR_PASSAGES) for total in totals]
        love = [loving / (total[1] + 1) for total in totals]
        return {
            "loving words": self._loving.get(pair_of(a, b), 0),
            "least share of attention": min(attention),
            "greatest share of attention": max(attention),
            "least share of love": min(love),
            "greatest share of love": max(love),
        }

    def _address_features(self, a: str, b: str) -> FeatureRow:
        """A master and a servant address each other differently. Friends do so alike, and lovers drop the title."""
        one, other = self._address(a, b), self._address(b, a)
        joined = sum(len(self.evidence.address_forms.get((*pair, "joined"), ())) for pair in ((a, b), (b, a)))
        return {
            **prefixed("a", one),
            **prefixed("b", other),
            "b is the more formal": other["names by title"] - one["names by title"],
            "both name by first name": min(one["names by first name"], other["names by first name"]),
            "both call by surname": min(one["calls by surname"], other["calls by surname"]),
            "joined": joined,
            "share joined": joined / (len(self._passages[pair_of(a, b)]) + PRIOR_PASSAGES),
        }

    def _address(self, speaker: str, who: str) -> FeatureRow:
        def uses(manner: str) -> Sequence[float]:
            return self.evidence.address_forms.get((speaker, who, manner), ())

        found: FeatureRow = {}
        for use in ("calls", "names"):
            counts = {f"{use} by {form}": len(uses(f"{use} by {form}")) for form in FORMS}
            found |= {manner: count / (sum(counts.values()) + 1) for manner, count in counts.items()}
        titled, bare = uses("names by title"), [*uses("names by surname"), *uses("names by first name")]
        by_all = [self._named_by[who, f"names by {form}"] for form in FORMS]
        usual = (by_all[0] - len(titled)) / (sum(by_all) - len(titled) - len(bare) + 1)
        return found | {
            "calls dear": len(uses("calls dear")),
            "is more familiar than others": (usual * (len(titled) + len(bare)) - len(titled))
            / (len(titled) + len(bare) + 1),
            "drops the title": fmean(bare) - fmean(titled) if titled and bare else nan,
        }

    def _likeness(self, a: CharacterTraits, b: CharacterTraits) -> FeatureRow:
        shared = a.names.surnames.keys() & b.names.surnames.keys()
        shares = [[len(x.names.surnames[name]) / x.names.uses for x in (a, b)] for name in shared]
        genders, together = (a.character.gender, b.character.gender), a.scenes & b.scenes
        return {
            "one surname": max(map(min, shares), default=0),
            "one surname, for either": max(map(max, shares), default=0),
            "both have surnames": bool(a.names.surnames and b.names.surnames),
            "one gender": genders[0] == genders[1] if all(genders) else nan,
            "least mentions": log1p(min(a.mentions, b.mentions)),
            "scenes together": log1p(len(together)),
            "scenes alone together": sum(self._company[scene] == 2 for scene in together),
            "share of scenes together": len(together) / (min(len(a.scenes), len(b.scenes)) + 1),
            "overlap of scenes": len(together) / (len(a.scenes | b.scenes) + 1),
        }

    def _person(self, person: CharacterTraits) -> FeatureRow:
        who, roles, nouns = person.character.id, person.roles, person.roles.total() + 1
        rows = self._own[who]
        warmth = self.warmth[rows]
        return {
            "mentions": log1p(person.mentions),
            "prominence": person.mentions / (self._most_mentions + 1),
            "named": person.named,
            "narrator": person.character.narrator,
            "female": {"female": 1, "male": 0, None: nan}[person.character.gender],
            "age": person.age,
            "elder": (roles["parent"] + roles["elder"]) / nouns,
            "young": (roles["child"] + roles["younger"]) / nouns,
            "servant": roles["employee"] / nouns,
            "master": roles["employer"] / nouns,
            "cold with all": int((warmth < -MARKED).sum()) / (int((abs(warmth) > MARKED).sum()) + PRIOR_PASSAGES),
            "villain to all": self._share_with("villain", rows) + self._share_with("harm", rows),
            "defers to all": self._share_with("defer", self._said_by(who, rows)),
            **{standing: person.names.share(standing) for standing in ("mister", "married", "unmarried", "rank")},
        }

    def _said_by(self, speaker: str, rows: Sequence[int]) -> list[int]:
        passages = self.evidence.passages
        return [row for row in rows if passages[row].channel == "said_to" and passages[row].source == speaker]

    def _share_with(self, topic: str, rows: Sequence[int]) -> float:
        return sum(topic in self.evidence.topics[row] for row in rows) / (len(rows) + PRIOR_PASSAGES)


def prefixed(prefix: str, features: Mapping[str, float]) -> FeatureRow:
    return {f"{prefix} {name}": value for name, value in features.items()}
