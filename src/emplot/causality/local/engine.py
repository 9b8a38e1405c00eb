"""The local engine's answers to the five passes."""

from collections.abc import Sequence

from emplot.causality.engine import CauseCandidates, Chain, EventMention, LinkProposal, Verdict
from emplot.causality.local.counterfactual import find_alternatives
from emplot.causality.local.link_confidence import ConfidenceFeatures
from emplot.causality.local.link_features import LinkFeatures
from emplot.causality.local.link_scorer import EventPair, LinkScores, candidate_links, link_network, score_links
from emplot.causality.local.reasons import reason_against, reason_for
from emplot.causality.local.selection import choose_events
from emplot.model.causal import LinkKind
from emplot.narrative.story import Story
from emplot.storage.features import FeatureTable
from emplot.storage.weights import load_network, trees

PROPOSED = 0.12  # The least score of a link that the second pass proposes.
NEEDED_NEXT, NEEDED_DISTANT = 0.25, 0.2  # The least probability of being needed that survives pruning; chosen on dev.
OVERLOOKED = 0.1  # Enough for the one best link of an event that would otherwise have none.
CLAIMED_IN_LIST = 0.5  # The least score of a `causal` link in a user's list, which asks for direct causes.
CLAIMED = 0.7  # The least confidence of one in a book. Any other is only `possible`.


class ScoredChain:
    """A chain with the score of every candidate link. `confidence` is None for events that are not in a book."""

    def __init__(self, chain: Chain) -> None:
        self.features = LinkFeatures(chain)
        links = candidate_links(self.features)
        scores = score_links(links, trees("causality/links"), load_network("causality/links", link_network))
        self.scores = LinkScores.from_pairs(links.pairs, scores)
        self.confidence = ConfidenceFeatures(chain.story, self.features) if chain.story else None

    def likely_links(self, least_score: float) -> list[EventPair]:
        """The links with such a score whose cause can have come first."""
        return [
            (cause, effect)
            for effect, causes in self.scores.causes.items()
            for cause, score in causes.items()
            if score >= least_score and (self.confidence is None or self.confidence.in_order(cause, effect))
        ]

    def proposals(self, pairs: Sequence[EventPair]) -> list[LinkProposal]:
        """The links, each with the probability that a reader agrees. Without a book to consult, that is its score."""
        probabilities = [self.scores.of(*pair) for pair in pairs]
        if self.confidence and pairs:
            features = self.confidence.features(pairs, self.scores)
            probabilities = trees("causality/link_confidence").predict(features).tolist()
        return [
            LinkProposal(*pair, probability, reason_for(self.features, *pair), kind=self._kind(*pair, probability))
            for pair, probability in zip(pairs, probabilities, strict=True)
        ]

    def _kind(self, cause: int, effect: int, probability: float) -> LinkKind:
        """Few causes that are told later have been judged, so of those only one after "because" is claimed."""
        if self.confidence is None:
            return "causal" if probability >= CLAIMED_IN_LIST else "possible"
        can_be_claimed = cause < effect or self.features.connective(cause, effect)
        return "causal" if probability >= CLAIMED and can_be_claimed else "possible"


class LocalEngine:
    """The `Engine` of emplot's own trained models, which runs offline."""

    def __init__(self) -> None:
        self._last: ScoredChain | None = None
        self._accepted: set[EventPair] = set()  # The links that need not pass the counterfactual again.

    def events(self, story: Story, limit: int) -> Sequence[EventMention]:
        return choose_events(story, limit)

    def propose(self, chain: Chain, candidates: CauseCandidates) -> Sequence[LinkProposal]:
        """The likely links, also those that the bonds forbid, so that the result can show what they took out."""
        scored = self._scored(chain)
        proposals = scored.proposals([pair for pair in scored.likely_links(PROPOSED) if pair[1] in candidates])
        self._accepted.update((x.cause, x.effect) for x in proposals if x.kind == "causal")
        return proposals

    def counterfactual(self, chain: Chain, proposals: Sequence[LinkProposal]) -> Sequence[Verdict]:
        """Whether each effect needs its cause, and if not, why."""
        if not proposals:
            return []
        scored = self._scored(chain)
        pairs = [(proposal.cause, proposal.effect) for proposal in proposals]
        alternatives = [find_alternatives(*pair, scored.scores, scored.features.centred) for pair in pairs]
        needed = trees("causality/counterfactual").predict(FeatureTable.from_rows([x.features for x in alternatives]))
        return [
            Verdict(True) if probability >= self._threshold(*pair) else Verdict(False, reason_against(chain, others))
            for pair, others, probability in zip(pairs, alternatives, needed, strict=True)
        ]

    def why(self, chain: Chain, isolated: Sequence[int], candidates: CauseCandidates) -> Sequence[LinkProposal]:
        """For each isolated event, its best link to a cause or an effect, if that is good enough."""
        scored = self._scored(chain)
        touching: dict[int, list[tuple[float, int, int]]] = {event: [] for event in isolated}
        for cause, effect in scored.likely_links(OVERLOOKED):
            if cause in candidates.get(effect, ()):
                for event in touching.keys() & {cause, effect}:
                    touching[event].append((scored.scores.of(cause, effect), cause, effect))
        pairs = sorted({max(links)[1:] for links in touching.values() if links})
        self._accepted.update(pairs)
        return scored.proposals(pairs)

    def titles(self, chain: Chain, episodes: Sequence[Sequence[int]]) -> Sequence[str]:
        return [chain.events[episode[0]].text.removesuffix(".") for episode in episodes]

    def warnings(self) -> Sequence[str]:
        return ()

    def _threshold(self, cause: int, effect: int) -> float:
        if (cause, effect) in self._accepted:
            return 0.0
        return NEEDED_NEXT if effect - cause == 1 else NEEDED_DISTANT

    def _scored(self, chain: Chain) -> ScoredChain:
        if self._last is None or self._last.features.chain is not chain:
            self._last, self._accepted = ScoredChain(chain), set()
        return self._last
