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
from emplot.narrative.cast.profile import Profile, build_profile
from emplot.narrative.mentions import Document
from emplot.narrative.mentions.table import NONE
from emplot.narrative.ranker import Indices

# The parser and the speech tags slip, so a large cluster may seem to meet itself. Up to this factor of the root of the
# smaller cluster's names and descriptions is put down to slips: none below 7, and 4 among 100.
CONFLICT_TOLERANCE = 0.4


class MergeProposal(NamedTuple):
    """A proposal that two clusters are one person. The merged cluster goes by `into`."""

    cluster: int
    into: int


class Clusters:
    """A stage's working set: the profile of each cluster, and the ties between them. Both follow each merge.

    `labels` has the cluster that each mention began in. `full_names` counts, for each word of a name, the other words
    that it stands with in one.
    """

    def __init__(self, document: Document, forms: Mapping[str, NameForm], labels: Indices, speakers: Indices) -> None:
        members = defaultdict(list)
        for mention in np.flatnonzero(labels != NONE).tolist():
            members[int(labels[mention])].append(mention)
        self.document, self.labels = document, labels
        self.profiles: dict[int, Profile] = {
            x: build_profile(document, own, forms, labels) for x, own in members.items()
        }
        self.ties = count_pairs(document, labels, speakers)
        self.full_names: dict[str, Counter[str]] = defaultdict(Counter)
        for form in forms.values():
            for word, other in permutations(form.words, 2):
                self.full_names[word][other] += len(form.uses)
        self._merged_into: dict[int, int] = {}

    def find(self, cluster: int) -> int:
        """The cluster that this one has become part of."""
        while cluster in self._merged_into:
            cluster = self._merged_into[cluster]
        return cluster

    def renumbering(self) -> dict[int, int]:
        """What became of each cluster that was merged into another."""
        return {cluster: self.find(cluster) for cluster in self._merged_into}

    def between(self, one: int, other: int) -> Counter[str]:
        return self.ties[one].get(other) or Counter()

    def relatives(self, cluster: int) -> Counter[tuple[str, int]]:
        """The profile's relatives, by the clusters that they are now."""
        found = Counter[tuple[str, int]]()
        for (noun, owner), count in self.profiles[cluster].relatives.items():
            found[noun, self.find(owner)] += count
        return found

    def may_be_one(self, one: int, other: int) -> bool:
        """Not across genders, not Anne's father with Tom's, and not two who speak to or act on each other."""
        own, theirs, ties = self.profiles[one], self.profiles[other], self.between(one, other)
        if genders_differ(own.gender, theirs.gender):
            return False
        if not (own.forms or theirs.forms) and own.sort == "kin" and self._have_other_owners(one, other):
            return False
        explicit = min(x.nominals + x.counts["narrating"] for x in (own, theirs))
        return ties["acts on"] + ties["converses"] <= CONFLICT_TOLERANCE * math.sqrt(explicit)

    def _have_other_owners(self, one: int, other: int) -> bool:
        noun = self.profiles[one].noun
        own, theirs = ({owner for word, owner in self.relatives(x) if word == noun} for x in (one, other))
        return bool(own and theirs) and own.isdisjoint(theirs)

    def merge(self, proposals: Iterable[MergeProposal]) -> None:
        """Apply the proposals in order, each unless the clusters, as they are by then, must be two people."""
        for proposal in proposals:
            cluster, into = map(self.find, proposal)
            if cluster == into or not self.may_be_one(cluster, into):
                continue
            self._merged_into[cluster] = into
            self.profiles[into] += self.profiles.pop(cluster)
            for other, ties in self.ties.pop(cluster, {}).items():
                del self.ties[other][cluster]
                if other != into:
                    self.ties[into][other].update(ties)
                    self.ties[other][into].update(ties)
