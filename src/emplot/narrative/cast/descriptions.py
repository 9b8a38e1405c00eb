"""Whom descriptions such as "the old man" and "her father" mean.

Each is judged by itself: one that inherited from the last would carry a single mistake through a book. If it is not
surely a named person, it belongs to a cluster of its own passage, and `merging` decides about that as a whole.
"""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from emplot.language.people import is_one_more
from emplot.narrative.cast.antecedent_features import CurrentClusters
from emplot.narrative.cast.antecedents import NOBODY
from emplot.narrative.cast.links import Belief, Links, most_probable, sum_by_cluster
from emplot.narrative.cast.profile import GENERIC_SORTS
from emplot.narrative.mentions import Document
from emplot.narrative.mentions.table import NONE, lookup

NAMED_THRESHOLD = 0.55
CHAIN_THRESHOLD = 0.5  # For two descriptions with like nouns, or where one has a noun that fits anybody.


def named_referents(links: Links, reading: CurrentClusters) -> list[Belief]:
    """For each mention, how likely it is each named person. Only descriptions have any."""
    entities = reading.entities.tolist()
    return [sum_by_cluster(links.get(mention, ()), entities) for mention in range(len(entities))]


def with_named_referents(reading: CurrentClusters, guesses: Sequence[Belief]) -> CurrentClusters:
    """The reading with each description's likeliest bearer, which becomes its entity where that is sure."""
    bearers, chances = most_probable(guesses)
    sure = chances >= NAMED_THRESHOLD
    return CurrentClusters(
        np.where(sure, bearers, reading.entities), np.where(sure, chances, reading.certainty), bearers, chances
    )


def chain_descriptions(
    document: Document, links: Links, guesses: Sequence[Belief], named: CurrentClusters
) -> tuple[dict[int, Belief], dict[int, Belief]]:
    """The belief about each description, and for each that is unnamed the hunches about who else it may be.

    `links` are those of the unnamed descriptions among each other.
    """
    clusters = list(range(len(guesses)))
    beliefs = {
        i: {int(named.bearers[i]): float(named.chances[i])}
        for i in np.flatnonzero(named.chances >= NAMED_THRESHOLD).tolist()
    }
    hunches, speakers = {}, _speakers(document)
    # Anne's father is not Tom's. Only a named owner or the narrator is sure enough to tell.
    sure_owners = {*named.entities[document.mentions.is_name].tolist(), len(guesses)}
    owners = [x if x in sure_owners else NONE for x in lookup(named.entities, document.mentions.owner).tolist()]
    for mention, options in links.items():
        alike = sum_by_cluster(
            [x for x in options if x[0] == NOBODY or _may_continue(document, mention, x[0])], clusters
        )
        if document.phrases[mention].speaks or document.phrases[mention].form in speakers:
            alike.pop(NOBODY, None)
        for cluster in alike.keys() - {NOBODY}:
            same_noun = document.phrases[cluster].noun == document.phrases[mention].noun
            if same_noun and NONE not in (owners[cluster], owners[mention]) and owners[cluster] != owners[mention]:
                del alike[cluster]
        best = max(alike, key=alike.__getitem__, default=mention)
        clusters[mention] = best if alike.get(best, 0) >= CHAIN_THRESHOLD else mention
        beliefs[mention] = {clusters[mention]: alike.get(clusters[mention], 1.0)}
        others: Mapping[int, float] = sum_by_cluster(options, clusters) | guesses[mention]
        hunches[mention] = {
            cluster: chance for cluster, chance in others.items() if cluster not in (NOBODY, clusters[mention])
        }
    return beliefs, hunches


def _speakers(document: Document) -> set[str]:
    """The descriptions that keep speaking in this book. "The Owl" is then someone, however little most owls are."""
    particular = (x for x in document.phrases if x.kind == "description" and x.sort not in (*GENERIC_SORTS, "kin"))
    tags = Counter(x.form for x in particular if x.speaks and x.determiner == "definite")
    return {form for form, count in tags.items() if count > 1}


def _may_continue(document: Document, mention: int, earlier: int) -> bool:
    one, other = document.phrases[mention], document.phrases[earlier]
    generic = one.sort in GENERIC_SORTS or other.sort in GENERIC_SORTS
    alike = generic or not set(one.families).isdisjoint(other.families)
    return (alike or document.mentions.same_as[mention] == earlier) and not is_one_more(document.parse, one)
