"""The five passes that turn a chain of events into one connected graph without cycles.

They are the five iterations of Li, Pan and Pi (2025), "Beyond LLMs: A Linguistic Approach to Causal Graph Generation
from Narrative Texts", arXiv:2504.07459, section 3.4:

1. STAC bond learning: `apply_stac_bonds`
2. Causal relation identification: `Engine.propose`
3. Logical consistency and pruning: `prune_links`
4. Isolated vertices refinement: `refine_isolated_events`
5. Final graph construction: `construct_graph`
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TypeVar

import networkx as nx

from emplot.causality.bonds import bonded
from emplot.causality.candidates import candidate_causes
from emplot.causality.engine import CauseCandidates, Chain, Engine, LinkProposal
from emplot.causality.phrases import stock_phrase
from emplot.model.causal import Event, Link, PrunedLink, Step
from emplot.model.text import LanguageCode

AnyLink = TypeVar("AnyLink", Link, PrunedLink)


@dataclass(frozen=True, slots=True)
class LinkSet:
    """The links that stand, and those that were pruned."""

    links: tuple[Link, ...] = ()
    pruned: tuple[PrunedLink, ...] = ()

    def __add__(self, other: "LinkSet") -> "LinkSet":
        return LinkSet(self.links + other.links, self.pruned + other.pruned)

    def renumbered(self, ids: Mapping[str, str]) -> "LinkSet":
        """The same links with new ids for the events. The links of an event that has no new id are left out."""

        def moved(links: Sequence[AnyLink]) -> tuple[AnyLink, ...]:
            kept = (link for link in links if link.cause in ids and link.effect in ids)
            return tuple(replace(link, cause=ids[link.cause], effect=ids[link.effect]) for link in kept)

        return LinkSet(moved(self.links), moved(self.pruned))


def find_links(chain: Chain, engine: Engine, *, bonds: bool = False) -> LinkSet:
    """Passes 1 to 4. The STAC bonds forbid links only if `bonds` is true."""
    if len(chain.events) < 2:
        return LinkSet()
    candidates = apply_stac_bonds(chain, bonds=bonds)
    proposals = engine.propose(chain, candidates)
    found = prune_links(chain, engine, proposals, "propose", bonds=bonds)
    linked = {event for link in found.links for event in (link.cause, link.effect)}
    isolated = [index for index, event in enumerate(chain.events) if event.id not in linked]
    return refine_isolated_events(chain, engine, isolated, found, bonds=bonds)


def refine_isolated_events(
    chain: Chain, engine: Engine, isolated: Sequence[int], found: LinkSet, *, bonds: bool
) -> LinkSet:
    """Pass 4: ask why of the isolated events, prune the answers, and add them to `found`. No pair is decided twice."""
    if not isolated or len(chain.events) < 2:
        return found
    decided = {(link.cause, link.effect) for links in (found.links, found.pruned) for link in links}
    unlinked = set(isolated)

    def is_open(cause: int, effect: int) -> bool:
        return (chain.events[cause].id, chain.events[effect].id) not in decided

    open_pairs = {
        effect: left
        for effect, causes in apply_stac_bonds(chain, bonds=bonds).items()
        if (left := [cause for cause in causes if (cause in unlinked or effect in unlinked) and is_open(cause, effect)])
    }
    proposals = [one for one in engine.why(chain, isolated, open_pairs) if is_open(one.cause, one.effect)]
    return found + prune_links(chain, engine, proposals, "why", bonds=bonds)


def apply_stac_bonds(chain: Chain, *, bonds: bool) -> CauseCandidates:
    """Pass 1: each event's candidate causes; with `bonds`, only those whose class may cause the event's."""
    events = chain.events
    return {
        effect: [cause for cause in causes if not bonds or bonded(events[cause].stac, events[effect].stac)]
        for effect, causes in candidate_causes(chain).items()
    }


def prune_links(chain: Chain, engine: Engine, proposals: Iterable[LinkProposal], step: Step, *, bonds: bool) -> LinkSet:
    """Pass 3: put each proposal to the counterfactual test. It ends as a link, or as a pruned link with the reason."""
    links, pruned, to_test = [], [], []
    for proposal in {(proposal.cause, proposal.effect): proposal for proposal in proposals}.values():
        cause, effect = chain.events[proposal.cause], chain.events[proposal.effect]
        if bonds and not bonded(cause.stac, effect.stac):
            reason = stock_phrase(chain.language, "no-bond", cause=cause.stac, effect=effect.stac)
            pruned.append(PrunedLink(cause=cause.id, effect=effect.id, step=step, pruned_by="bonds", reason=reason))
        else:
            to_test.append(proposal)
    for proposal, verdict in zip(to_test, engine.counterfactual(chain, to_test) if to_test else (), strict=True):
        link = Link(
            cause=chain.events[proposal.cause].id,
            effect=chain.events[proposal.effect].id,
            kind=proposal.kind,
            score=round(proposal.score, 3),
            reason=proposal.reason,
            step=step,
            origin=proposal.origin,
        )
        if verdict.needed:
            links.append(link)
        else:
            pruned.append(link.pruned("counterfactual", verdict.reason))
    return LinkSet(tuple(links), tuple(pruned))


def construct_graph(events: Sequence[Event], found: LinkSet, language: LanguageCode) -> LinkSet:
    """Pass 5: drop the weakest link of any cycle, and join what lies apart with `sequence` links."""
    indices = {event.id: number for number, event in enumerate(events)}
    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_nodes_from(indices)
    components = nx.utils.UnionFind(indices)
    links, pruned = [], list(found.pruned)

    def strength(link: Link) -> tuple[bool, bool, float, bool]:
        return link.origin == "user", link.kind == "causal", link.score or 0, indices[link.cause] < indices[link.effect]

    for link in sorted(found.links, key=strength, reverse=True):
        if nx.has_path(graph, link.effect, link.cause):
            pruned.append(link.pruned("cycle", stock_phrase(language, "cycle")))
        else:
            graph.add_edge(link.cause, link.effect)
            components.union(link.cause, link.effect)
            links.append(link)
    for before, after in pairwise(events):
        if components[before.id] != components[after.id]:
            components.union(before.id, after.id)
            reason = stock_phrase(language, "sequence")
            links.append(Link(cause=before.id, effect=after.id, kind="sequence", reason=reason, step="connect"))

    def told_order(link: Link | PrunedLink) -> tuple[int, int]:
        return indices[link.effect], indices[link.cause]

    return LinkSet(tuple(sorted(links, key=told_order)), tuple(sorted(pruned, key=told_order)))
