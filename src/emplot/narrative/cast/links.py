"""Mention ranking: linking each anaphor to its candidate antecedents, for pronouns and descriptions alike."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from emplot.language.encoder import Vectors
from emplot.narrative.cast.antecedent_features import AntecedentFeatures, CurrentClusters
from emplot.narrative.cast.antecedents import NOBODY, Agreement, AntecedentSearch
from emplot.narrative.cast.mention_features import MentionFeatures
from emplot.narrative.mentions import Document
from emplot.narrative.mentions.table import NONE
from emplot.narrative.ranker import Candidates, Indices, Rank

Belief = dict[int, float]
"""A distribution over whom a mention refers to: the probability of each cluster, and of NOBODY."""

AntecedentLinks = Mapping[int, Sequence[tuple[int, float]]]
"""Each anaphor's antecedents with their probabilities. The rest of the probability is that of a new entity."""

_BATCH = 1000  # Anaphors whose features are computed together.
_MIN_LINK = 0.005  # A less probable link is dropped.


@dataclass(frozen=True, slots=True)
class LinkingTask:
    """The `anaphors` to resolve, the `clusters` so far, and the kind of `antecedents` to consider."""

    clusters: CurrentClusters
    anaphors: Indices
    antecedents: Literal["anyone", "named", "unnamed"] = "anyone"


@dataclass(frozen=True, slots=True)
class Linker:
    """Links anaphors to antecedents. It holds what all passes over a book share."""

    document: Document
    agreement: Agreement
    mention_features: MentionFeatures

    def candidates(self, task: LinkingTask) -> Iterator[Candidates]:
        """The candidate antecedents of the task's anaphors with their features, in batches."""
        table, entities, kind = self.document.mentions, task.clusters.entities, task.antecedents
        features = AntecedentFeatures(
            self.document, self.agreement, self.mention_features, task.clusters, of_descriptions=kind != "anyone"
        )
        named = features.is_named[entities]
        of_kind = {"anyone": True, "named": named & ~table.is_description, "unnamed": ~named & table.is_description}
        is_candidate = (entities != NONE) & (table.person == 3) & ~table.is_predicate & of_kind[kind]
        search = AntecedentSearch(self.document, self.agreement, entities, is_candidate)
        may_be_nobody = (table.is_description & (kind == "unnamed")) | (self.mention_features.columns["doubtful"] > 0)
        top_entities = features.top_entities() if kind == "named" else None
        for start in range(0, len(task.anaphors), _BATCH):
            anaphors = task.anaphors[start : start + _BATCH]
            pairs = search.nearby(anaphors)
            if top_entities is not None:
                pairs = _without_repeats(np.hstack([pairs, search.names_of(anaphors, top_entities[anaphors])]))
            doubtful = anaphors[may_be_nobody[anaphors]]
            pairs = np.concatenate([pairs, [doubtful, np.full(len(doubtful), NOBODY)]], axis=1)
            if pairs.size:
                yield features.candidates(*pairs[:, np.argsort(pairs[0], kind="stable")])

    def links(self, task: LinkingTask, rank: Rank) -> AntecedentLinks:
        """Rank the candidates of each anaphor, and keep all but the very improbable."""
        links: dict[int, list[tuple[int, float]]] = {anaphor: [] for anaphor in task.anaphors.tolist()}
        for candidates in self.candidates(task):
            probabilities = rank(candidates)
            kept = probabilities >= _MIN_LINK
            columns = (column[kept].tolist() for column in (candidates.asked, candidates.options, probabilities))
            for anaphor, antecedent, probability in zip(*columns, strict=True):
                links[anaphor].append((antecedent, probability))
        return links


def _without_repeats(pairs: Indices) -> Indices:
    _, firsts = np.unique(pairs[0] * (pairs.max(initial=0) + 1) + pairs[1], return_index=True)
    return pairs[:, np.sort(firsts)]


def sum_by_cluster(links: Sequence[tuple[int, float]], clusters: Sequence[int]) -> Belief:
    """The belief that one anaphor's links amount to. `clusters` has the cluster of each mention."""
    belief: Belief = defaultdict(float)
    for antecedent, probability in links:
        belief[NOBODY if antecedent == NOBODY else clusters[antecedent]] += probability
    return dict(belief)


def most_probable(beliefs: Sequence[Belief]) -> tuple[Indices, Vectors]:
    """Each mention's most probable cluster, or NONE, and its probability. The first of equals wins."""
    labels, probabilities = [], []
    for belief in beliefs:
        best, highest = NONE, 0.0
        for cluster, probability in belief.items():  # Several times as fast as `max` with a key.
            if probability > highest or best == NONE:
                best, highest = cluster, probability
        labels.append(NONE if best == NOBODY else best)
        probabilities.append(highest)
    return np.array(labels, np.intp), np.array(probabilities, np.float32)


def renumber_beliefs(beliefs: Sequence[Belief], merged: Mapping[int, int]) -> list[Belief]:
    """The beliefs after a merging of clusters. `merged` says which cluster each has become part of."""

    def renumber(belief: Belief) -> Belief:
        summed: Belief = {}
        for cluster, probability in belief.items():
            into = merged.get(cluster, cluster)
            summed[into] = summed.get(into, 0) + probability
        return summed

    return [belief if merged.keys().isdisjoint(belief) else renumber(belief) for belief in beliefs]
