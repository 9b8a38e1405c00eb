"""The five passes that turn a chain of events into one connected graph without cycles."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import TypeVar

import networkx as nx

from emplot.causality.bonds import bonded
from emplot.causality.candidates import candidate_causes
from emplot.causality.engine import CauseCandidates, Chain, Engine, LinkProposal
from emplot.causality.phrases import phrase
from emplot.model.causal import Event, Link, PrunedLink, Step
from emplot.model.text import LanguageCode

AnyLink = TypeVar("AnyLink", Link, PrunedLink)


@dataclass(frozen=True, slots=True)
class LinkSet:
    """The links that stand, and those that were taken out."""

    links: tuple[Link, ...] = ()
    pruned: tuple[PrunedLink, ...] = ()

    def __add__(self, other: "LinkSet") -> "LinkSet":
        return LinkSet(self.links + other.links, self.pruned + other.pruned)

    def renumbered(self, ids: Mapping[str, str]) -> "LinkSet":
        """With new ids for the events. The links of an event that has none go with it."""

        def moved(links: Sequence[AnyLink]) -> tuple[AnyLink, ...]:
            kept = (link for link in links if link.cause in ids and link.effect in ids)
            return tuple(replace(link, cause=ids[link.cause], effect=ids[link.effect]) for link in kept)

        return LinkSet(moved(self.links), moved(self.pruned))


def find_links(chain: Chain, engine: Engine, *, bonds: bool = False) -> LinkSet:
    """Passes one to four: the bonds, proposing, pruning, and asking why of what is left alone."""
    if len(chain.events) < 2:
        return LinkSet()
    found = _prune(chain, engine, engine.propose(chain, apply_stac_bonds(chain, bonds=bonds)), "propose", bonds=bonds)
    linked = {event for link in found.links for event in (link.cause, link.effect)}
    isolated = [place for place, event in enumerate(chain.events) if event.id not in linked]
    return refine_isolated_events(chain, engine, isolated, found, bonds=bonds)


def refine_isolated_events(
    chain: Chain, engine: Engine, isolated: Sequence[int], found: LinkSet, *, bonds: bool
) -> LinkSet:
    """The fourth pass: what was `found`, and links for the isolated events. No pair is decided twice."""
    if not isolated or len(chain.events) < 2:
        return found
    decided = {(link.cause, link.effect) for links in (found.links, found.pruned) for link in links}
    alone = set(isolated)

    def is_open(cause: int, effect: int) -> bool:
        return (chain.events[cause].id, chain.events[effect].id) not in decided

    open_pairs = {
        effect: left
        for effect, causes in apply_stac_bonds(chain, bonds=bonds).items()
        if (left := [cause for cause in causes if (cause in alone or effect in alone) and is_open(cause, effect)])
    }
    proposals = [one for one in engine.why(chain, isolated, open_pairs) if is_open(one.cause, one.effect)]
    return found + _prune(chain, engine, proposals, "why", bonds=bonds)


def apply_stac_bonds(chain: Chain, *, bonds: bool) -> CauseCandidates:
    events = chain.events
    return {
        effect: [cause for cause in causes if not bonds or bonded(events[cause].stac, events[effect].stac)]
        for effect, causes in candidate_causes(chain).items()
    }


def _prune(chain: Chain, engine: Engine, proposals: Iterable[LinkProposal], step: Step, *, bonds: bool) -> LinkSet:
    """Every proposal ends as a link, or as a record of why it is none."""
    links, pruned, answered = [], [], []
    for proposal in {(proposal.cause, proposal.effect): proposal for proposal in proposals}.values():
        cause, effect = chain.events[proposal.cause], chain.events[proposal.effect]
        if bonds and not bonded(cause.stac, effect.stac):
            reason = phrase(chain.language, "no-bond", cause=cause.stac, effect=effect.stac)
            pruned.append(PrunedLink(cause=cause.id, effect=effect.id, step=step, pruned_by="bonds", reason=reason))
        else:
            answered.append(proposal)
    for proposal, verdict in zip(answered, engine.counterfactual(chain, answered) if answered else (), strict=True):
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
    """The fifth pass: drop the weakest link of any cycle, and join what lies apart with `sequence` links."""
    place = {event.id: number for number, event in enumerate(events)}
    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_nodes_from(place)
    parts = nx.utils.UnionFind(place)
    links, pruned = [], list(found.pruned)

    def strength(link: Link) -> tuple[bool, bool, float, bool]:
        return link.origin == "user", link.kind == "causal", link.score or 0, place[link.cause] < place[link.effect]

    for link in sorted(found.links, key=strength, reverse=True):
        if nx.has_path(graph, link.effect, link.cause):
            pruned.append(link.pruned("cycle", phrase(language, "cycle")))
        else:
            graph.add_edge(link.cause, link.effect)
            parts.union(link.cause, link.effect)
            links.append(link)
    for before, after in pairwise(events):
        if parts[before.id] != parts[after.id]:
            parts.union(before.id, after.id)
            reason = phrase(language, "sequence")
            links.append(Link(cause=before.id, effect=after.id, kind="sequence", reason=reason, step="connect"))

    def told(link: Link | PrunedLink) -> tuple[int, int]:
        return place[link.effect], place[link.cause]

    return LinkSet(tuple(sorted(links, key=told)), tuple(sorted(pruned, key=told)))
