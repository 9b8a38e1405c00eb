"""Alias clustering: which forms of names are one person's, as Elizabeth, Lizzy and Miss Eliza Bennet are.

A shared surname proves little, since "Mr. Emerson" may be George or his father. So a ranker weighs the words of two
names together with their use. Names that have nothing in common are left to `merging`, which knows the speakers.
"""

from collections.abc import Iterable, Mapping

import numpy as np

from emplot.narrative.cast.clusters import Clusters, MergeProposal
from emplot.narrative.cast.names import NameForm, familiar_forms
from emplot.narrative.cast.pair_features import name_features, names_compatible, usage_features
from emplot.narrative.mentions import Document
from emplot.narrative.mentions.table import NONE, lookup
from emplot.narrative.ranker import Candidates, Indices, Rank

ALIAS_THRESHOLD = 0.45

_MOST_OPTIONS = 8


def cluster_aliases(document: Document, forms: Mapping[str, NameForm], rank: Rank) -> tuple[Indices, dict[str, float]]:
    """The cluster of each name, with NONE for all other mentions, and the probability of each form that joined one.

    Each form in turn joins one of the clusters so far, or begins one. The frequent come first, so that a rare or
    misread form cannot tie two people together. A cluster goes by the index of one of its mentions.
    """
    labels = np.full(len(document.phrases), NONE, np.intp)
    for form in forms.values():
        labels[list(form.uses)] = form.uses[0]
    clusters = Clusters(document, forms, labels, lookup(labels, document.turns.voice))
    by_letters: dict[str, list[int]] = {}
    joined: dict[str, float] = {}
    for form in forms.values():
        asked, language = form.uses[0], document.parse.language
        related = [
            *familiar_forms(form.words[0], language),
            *(x for word in form.words for x in clusters.full_names[word]),
        ]
        near = dict.fromkeys(
            clusters.find(x) for key in _keys([*form.words, *related]) for x in by_letters.get(key, ())
        )
        if options := _options(clusters, asked, list(near)):
            rows = [name_features(clusters, asked, x, options) | usage_features(clusters, asked, x) for x in options]
            chances = rank(Candidates.from_rows([(asked, other) for other in options], rows))
            if chances.max() >= ALIAS_THRESHOLD:
                clusters.merge([MergeProposal(asked, options[chances.argmax()])])
                joined[form.text] = float(chances.max())
        for key in _keys(form.words):
            by_letters.setdefault(key, []).append(asked)
    return np.array([clusters.find(label) for label in labels.tolist()], np.intp), joined


def _keys(words: Iterable[str]) -> list[str]:
    """Letters that a name shares with any that could be a form of it, so that not all pairs need comparing."""
    return list(dict.fromkeys(key for word in words for key in (word[:2].lower(), word[-3:].lower())))


def _options(clusters: Clusters, asked: int, near: list[int]) -> list[int]:
    fitting = [
        other for other in near if names_compatible(clusters, asked, other) and clusters.may_be_one(asked, other)
    ]
    return sorted(fitting, key=lambda other: -clusters.profiles[other].nominals)[:_MOST_OPTIONS]
