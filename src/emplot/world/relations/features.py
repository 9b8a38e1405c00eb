"""The features of each tie for which a book has a cue."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import log1p, nan
from typing import get_args

import numpy as np

from emplot.language.encoder import Vectors
from emplot.model.story import DIRECTED, RelationKind
from emplot.world.relations.cues import FIRM, Cue, Source, Tie
from emplot.world.relations.evidence import Evidence, Person
from emplot.world.relations.family import FAMILY
from emplot.world.relations.passages import pair_of
from emplot.world.relations.tone import FEATURES, SOUNDS

Features = dict[str, float]

KINDS: tuple[RelationKind, ...] = get_args(RelationKind)
MARKED = 0.45  # The warmth, either way, from which a passage counts as warm or cold.
PRIOR_PASSAGES = 5  # Added to the divisor of every mean, so that two passages do not pass for a habit.
_TOPICS = ("love", "caress", "marry", "betroth", "hate", "harm", "villain", "befriend", "endear")
_WARMTH = {"lover": 1, "friend": 1, "enemy": -1}
_STATING = ("apposition", "beside", "predicate", "couple")
_LOVING = FEATURES.index("loving near the two")
_ADDRESS = ("defer", "familiar")
_CONVERSE = [SOUNDS.index(x) for x in ("child", "parent", *SOUNDS[2:-2], "employee", "employer")]


class TieFeatures:
    """`trust` has a value for each cue, and `warmth` and `sounds` a row for each passage of the evidence."""

    def __init__(self, evidence: Evidence, cues: Sequence[Cue], trust: Vectors, warmth: Vectors, sounds: Vectors):
        self.evidence, self.warmth, self.sounds = evidence, warmth, sounds
        self.cues: dict[Tie, list[tuple[Cue, float]]] = defaultdict(list)
        self._owned: dict[tuple[str, str], float] = defaultdict(float)
        self._borne: dict[tuple[str, str], float] = defaultdict(float)
        self._uses: dict[tuple[str, str], set[int]] = defaultdict(set)
        for cue, weight in zip(cues, trust.tolist(), strict=True):
            self.cues[cue.tie].append((cue, weight))
            self._owned[cue.owner, cue.word] += weight
            self._borne[cue.bearer, cue.role] += weight
            self._uses[cue.owner, cue.word].add(cue.token)
        self.cues = dict(self.cues)
        self.strengths = {tie: sum(weight**2 for _, weight in own) for tie, own in self.cues.items()}
        self._rivals = Rivals(self.strengths, evidence.people)
        self._passages: dict[tuple[str, str], list[int]] = defaultdict(list)
        self._shared: Counter[str] = Counter()
        for index, passage in enumerate(evidence.passages):
            self._passages[passage.pair].append(index)
            self._shared.update(passage.pair)
        self._loving = {pair: float(evidence.tones[rows, _LOVING].sum()) for pair, rows in self._passages.items()}
        self._suits: dict[str, dict[str, tuple[int, float]]] = defaultdict(dict)
        for (one, other), rows in self._passages.items():
            if {evidence.people[who].character.gender for who in (one, other)} == {"female", "male"}:
                self._suits[one][other] = self._suits[other][one] = len(rows), self._loving[one, other]
        self._pairs: dict[tuple[str, str], Features] = {}

    def of(self, tie: Tie) -> Features:
        """Where a tie has no direction, the more mentioned of the two comes first."""
        a, kind, b = tie
        people = self.evidence.people
        if kind not in DIRECTED and people[a].mentions < people[b].mentions:
            a, b = b, a
        if (a, b) not in self._pairs:
            self._pairs[a, b] = self._pair(a, b) | self._courtship(a, b) | _likeness(people[a], people[b])
            self._pairs[a, b] |= _prefixed("a", _person(people[a])) | _prefixed("b", _person(people[b]))
        pair = self._pairs[a, b]
        return {
            **{f"is {x}": x == kind for x in KINDS},
            "length": log1p(self.evidence.length),
            "is family": kind in FAMILY,
            **self._own_cues(tie),
            **_prefixed("strength", self._rivals.of(tie)),
            "sounds so": pair[f"sounds {kind}"],
            "sounds so, against the likeliest": pair[f"sounds {kind}"] - max(pair[f"sounds {x}"] for x in SOUNDS),
            "warmth that fits": pair["warmth"] * _WARMTH.get(kind, 0),
            "love that fits": pair["least share of love"] * (kind in ("lover", "spouse")),
            "tone against it": pair["warm share" if kind == "enemy" else "cold share"] * abs(_WARMTH.get(kind, 0)),
            "surname that fits": pair["one surname"] * (1 if kind in FAMILY else -1),
            "age that fits": (pair["a age"] - pair["b age"])
            if kind in DIRECTED
            else -abs(pair["a age"] - pair["b age"]),
            **pair,
        }

    def _own_cues(self, tie: Tie) -> Features:
        own = self.cues.get(tie, [])
        weights = sorted((weight for _, weight in own), reverse=True)
        by_source = dict.fromkeys(get_args(Source), 0.0)
        owned, borne = defaultdict[tuple[str, str], float](float), defaultdict[tuple[str, str], float](float)
        for cue, weight in own:
            by_source[cue.source] += weight
            owned[cue.owner, cue.word] += weight
            borne[cue.bearer, cue.role] += weight
        uses = Counter((cue.owner, cue.word) for cue, _ in own if cue.source not in ("topic", "tone", "verb"))
        firm = [(cue, weight) for cue, weight in own if cue.source in FIRM]
        strength = self.strengths.get(tie, 0)
        return {
            **_prefixed("cues by", by_source),
            "best cue": max(weights, default=0),
            "best statement": max((weight for cue, weight in firm if cue.source in _STATING), default=0),
            "second cue": max(weights[1:], default=0),
            "third cue": max(weights[2:], default=0),
            "firm cues": sum(weight for _, weight in firm),
            "firm cues in narration": sum(weight for cue, weight in firm if not cue.spoken and not cue.unreal),
            "firm sources": len({cue.source for cue, _ in firm}),
            "firm words": len({cue.word for cue, _ in firm}),
            "firm owners": len({cue.owner for cue, _ in firm}),
            "first firm cue": min((cue.start / self.evidence.length for cue, _ in firm), default=nan),
            "strength per passage": strength / (len(self._passages[pair_of(tie[0], tie[2])]) + PRIOR_PASSAGES),
            "share of the owner's word": max((x / (self._owned[key] + 0.5) for key, x in owned.items()), default=0),
            "share of the bearer's role": max((x / (self._borne[key] + 0.5) for key, x in borne.items()), default=0),
            "share of the word's uses": max((x / (len(self._uses[key]) + 2) for key, x in uses.items()), default=0),
        }

    def _courtship(self, a: str, b: str) -> Features:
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

    def _pair(self, a: str, b: str) -> Features:
        rows, evidence = self._passages[pair_of(a, b)], self.evidence
        passages, divisor = [evidence.passages[row] for row in rows], len(rows) + PRIOR_PASSAGES
        forward = np.array([passage.source == a for passage in passages], bool)
        sounds = self.sounds[rows]
        sounds = np.where(forward[:, None], sounds, sounds[:, _CONVERSE]).sum(axis=0) / divisor
        warmth = self.warmth[rows]
        topics = Counter(topic for row in rows for topic in evidence.topics[row])
        found = {
            "passages": log1p(len(rows)),
            "share of a's passages": len(rows) / (self._shared[a] + PRIOR_PASSAGES),
            "share of b's passages": len(rows) / (self._shared[b] + PRIOR_PASSAGES),
            "warmth": float(warmth.sum()) / divisor,
            "warm share": int((warmth > MARKED).sum()) / divisor,
            "cold share": int((warmth < -MARKED).sum()) / divisor,
            **_prefixed("sounds", dict(zip(SOUNDS, sounds.tolist(), strict=True))),
            **_prefixed("topic", {topic: topics[topic] / divisor for topic in _TOPICS}),
        }
        for name, speaker in (("a", a), ("b", b)):
            said = [
                row for row, x in zip(rows, passages, strict=True) if x.channel == "said_to" and x.source == speaker
            ]
            found[f"{name} speaks"] = len(said) / divisor
            for topic in _ADDRESS:
                found[f"{name} {topic}"] = sum(topic in evidence.topics[row] for row in said) / (len(said) + 2)
        return found


class Rivals:
    """How a tie's score stands to that of the ties which it competes with."""

    def __init__(self, scores: Mapping[Tie, float], people: Mapping[str, Person]) -> None:
        self._scores, self._people = scores, people
        self._by_person: dict[str, list[Tie]] = defaultdict(list)
        for tie in scores:
            self._by_person[tie[0]].append(tie)
            self._by_person[tie[2]].append(tie)

    def of(self, tie: Tie) -> Features:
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
        alike = [self._scores[x] * _shadowing(nameless, self._people[who]) for x, who, nameless in stand_ins]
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

    def _other(self, tie: Tie, than: str) -> Person:
        return self._people[tie[0] if tie[2] == than else tie[2]]

    def _replaces(self, tie: Tie, kept: str, replaced: str, *, is_first: bool) -> bool:
        other = self._other(tie, kept).character
        if tie[1] in DIRECTED and (tie[0] == other.id) != is_first:
            return False
        return other.id != replaced and other.gender == self._people[replaced].character.gender


def _shadowing(nameless: Person, person: Person) -> float:
    """The share of the one's scenes in which the other is present too."""
    return len(nameless.scenes & person.scenes) / (len(nameless.scenes) + 0.5)


def _person(person: Person) -> Features:
    roles, nouns = person.roles, person.roles.total() + 1
    return {
        "mentions": log1p(person.mentions),
        "named": person.named,
        "female": {"female": 1, "male": 0, None: nan}[person.character.gender],
        "age": person.age,
        "elder": (roles["parent"] + roles["elder"]) / nouns,
        "servant": roles["employee"] / nouns,
        "master": roles["employer"] / nouns,
        **{standing: person.naming.share(standing) for standing in ("mister", "married", "unmarried", "rank")},
    }


def _likeness(a: Person, b: Person) -> Features:
    shared = a.naming.surnames.keys() & b.naming.surnames.keys()
    genders, together = (a.character.gender, b.character.gender), len(a.scenes & b.scenes)
    return {
        "one surname": max((min(len(x.naming.surnames[y]) / x.naming.uses for x in (a, b)) for y in shared), default=0),
        "one gender": genders[0] == genders[1] if all(genders) else nan,
        "least mentions": log1p(min(a.mentions, b.mentions)),
        "scenes together": log1p(together),
        "share of scenes together": together / (min(len(a.scenes), len(b.scenes)) + 1),
        "overlap of scenes": together / (len(a.scenes | b.scenes) + 1),
    }


def _prefixed(prefix: str, features: Mapping[str, float]) -> Features:
    return {f"{prefix} {name}": value for name, value in features.items()}
