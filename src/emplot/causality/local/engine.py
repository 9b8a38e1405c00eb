"""The local engine's answers to the five passes."""

from collections.abc import Sequence

from emplot.causality.engine import Candidates, Chain, Proposal, Telling, Verdict
from emplot.causality.phrases import phrase
from emplot.narrative.story import Story


class LocalEngine:
    def events(self, story: Story, limit: int) -> Sequence[Telling]:
        told = [c for c in story.clauses if c.role == "main" and c.asserted and c.subjects and c.patients]
        chosen = told[:: max(1, len(told) // max(1, limit))][:limit]
        return [Telling(c.start, c.end, " ".join(story.text.content[c.start : c.end].split()) + ".") for c in chosen]

    def propose(self, chain: Chain, candidates: Candidates) -> Sequence[Proposal]:
        proposals = []
        for effect, causes in candidates.items():
            near = {c: float(chain.vectors[c] @ chain.vectors[effect]) + 0.3 / (effect - c) for c in causes if c < effect}
            for cause in sorted(near, key=lambda c: -near[c])[:2]:
                proposals.append(Proposal(cause, effect, min(1, max(0, near[cause])), phrase(chain.language, "meaning")))
        return proposals

    def counterfactual(self, chain: Chain, proposals: Sequence[Proposal]) -> Sequence[Verdict]:
        return [Verdict(proposal.score > 0.45, phrase(chain.language, "weak")) for proposal in proposals]

    def why(self, chain: Chain, isolated: Sequence[int], candidates: Candidates) -> Sequence[Proposal]:
        return self.propose(chain, candidates)

    def titles(self, chain: Chain, episodes: Sequence[Sequence[int]]) -> Sequence[str]:
        return [chain.events[episode[0]].text.rstrip(".") for episode in episodes]

    def warnings(self) -> Sequence[str]:
        return ()
