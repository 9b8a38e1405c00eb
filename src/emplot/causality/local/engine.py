"""The local engine's answers to the five passes."""

from collections.abc import Sequence

from emplot.causality.classes import probabilities
from emplot.causality.engine import CauseCandidates, Chain, EventMention, LinkProposal, Verdict
from emplot.causality.local.counterfactual import alternatives, reversed_scores
from emplot.causality.local.link_confidence import Pair, Passages
from emplot.causality.local.link_features import LinkFeatures
from emplot.causality.local.link_scorer import link_scores, pairs_of
from emplot.causality.local.reasons import reason_against, reason_for
from emplot.causality.local.selection import choose_events
from emplot.model.causal import LinkKind
from emplot.narrative.story import Story
from emplot.storage.features import FeatureTable
from emplot.storage.weights import trees

PROPOSED = 0.12  # The least score of a link that the second pass proposes.
NEEDED_NEXT, NEEDED_DISTANT = 0.25, 0.2  # The least chance of being needed that survives pruning; chosen on dev.
OVERLOOKED = 0.1  # Enough for the one best link of an event that would otherwise have none.
CLAIMED_IN_LIST = 0.5  # The least score of a `causal` link in a user's list, which asks for direct causes.
CLAIMED = 0.7  # The least chance of one in a book. Any other is only `possible`.


class ScoredChain:
    """A chain with the score of every candidate link, by effect and by cause."""

    def __init__(self, chain: Chain) -> None:
        self.evidence = LinkFeatures(chain, *probabilities(chain.sentences))
        pairs = pairs_of(chain, self.evidence)
        self.scores = pairs.by_effect(link_scores(pairs))
        self.outgoing = reversed_scores(self.scores)
        self.passages = Passages(chain.story, self.evidence) if chain.story else None

    def likely(self, least: float) -> list[Pair]:
        """The links with such a score whose cause can have come first."""
        pairs = ((cause, effect) for effect, own in self.scores.items() for cause in own if own[cause] >= least)
        return [pair for pair in pairs if self.passages is None or self.passages.in_order(*pair)]

    def proposals(self, pairs: Sequence[Pair]) -> list[LinkProposal]:
        """Each with the chance that a reader agrees. Without a book to consult, that is its score."""
        chances = [self.scores[effect][cause] for cause, effect in pairs]
        if self.passages and pairs:
            chances = (
                trees("causality/link_confidence")
                .predict(self.passages.features(pairs, self.scores, self.outgoing))
                .tolist()
            )
        return [
            LinkProposal(*pair, chance, reason_for(self.evidence, *pair), kind=self._kind(*pair, chance))
            for pair, chance in zip(pairs, chances, strict=True)
        ]

    def _kind(self, cause: int, effect: int, chance: float) -> LinkKind:
        """Few causes that are told later have been judged, so of those only one after "because" is claimed."""
        if self.passages is None:
            return "causal" if chance >= CLAIMED_IN_LIST else "possible"
        vouched = cause < effect or self.evidence.connective(cause, effect)
        return "causal" if chance >= CLAIMED and vouched else "possible"


class LocalEngine:
    """Trained models, with no language model and no network."""

    def __init__(self) -> None:
        self._last: ScoredChain | None = None
        self._standing: set[Pair] = set()  # The links that need not pass the counterfactual again.

    def events(self, story: Story, limit: int) -> Sequence[EventMention]:
        return choose_events(story, limit)

    def propose(self, chain: Chain, candidates: CauseCandidates) -> Sequence[LinkProposal]:
        """Also what the bonds forbid, so that the result can show what they took out."""
        scored = self._scored(chain)
        proposals = scored.proposals([pair for pair in scored.likely(PROPOSED) if pair[1] in candidates])
        self._standing.update((x.cause, x.effect) for x in proposals if x.kind == "causal")
        return proposals

    def counterfactual(self, chain: Chain, proposals: Sequence[LinkProposal]) -> Sequence[Verdict]:
        if not proposals:
            return []
        scored = self._scored(chain)
        pairs = [(proposal.cause, proposal.effect) for proposal in proposals]
        left = [alternatives(*pair, scored.scores, scored.outgoing, scored.evidence.centred) for pair in pairs]
        chances = trees("causality/counterfactual").predict(FeatureTable.from_rows([x.features for x in left]))
        return [
            Verdict(True) if chance >= self._threshold(*pair) else Verdict(False, reason_against(chain, others))
            for pair, others, chance in zip(pairs, left, chances, strict=True)
        ]

    def why(self, chain: Chain, isolated: Sequence[int], candidates: CauseCandidates) -> Sequence[LinkProposal]:
        scored = self._scored(chain)
        touching: dict[int, list[tuple[float, int, int]]] = {place: [] for place in isolated}
        for cause, effect in scored.likely(OVERLOOKED):
            for place in touching.keys() & {cause, effect} if cause in candidates.get(effect, ()) else ():
                touching[place].append((scored.scores[effect][cause], cause, effect))
        pairs = sorted({max(links)[1:] for links in touching.values() if links})
        self._standing.update(pairs)
        return scored.proposals(pairs)

    def titles(self, chain: Chain, episodes: Sequence[Sequence[int]]) -> Sequence[str]:
        return [chain.events[episode[0]].text.removesuffix(".") for episode in episodes]

    def warnings(self) -> Sequence[str]:
        return ()

    def _threshold(self, cause: int, effect: int) -> float:
        if (cause, effect) in self._standing:
            return 0.0
        return NEEDED_NEXT if effect - cause == 1 else NEEDED_DISTANT

    def _scored(self, chain: Chain) -> ScoredChain:
        if self._last is None or self._last.evidence.chain is not chain:
            self._last, self._standing = ScoredChain(chain), set()
        return self._last
