"""Alias clustering: which forms of names are one person's, as Elizabeth, Lizzy and Miss Eliza Bennet are.

A shared surname proves little, since "Mr. Emerson" may be George or his father. So a ranker weighs the words of two
names together with their use. Names that have nothing in common are left to `merging`, which knows the speakers.
"""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from emplot.narrative.cast.clusters import Clusters, MergeProposal
from emplot.narrative.cast.names import NameForm, familiar_forms
from emplot.narrative.cast.pair_features import name_features, names_compatible, usage_features
from emplot.narrative.mentions import Document
from emplot.narrative.mentions.table import NONE, lookup
from emplot.narrative.ranker import Candidates, Indices, Rank

ALIAS_THRESHOLD = 0.45  # The probability from which a form joins a cluster.

_MOST_CANDIDATES = 8


def cluster_aliases(document: Document, forms: Mapping[str, NameForm], rank: Rank) -> tuple[Indices, dict[str, float]]:
    """Cluster the forms of names greedily: each joins one of the clusters so far, or begins one.

    The frequent forms come first, so that a rare or misread one cannot tie two people together.

    Returns:
        The cluster of each name, with NONE for other mentions; and for each form that joined one, its probability.
    """
    labels = np.full(len(document.phrases), NONE, np.intp)
    for form in forms.values():
        labels[list(form.uses)] = form.uses[0]
    clusters = Clusters(document, forms, labels, lookup(labels, document.turns.voice))
    by_key: dict[str, list[int]] = {}
    join_probabilities: dict[str, float] = {}
    for form in forms.values():
        cluster = form.uses[0]
        if rivals := _candidate_clusters(clusters, form, by_key):
            rows = [name_features(clusters, cluster, x, rivals) | usage_features(clusters, cluster, x) for x in rivals]
            probabilities = rank(Candidates.from_rows([(cluster, other) for other in rivals], rows))
            if probabilities.max() >= ALIAS_THRESHOLD:
                clusters.merge([MergeProposal(cluster, rivals[probabilities.argmax()])])
                join_probabilities[form.text] = float(probabilities.max())
        for key in _blocking_keys(form.words):
            by_key.setdefault(key, []).append(cluster)
    return clusters.current_labels(), join_probabilities


def _blocking_keys(words: Iterable[str]) -> list[str]:
    """Letters that a name shares with any that could be a form of it, so that not all pairs need comparing."""
    return list(dict.fromkeys(key for word in words for key in (word[:2].lower(), word[-3:].lower())))


def _candidate_clusters(clusters: Clusters, form: NameForm, by_key: Mapping[str, Sequence[int]]) -> list[int]:
    """The largest of the clusters so far that the form could join. `by_key` has them by their blocking keys."""
    cluster, pet_names = form.uses[0], familiar_forms(form.words[0], clusters.document.parse.language)
    in_full_names = [other for word in form.words for other in clusters.full_names[word]]
    keys = _blocking_keys([*form.words, *pet_names, *in_full_names])
    near = dict.fromkeys(clusters.find(other) for key in keys for other in by_key.get(key, ()))
    fitting = [x for x in near if names_compatible(clusters, cluster, x) and clusters.may_be_one(cluster, x)]
    return sorted(fitting, key=lambda other: -clusters.profiles[other].nominals)[:_MOST_CANDIDATES]
