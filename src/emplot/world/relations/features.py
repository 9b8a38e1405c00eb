"""The features of each tie for which a book has a cue."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import expm1, log1p, nan
from typing import get_args

from emplot.language.encoder import Vectors
from emplot.model.story import DIRECTED, RelationKind
from emplot.world.relations.competitor_features import CompetitorFeatures
from emplot.world.relations.cues import FIRM, CueSource, RelationCue, Tie
from emplot.world.relations.evidence import RelationEvidence
from emplot.world.relations.kinship_inference import FAMILY
from emplot.world.relations.pair_features import PRIOR_PASSAGES, FeatureRow, PairFeatures, prefixed
from emplot.world.relations.slot_features import SlotFeatures
from emplot.world.relations.tone import TONE_ROLES

KINDS: tuple[RelationKind, ...] = get_args(RelationKind)
_WARMTH = {"lover": 1, "friend": 1, "enemy": -1}
_STATING = ("apposition", "beside", "predicate", "couple", "husband")


class TieFeatures:
    """Computes each tie's features for the first round.

    `trust` has each cue's probability. `warmth` and `sounds`, the role scores, have a row for each passage.
    """

    def __init__(
        self, evidence: RelationEvidence, cues: Sequence[RelationCue], trust: Vectors, warmth: Vectors, sounds: Vectors
    ):
        self.evidence = evidence
        self.cues: dict[Tie, list[tuple[RelationCue, float]]] = defaultdict(list)
        self._owned: dict[tuple[str, str], float] = defaultdict(float)
        self._borne: dict[tuple[str, str], float] = defaultdict(float)
        self._at_token: dict[int, float] = defaultdict(float)
        self._uses: dict[tuple[str, str], set[int]] = defaultdict(set)
        for cue, weight in zip(cues, trust.tolist(), strict=True):
            self.cues[cue.tie].append((cue, weight))
            self._owned[cue.owner, cue.word] += weight
            self._borne[cue.bearer, cue.role] += weight
            self._at_token[cue.token] += weight
            self._uses[cue.owner, cue.word].add(cue.token)
        self.cues = dict(self.cues)
        self._strengths = {tie: sum(weight**2 for _, weight in own) for tie, own in self.cues.items()}
        self._rivals = CompetitorFeatures(self._strengths, evidence.people)
        self._pairs = PairFeatures(evidence, warmth, sounds)
        self._slots = SlotFeatures(cues, evidence.people)
        self._known: dict[Tie, FeatureRow] = {}

    def of(self, tie: Tie) -> FeatureRow:
        if tie not in self._known:
            self._known[tie] = self._features(tie)
        return self._known[tie]

    def ordered(self, tie: Tie) -> tuple[str, str]:
        """The two whom the features call a and b. Where a tie has no direction, the more mentioned comes first."""
        a, kind, b = tie
        people = self.evidence.people
        return (b, a) if kind not in DIRECTED and people[a].mentions < people[b].mentions else (a, b)

    def _features(self, tie: Tie) -> FeatureRow:
        kind, pair = tie[1], self._pairs.of(*self.ordered(tie))
        older = pair["a age"] - pair["b age"]
        return {
            **{f"is {x}": x == kind for x in KINDS},
            "length": log1p(self.evidence.length),
            "is family": kind in FAMILY,
            **self._own_cues(tie),
            **prefixed("slot", self._slots.of(self.cues.get(tie, ()))),
            **prefixed("strength", self._rivals.of(tie)),
            "strength per passage": self._strengths.get(tie, 0) / (expm1(pair["passages"]) + PRIOR_PASSAGES),
            "sounds so": pair[f"sounds {kind}"],
            "sounds so, against the likeliest": pair[f"sounds {kind}"] - max(pair[f"sounds {x}"] for x in TONE_ROLES),
            "warmth that fits": pair["warmth"] * _WARMTH.get(kind, 0),
            "love that fits": pair["least share of love"] * (kind in ("lover", "spouse")),
            "tone against it": pair["warm share" if kind == "enemy" else "cold share"] * abs(_WARMTH.get(kind, 0)),
            "surname that fits": pair["one surname, for either"] * (1 if kind in FAMILY else -1),
            "age that fits": older if kind in DIRECTED else -abs(older),
            "formality that fits": pair["b is the more formal"]
            if kind in DIRECTED
            else -abs(pair["b is the more formal"]),
            "title against it": max(pair["a names by title"], pair["b names by title"])
            * (kind in ("parent", "sibling")),
            **pair,
        }

    def _own_cues(self, tie: Tie) -> FeatureRow:
        own = self.cues.get(tie, [])
        weights = sorted((weight for _, weight in own), reverse=True)
        by_source = dict.fromkeys(get_args(CueSource), 0.0)
        owned, borne = defaultdict[tuple[str, str], float](float), defaultdict[tuple[str, str], float](float)
        for cue, weight in own:
            by_source[cue.source] += weight
            owned[cue.owner, cue.word] += weight
            borne[cue.bearer, cue.role] += weight
        uses = Counter((cue.owner, cue.word) for cue, _ in own if cue.source not in ("topic", "tone", "verb"))
        firm = [(cue, weight) for cue, weight in own if cue.source in FIRM]
        return {
            **prefixed("cues by", by_source),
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
            "from both sides": min(sum(x for cue, x in own if cue.owner == who) for who in (tie[0], tie[2])),
            "claimed": sum(weight**2 / self._at_token[cue.token] for cue, weight in own),
            "sentences": len({cue.start for cue, _ in own}),
            "share of the owner's word": max((x / (self._owned[key] + 0.5) for key, x in owned.items()), default=0),
            "share of the bearer's role": max((x / (self._borne[key] + 0.5) for key, x in borne.items()), default=0),
            "share of the word's uses": max((x / (len(self._uses[key]) + 2) for key, x in uses.items()), default=0),
        }
