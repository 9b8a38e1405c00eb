"""Linking mentions to others near them. Pronoun resolution and that of descriptions both ask in this way."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from emplot.language.encoder import Vectors
from emplot.narrative.cast.antecedent_features import AntecedentFeatures, CurrentClusters
from emplot.narrative.cast.antecedents import NOBODY, Agreement, agree, candidate_pairs
from emplot.narrative.cast.mention_features import MentionFeatures
from emplot.narrative.mentions import Document
from emplot.narrative.mentions.table import NONE
from emplot.narrative.ranker import Candidates, Indices, Rank

Belief = dict[int, float]  # The probability of each cluster, and of NOBODY.
Links = Mapping[int, Sequence[tuple[int, float]]]  # Each mention's options. What they leave is that of someone new.

_AT_ONCE = 2000  # Mentions whose rows are made together.
_FAINT = 0.005


@dataclass(frozen=True, slots=True)
class LinkingTask:
    """Which mentions are `asked` about, given a `reading` of the rest, and `among` which to seek antecedents."""

    reading: CurrentClusters
    asked: Indices
    among: Literal["anyone", "named", "unnamed"] = "anyone"


@dataclass(frozen=True, slots=True)
class Linker:
    """What all passes over a book share."""

    document: Document
    agreement: Agreement
    wording: MentionFeatures

    def choices(self, question: LinkingTask) -> Iterator[Candidates]:
        """A part of the book at a time."""
        table, entities = self.document.mentions, question.reading.entities
        features = AntecedentFeatures(
            self.document, self.agreement, self.wording, question.reading, of_descriptions=question.among != "anyone"
        )
        named = features.is_named[entities] > 0
        pools = {"anyone": True, "named": named & ~table.is_description, "unnamed": ~named & table.is_description}
        pool = (entities != NONE) & (table.person == 3) & ~table.is_predicate & pools[question.among]
        may_be_nobody = table.is_description * (question.among == "unnamed") | (self.wording.columns["doubtful"] > 0)
        favourites = features.favourites() if question.among == "named" else None
        for at in range(0, len(question.asked), _AT_ONCE):
            asked = question.asked[at : at + _AT_ONCE]
            nobody = asked[may_be_nobody[asked]]
            parts = [np.stack(candidate_pairs(self.document, self.agreement, entities, pool, asked))]
            if favourites is not None:
                far = _nearest_names(self.document, entities, asked, favourites[asked])
                parts.append(far[:, agree(self.document, self.agreement, *far)])
            pairs = np.concatenate([*parts, [nobody, np.full(len(nobody), NOBODY)]], axis=1)
            pairs = pairs[:, np.sort(np.unique(pairs[0] * (len(entities) + 3) + pairs[1] + 2, return_index=True)[1])]
            if pairs.size:
                yield features.choices(*pairs[:, np.argsort(pairs[0], kind="stable")])

    def links(self, question: LinkingTask, rank: Rank) -> Links:
        options: dict[int, list[tuple[int, float]]] = {mention: [] for mention in question.asked.tolist()}
        for choices in self.choices(question):
            chances = rank(choices)
            columns = (column[chances >= _FAINT].tolist() for column in (choices.asked, choices.options, chances))
            for mention, option, chance in zip(*columns, strict=True):
                options[mention].append((option, chance))
        return options


def _nearest_names(document: Document, entities: Indices, asked: Indices, wanted: Indices) -> Indices:
    """Each asked mention with the last name before it, or else the first after it, of each entity in its row."""
    names = np.flatnonzero(document.mentions.is_name)
    rows, columns = np.nonzero(wanted != NONE)
    asked, entity = asked[rows], wanted[rows, columns]
    places = np.sort(entities[names] * len(entities) + names)
    after = np.searchsorted(places, entity * len(entities) + asked)
    has_earlier = (after > 0) & (places[after - 1] // len(entities) == entity)
    return np.stack([asked, places[after - has_earlier] % len(entities)])


def sum_by_cluster(options: Sequence[tuple[int, float]], clusters: Sequence[int]) -> Belief:
    """The probability of each cluster, given that of each mention. `clusters` has each mention's."""
    belief: Belief = defaultdict(float)
    for option, chance in options:
        belief[NOBODY if option == NOBODY else clusters[option]] += chance
    return dict(belief)


def most_probable(beliefs: Sequence[Belief]) -> tuple[Indices, Vectors]:
    """Each mention's likeliest cluster, or NONE, and its probability."""
    best = [max(belief.items(), key=lambda item: item[1], default=(NOBODY, 0.0)) for belief in beliefs]
    labels = np.array([NONE if cluster == NOBODY else cluster for cluster, _ in best], np.intp)
    return labels, np.array([chance for _, chance in best], np.float32)


def renumber_beliefs(beliefs: Sequence[Belief], merged: Mapping[int, int]) -> list[Belief]:
    """The beliefs once clusters have been merged."""
    found = []
    for belief in beliefs:
        whole: Belief = {}
        for cluster, chance in belief.items():
            into = merged.get(cluster, cluster)
            whole[into] = whole.get(into, 0) + chance
        found.append(whole)
    return found
