"""Features of who fills a slot such as "Anne's sister": someone named nearer to its uses than to Anne in general."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import log, nan

import numpy as np

from emplot.model.story import Gender
from emplot.world.relations.cues import FIRM, RelationCue
from emplot.world.relations.evidence import CharacterTraits
from emplot.world.relations.noun_traits import CLASHES
from emplot.world.relations.pair_features import FeatureRow

NEARNESS = 100  # Tokens, about a paragraph, over which a name's nearness to a word falls to 1/e.
_NO_NOUN = frozenset({"verb", "topic", "tone", "couple", "husband", "surname"})
_NAMES = ("uses", "nearness", "lift", "share of uses", "clashes")

Slot = tuple[str, str, Gender | None]  # An owner, a role, and the gender of its bearer.


class SlotFeatures:
    """Computes them from where each slot is used, and where each character is named."""

    def __init__(self, cues: Sequence[RelationCue], people: Mapping[str, CharacterTraits]) -> None:
        self._people = people
        self._uses: dict[Slot, set[int]] = defaultdict(set)
        for cue in cues:
            if cue.source not in _NO_NOUN:
                self._uses[self._slot(cue)].add(cue.token)
        self._named_at = {who: np.array([-np.inf, *x.named_at, np.inf]) for who, x in people.items()}
        self._mentioned_at = {who: np.array(x.mentioned_at) for who, x in people.items()}

    def of(self, cues: Sequence[tuple[RelationCue, float]]) -> FeatureRow:
        """The features for the slot that a tie's cues most probably make it fill."""
        by_slot: dict[Slot, list[tuple[RelationCue, float]]] = defaultdict(list)
        for cue, trust in cues:
            if cue.source not in _NO_NOUN:
                by_slot[self._slot(cue)].append((cue, trust))
        if not by_slot:
            return dict.fromkeys(_NAMES, nan)
        slot = max(by_slot, key=lambda slot: sum(trust for _, trust in by_slot[slot]))
        own, uses = by_slot[slot], np.array(sorted(self._uses[slot]))
        bearer = own[0][0].bearer
        near, usual = self._nearness(bearer, uses), self._nearness(bearer, self._mentioned_at[slot[0]])
        clashes = sum(cue.source not in FIRM and not CLASHES.isdisjoint(cue.traits) for cue, _ in own)
        values = (
            len(uses),
            near,
            log((near * len(uses) + 1) / (usual * len(uses) + 1)),
            sum(trust for _, trust in own) / (len(uses) + 1),
            clashes / (len(own) + 1),
        )
        return dict(zip(_NAMES, values, strict=True))

    def _slot(self, cue: RelationCue) -> Slot:
        return cue.owner, cue.role, self._people[cue.bearer].character.gender

    def _nearness(self, who: str, tokens: np.ndarray) -> float:
        """The mean over the tokens, from 1 if the character is named at each to 0 if near none."""
        names = self._named_at[who]
        after = np.searchsorted(names, tokens)
        distances = np.minimum(names[after] - tokens, tokens - names[after - 1])
        return float(np.exp(-distances / NEARNESS).sum()) / max(len(tokens), 1)
