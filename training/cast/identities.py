"""Whom a cluster of mentions stands for, by the labels."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from typing import TypeVar

from emplot.language.mention_candidate import MentionCandidate
from evaluation.datasets.books import Book

Key = TypeVar("Key", bound=Hashable)

# A name outweighs all else, so that the part of a cluster that lies in a labelled passage does not decide.
NAME, NOMINAL, PRONOUN = 16, 4, 1


def identify_clusters(book: Book, phrases: Sequence[MentionCandidate], clusters: Sequence[Key]) -> dict[Key, str]:
    """The person whom most of each cluster's labelled mentions refer to. `clusters` has each phrase's cluster."""
    votes: dict[Key, Counter[str]] = defaultdict(Counter)
    for phrase, cluster, referent in zip(phrases, clusters, book.gold(phrases), strict=True):
        if referent and (book.labels.passages or phrase.kind == "name"):
            anaphor = phrase.kind == "pronoun" and phrase.person == 3
            votes[cluster][referent] += NAME if phrase.kind == "name" else PRONOUN if anaphor else NOMINAL
    return {cluster: own.most_common(1)[0][0] for cluster, own in votes.items()}
