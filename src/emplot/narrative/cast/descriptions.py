"""Resolving descriptions, such as "the old man" and "her father".

Each is linked to a named entity by itself, since a chain would carry a single mistake through a book. The others form
chains within their passage, and `merging` decides about each chain as a whole.
"""

from collections import Counter
from collections.abc import Mapping

import numpy as np

from emplot.language.people import introduces_another
from emplot.narrative.cast.antecedent_features import CurrentClusters
from emplot.narrative.cast.antecedents import NOBODY
from emplot.narrative.cast.links import AntecedentLinks, Belief, most_probable, sum_by_cluster
from emplot.narrative.cast.profile import GENERIC_SORTS
from emplot.narrative.mentions import Document
from emplot.narrative.mentions.table import NONE, lookup

NAMED_THRESHOLD = 0.55  # The probability from which a description joins a named entity.
CHAIN_THRESHOLD = 0.5  # For two descriptions with like nouns, or where one has a noun that fits anybody.


def named_referents(links: AntecedentLinks, clusters: CurrentClusters) -> dict[int, Belief]:
    """For each description, the probability that it refers to each named entity."""
    entities = clusters.entities.tolist()
    return {description: sum_by_cluster(antecedents, entities) for description, antecedents in links.items()}


def with_named_referents(clusters: CurrentClusters, referents: Mapping[int, Belief]) -> CurrentClusters:
    """The clusters with each description's most probable named entity, which it joins if that is probable enough."""
    named, probabilities = np.full_like(clusters.entities, NONE), np.zeros_like(clusters.certainty)
    named[list(referents)], probabilities[list(referents)] = most_probable(list(referents.values()))
    joins = probabilities >= NAMED_THRESHOLD
    entities, certainty = np.where(joins, named, clusters.entities), np.where(joins, probabilities, clusters.certainty)
    return CurrentClusters(entities, certainty, named, probabilities)


def chain_descriptions(
    document: Document, links: AntecedentLinks, referents: Mapping[int, Belief], clusters: CurrentClusters
) -> tuple[dict[int, Belief], dict[int, Belief]]:
    """Put each unnamed description into an earlier chain, or begin one with it.

    Args:
        links: Those of the unnamed descriptions among each other.
        referents: What `named_referents` gave.

    Returns:
        The belief about each description; and for each unnamed one, the other clusters that it may belong to.
    """
    phrases, chains = document.phrases, list(range(len(document.phrases)))
    named = np.flatnonzero(clusters.named_probabilities >= NAMED_THRESHOLD).tolist()
    beliefs = {i: {int(clusters.named_entities[i]): float(clusters.named_probabilities[i])} for i in named}
    alternatives, speaking, owners = {}, _speaking_descriptions(document), _certain_owners(document, clusters)
    for mention, antecedents in links.items():
        compatible = [link for link in antecedents if link[0] == NOBODY or _may_continue(document, mention, link[0])]
        belief = sum_by_cluster(compatible, chains)
        if phrases[mention].speaks or phrases[mention].form in speaking:
            belief.pop(NOBODY, None)
        for chain in belief.keys() - {NOBODY}:
            same_noun = phrases[chain].noun == phrases[mention].noun
            if same_noun and NONE not in (owners[chain], owners[mention]) and owners[chain] != owners[mention]:
                del belief[chain]
        best = max(belief, key=belief.__getitem__, default=mention)
        chosen = chains[mention] = best if belief.get(best, 0) >= CHAIN_THRESHOLD else mention
        beliefs[mention] = {chosen: belief.get(chosen, 1.0)}
        others = sum_by_cluster(antecedents, chains) | referents[mention]
        alternatives[mention] = {other: p for other, p in others.items() if other not in (NOBODY, chosen)}
    return beliefs, alternatives


def _certain_owners(document: Document, clusters: CurrentClusters) -> list[int]:
    """Each mention's possessor, if it is a named entity or the narrator. Anne's father is not Tom's."""
    certain = {*clusters.entities[document.mentions.is_name].tolist(), len(document.phrases)}
    return [x if x in certain else NONE for x in lookup(clusters.entities, document.mentions.owner).tolist()]


def _speaking_descriptions(document: Document) -> set[str]:
    """The descriptions that keep speaking in this book. "The Owl" is then someone, however little most owls are."""
    particular = (x for x in document.phrases if x.kind == "description" and x.sort not in (*GENERIC_SORTS, "kin"))
    tags = Counter(x.form for x in particular if x.speaks and x.determiner == "definite")
    return {form for form, count in tags.items() if count > 1}


def _may_continue(document: Document, mention: int, earlier: int) -> bool:
    """Whether the nouns of two descriptions fit one person, and the later does not say "another"."""
    one, other = document.phrases[mention], document.phrases[earlier]
    generic = one.sort in GENERIC_SORTS or other.sort in GENERIC_SORTS
    alike = generic or not set(one.families).isdisjoint(other.families)
    return (alike or document.mentions.same_as[mention] == earlier) and not introduces_another(document.parse, one)
