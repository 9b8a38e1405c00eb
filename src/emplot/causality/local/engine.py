"""The local engine's answers to the five passes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from emplot.causality.classes import probabilities
from emplot.causality.engine import Candidates, Chain, Proposal, Telling, Verdict
from emplot.causality.local.evidence import Evidence
from emplot.causality.local.moment import plain_moment
from emplot.causality.local.necessity import Scores, alternatives, reversed_scores
from emplot.causality.local.reasons import reason_against, reason_for
from emplot.causality.local.scorer import link_scores, pairs_of
from emplot.causality.local.selection import choose_events
from emplot.narrative.story import Story
from emplot.storage.weights import trees

PROPOSED = 0.12  # The least score of a link that the second pass proposes.
NEEDED_NEXT, NEEDED_DISTANT = 0.25, 0.2  # The least chance of being needed that survives pruning; chosen on dev.
OVERLOOKED = 0.1  # Enough for the one best link of an event that would otherwise have none.


@dataclass(frozen=True, slots=True)
class _Scored:
    """A chain with the score of every candidate link, by effect and by cause."""

    evidence: Evidence
    scores: Scores
    outgoing: Scores

    def proposal(self, cause: int, effect: int) -> Proposal:
        return Proposal(cause, effect, self.scores[effect][cause], reason_for(self.evidence, cause, effect))


class LocalEngine:
    """Trained models, with no language model and no network."""

    def __init__(self) -> None:
        self._last: _Scored | None = None
        self._overlooked: set[tuple[int, int]] = set()

    def events(self, story: Story, limit: int) -> Sequence[Telling]:
        return choose_events(story, limit)

    def propose(self, chain: Chain, candidates: Candidates) -> Sequence[Proposal]:
        """Also what the bonds forbid, so that the result can show what they took out."""
        scored = self._scored(chain)
        return [
            scored.proposal(cause, effect)
            for effect in candidates
            for cause, score in scored.scores.get(effect, {}).items()
            if score >= PROPOSED
        ]

    def counterfactual(self, chain: Chain, proposals: Sequence[Proposal]) -> Sequence[Verdict]:
        if not proposals:
            return []
        scored = self._scored(chain)
        pairs = [(proposal.cause, proposal.effect) for proposal in proposals]
        left = [alternatives(*pair, scored.scores, scored.outgoing, scored.evidence.centred) for pair in pairs]
        chances = trees("causality/necessity").predict(np.array([x.row for x in left], np.float32))
        return [
            Verdict(True) if chance >= self._threshold(*pair) else Verdict(False, reason_against(chain, others))
            for pair, others, chance in zip(pairs, left, chances, strict=True)
        ]

    def why(self, chain: Chain, isolated: Sequence[int], candidates: Candidates) -> Sequence[Proposal]:
        scored = self._scored(chain)
        touching: dict[int, list[tuple[float, int, int]]] = {place: [] for place in isolated}
        for effect, causes in candidates.items():
            for cause in causes:
                for place in touching.keys() & {cause, effect}:
                    touching[place].append((scored.scores[effect][cause], cause, effect))
        best = {max(links) for links in touching.values() if links}
        pairs = sorted((cause, effect) for score, cause, effect in best if score >= OVERLOOKED)
        self._overlooked.update(pairs)
        return [scored.proposal(*pair) for pair in pairs]

    def titles(self, chain: Chain, episodes: Sequence[Sequence[int]]) -> Sequence[str]:
        """The event that sounds most like a turn of the plot, with its importance added."""
        weight = plain_moment(chain.vectors)
        weight += [event.importance for event in chain.events]
        return [chain.events[max(episode, key=weight.__getitem__)].text.rstrip(".") for episode in episodes]

    def warnings(self) -> Sequence[str]:
        return ()

    def _threshold(self, cause: int, effect: int) -> float:
        if (cause, effect) in self._overlooked:
            return OVERLOOKED
        return NEEDED_NEXT if effect - cause == 1 else NEEDED_DISTANT

    def _scored(self, chain: Chain) -> _Scored:
        if self._last is None or self._last.evidence.chain is not chain:
            evidence = Evidence(chain, *probabilities(chain.sentences))
            pairs = pairs_of(chain, evidence)
            scores = pairs.by_effect(link_scores(pairs))
            self._last, self._overlooked = _Scored(evidence, scores, reversed_scores(scores)), set()
        return self._last
