"""Clusters of mentions, and the one function that merges them.

Rankers and rules only propose. `Clusters.merge` refuses what would make two people one.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import permutations
from typing import NamedTuple

import numpy as np

from emplot.narrative.cast.names import NameForm, genders_differ
from emplot.narrative.cast.pair_counts import count_pairs
from emplot.narrative.cast.profile import build_profiles
from emplot.narrative.mentions import Document
from emplot.narrative.ranker import Indices

# The parser and the speech tags slip, so a large cluster may seem to meet itself. Up to this factor of the root of the
# smaller cluster's names and descriptions is put down to slips: none below 7, and 4 among 100.
CONFLICT_TOLERANCE = 0.4

_NO_COUNTS = Counter[str]()


class MergeProposal(NamedTuple):
    """A proposal that two clusters are one person. The merged cluster goes by `into`."""

    cluster: int
    into: int


class Clusters:
    """A partition of mentions into clusters, which can be merged.

    Attributes:
        labels: The cluster that each mention began in.
        profiles: The profile of each current cluster.
        pair_counts: What `count_pairs` gives, for the current clusters.
        full_names: For each word of a name, how often each other word stands in one name with it.
    """

    def __init__(self, document: Document, forms: Mapping[str, NameForm], labels: Indices, speakers: Indices) -> None:
        self.document, self.labels = document, labels
        self.profiles = build_profiles(document, forms, labels)
        self.pair_counts = count_pairs(document, labels, speakers)
        self.full_names: dict[str, Counter[str]] = defaultdict(Counter)
        for form in forms.values():
            for word, other in permutations(form.words, 2):
                self.full_names[word][other] += len(form.uses)
        self._merged_into: dict[int, int] = {}
        self._relatives: dict[int, Counter[tuple[str, int]]] = {}

    def find(self, cluster: int) -> int:
        """The cluster that this one has become part of."""
        while cluster in self._merged_into:
            cluster = self._merged_into[cluster]
        return cluster

    def renumbering(self) -> dict[int, int]:
        """What became of each cluster that was merged into another."""
        return {cluster: self.find(cluster) for cluster in self._merged_into}

    def current_labels(self) -> Indices:
        """The cluster that each mention is in now."""
        distinct, rows = np.unique(self.labels, return_inverse=True)
        return np.array([self.find(cluster) for cluster in distinct.tolist()], np.intp)[rows]

    def counts_between(self, one: int, other: int) -> Counter[str]:
        return self.pair_counts[one].get(other, _NO_COUNTS)

    def relatives(self, cluster: int) -> Counter[tuple[str, int]]:
        """The profile's `relatives`, with each possessor's current cluster."""
        if cluster not in self._relatives:
            relatives = self._relatives[cluster] = Counter()
            for (noun, owner), count in self.profiles[cluster].relatives.items():
                relatives[noun, self.find(owner)] += count
        return self._relatives[cluster]

    def owners(self, cluster: int, noun: str | None = None) -> set[int]:
        """The possessors in the cluster's descriptions, or only in those with the noun."""
        return {owner for word, owner in self.relatives(cluster) if noun in (None, word)}

    def may_be_one(self, one: int, other: int) -> bool:
        """False across genders, for Anne's father and Tom's, and for two who speak to or act on each other."""
        own, theirs, counts = self.profiles[one], self.profiles[other], self.counts_between(one, other)
        if genders_differ(own.gender, theirs.gender):
            return False
        if not (own.forms or theirs.forms) and own.sort == "kin" and self.have_other_owners(one, other):
            return False
        explicit = min(x.nominals + x.counts["narrating"] for x in (own, theirs))
        return counts["acts on"] + counts["converses"] <= CONFLICT_TOLERANCE * math.sqrt(explicit)

    def have_other_owners(self, one: int, other: int) -> bool:
        """Whether the first's noun has possessors in both clusters, and none in common: Anne's father and Tom's."""
        noun = self.profiles[one].noun
        own, theirs = self.owners(one, noun), self.owners(other, noun)
        return bool(own and theirs) and own.isdisjoint(theirs)

    def merge(self, proposals: Iterable[MergeProposal]) -> None:
        """Apply the proposals in order, each unless the clusters, as they are by then, must be two people."""
        for proposal in proposals:
            cluster, into = map(self.find, proposal)
            if cluster == into or not self.may_be_one(cluster, into):
                continue
            self._merged_into[cluster] = into
            self._relatives.clear()
            self.profiles[into] += self.profiles.pop(cluster)
            for other, counts in self.pair_counts.pop(cluster, {}).items():
                del self.pair_counts[other][cluster]
                if other != into:
                    self.pair_counts[into][other].update(counts)
                    self.pair_counts[other][into].update(counts)
