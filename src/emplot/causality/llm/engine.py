"""The `Engine` that asks a language model. Whatever the model fails on, the local engine answers."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal

from emplot.causality.engine import CauseCandidates, Chain, LinkProposal, Verdict
from emplot.causality.llm import links
from emplot.causality.llm.runner import RequestRunner
from emplot.causality.llm.server import Server
from emplot.causality.llm.source import LlmSource
from emplot.causality.local.engine import LocalEngine


class LlmEngine:
    """The engine for one book or list of events. With a batch folder, any question may raise `AnswersPending`.

    A request shows every event if they fit. With `candidates_only` it shows each event's candidates, as the requests
    of the first release did.
    """

    def __init__(self, source: LlmSource, server: Server | None = None, *, candidates_only: bool = False) -> None:
        self.runner, self._local, self._candidates_only = RequestRunner(source, server), LocalEngine(), candidates_only
        self._warnings: list[str] = []

    def warn(self, message: str) -> None:
        self._warnings.append(message)

    def propose(self, chain: Chain, candidates: CauseCandidates) -> Sequence[LinkProposal]:
        """Ask for each event's causes. The candidates matter only where a chain is too long to be shown whole."""
        found, failed = self._ask_for_causes("propose", chain, sorted(candidates), candidates)
        if failed:
            found += [proposal for proposal in self._local.propose(chain, candidates) if proposal.effect in failed]
        return found

    def why(self, chain: Chain, isolated: Sequence[int], candidates: CauseCandidates) -> Sequence[LinkProposal]:
        partners = defaultdict(set)
        for effect, causes in candidates.items():
            for cause in causes:
                partners[effect].add(cause)
                partners[cause].add(effect)
        asked = [index for index in isolated if partners[index] or not self._candidates_only]
        found, failed = self._ask_for_causes("why", chain, asked, {index: sorted(partners[index]) for index in asked})
        if failed:
            found += [one for one in self._local.why(chain, isolated, candidates) if {one.cause, one.effect} & failed]
        return found

    def counterfactual(self, chain: Chain, proposals: Sequence[LinkProposal]) -> Sequence[Verdict]:
        own = sorted((i for i, one in enumerate(proposals) if one.origin == "llm"), key=lambda i: proposals[i].effect)
        verdicts: dict[int, Verdict] = {}
        for result in self.runner.ask(
            links.split_into_parts(own, links.room_for(chain, self.runner.source), links.LINK_ROOM),
            lambda part: links.counterfactual_request(chain, proposals, part),
            links.read_verdicts,
            links.halve_part,
        ):
            verdicts |= result.answer or {}
            if left := [proposals[index].effect for index in result.part.indices if index not in verdicts]:
                self._warn_of_fallback(
                    f"tested {len(left)} of the links into {_event_range(chain, left)}", result.failure
                )
        if rest := [index for index in range(len(proposals)) if index not in verdicts]:
            verdicts |= zip(rest, self._local.counterfactual(chain, [proposals[i] for i in rest]), strict=True)
        return [verdicts[index] for index in range(len(proposals))]

    def titles(self, chain: Chain, episodes: Sequence[Sequence[int]]) -> Sequence[str]:
        titles: dict[int, str] = {}
        for result in self.runner.ask(
            links.split_into_parts(range(len(episodes)), self.runner.room, links.EPISODE_ROOM),
            lambda part: links.titles_request(chain, episodes, part),
            links.read_titles,
            links.halve_part,
        ):
            titles |= result.answer or {}
            if left := [str(index + 1) for index in result.part.indices if index not in titles]:
                self._warn_of_fallback(f"wrote the title of episode {', '.join(left)}", result.failure)
        plain = self._local.titles(chain, episodes) if len(titles) < len(episodes) else ()
        return [titles.get(index) or plain[index] for index in range(len(episodes))]

    def warnings(self) -> Sequence[str]:
        return [*dict.fromkeys(self._warnings), *self._local.warnings()]

    def _ask_for_causes(
        self, name: Literal["propose", "why"], chain: Chain, asked: Sequence[int], partners: CauseCandidates
    ) -> tuple[list[LinkProposal], set[int]]:
        """The model's links, and the events that it gave no usable answer about."""
        found: list[LinkProposal] = []
        failed: set[int] = set()
        others = [] if self._candidates_only else links.indices_by_importance(chain)
        for result in self.runner.ask(
            links.split_into_parts(asked, links.room_for(chain, self.runner.source), links.EFFECT_ROOM),
            lambda part: links.causes_request(name, chain, part, links.events_to_show(part, partners, others)),
            lambda part, answer: links.read_causes(answer, links.events_to_show(part, partners, others)),
            links.halve_part,
        ):
            events = _event_range(chain, result.part.indices)
            if result.answer is None:
                failed.update(result.part.indices)
                self._warn_of_fallback(
                    f"{'proposed the causes' if name == 'propose' else 'asked why'} of {events}", result.failure
                )
                continue
            proposals, invented = result.answer
            found += proposals
            if invented:
                self._warnings.append(f"{invented} of the model's links for {events} named no listed pair of events.")
        return found, failed

    def _warn_of_fallback(self, work: str, failure: str) -> None:
        self._warnings.append(f"The local engine {work} ({failure or 'the model skipped that'}).")


def _event_range(chain: Chain, indices: Sequence[int]) -> str:
    first, last = chain.events[min(indices)].id, chain.events[max(indices)].id
    return f"event {first}" if first == last else f"events {first} to {last}"
