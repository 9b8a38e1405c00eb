"""Examples for the rankers that merge clusters of mentions."""

import numpy as np

from emplot.narrative.cast.attribution import attribute_speech
from emplot.narrative.cast.clusters import MergeProposal
from emplot.narrative.cast.coreference import build_clusters, resolve_coreference
from emplot.narrative.cast.links import most_probable
from emplot.narrative.cast.merge_rules import RULES
from emplot.narrative.cast.merging import ROUNDS, STEPS, MergeStep, merge_candidates
from evaluation.datasets.books import NOBODY, Book
from training.cast.identities import identify_clusters
from training.ranker import Examples

MERGED_SHARE = 0.6  # The share of the right merges that are made in each round, as the ranker will miss some.


def merge_examples(wanted: MergeStep, book: Book) -> list[Examples]:
    """The candidate merges of one step in every round. Between rounds, some of the right merges are made."""
    document = book.document
    found = resolve_coreference(book.text, document)
    clusters, _ = build_clusters(found, attribute_speech(found.document, found.beliefs, found.narrations))
    for rule in RULES.values():
        clusters.merge(rule(clusters))
    labels = most_probable(found.beliefs)[0].tolist()
    examples, draw = [], np.random.default_rng(0)
    for index, step in enumerate(STEPS * ROUNDS):
        person_of = identify_clusters(book, document.phrases, list(map(clusters.find, labels)))
        candidates = merge_candidates(clusters, found.alternatives, step)
        if not len(candidates.asked):
            continue
        own, theirs = (
            np.array([person_of.get(x, "") for x in side.tolist()], object)
            for side in (candidates.asked, candidates.options)
        )
        right = (own == theirs) & (own != NOBODY) & (own != "")
        is_minor = np.array([x not in book.labels.people for x in own]) & bool(book.labels.people)
        sizes = np.array([clusters.profiles[x].size for x in candidates.asked.tolist()])
        if step == wanted:
            known, weights = (own != "") & ((theirs != "") | is_minor), sizes.clip(max=60) ** 0.5
            examples.append(Examples.of(candidates, right, known, weights / (1 + index // len(STEPS))))
        made = np.flatnonzero(right & (draw.random(candidates.asked.max() + 1)[candidates.asked] < MERGED_SHARE))
        clusters.merge(MergeProposal(int(candidates.asked[row]), int(candidates.options[row])) for row in made)
    return examples
