"""The choices that come up while clusters are merged."""

import numpy as np

from emplot.narrative.cast.attribution import find_voices
from emplot.narrative.cast.clusters import MergeProposal
from emplot.narrative.cast.coreference import clusters_of, resolve
from emplot.narrative.cast.links import likeliest
from emplot.narrative.cast.merge_rules import RULES
from emplot.narrative.cast.merging import ROUNDS, STEPS, Step, merge_choices
from emplot.narrative.mentions import Document
from evaluation.datasets.books import NOBODY, Book
from training.cast.identities import identities
from training.ranker import Examples

FOUND_AT_FIRST = 0.6  # The share of the right merges that are made in each round, as the ranker will miss some.


def merge_examples(book: Book, document: Document, wanted: Step) -> list[Examples]:
    found = resolve(book.text, document)
    clusters, _ = clusters_of(found, find_voices(found.document, found.beliefs, found.narrations))
    for rule in RULES.values():
        clusters.merge(rule(clusters))
    labels = likeliest(found.beliefs)[0].tolist()
    examples, draw = [], np.random.default_rng(0)
    for number, step in enumerate(STEPS * ROUNDS):
        who = identities(book, document.phrases, list(map(clusters.find, labels)))
        choices = merge_choices(clusters, found.hunches, step)
        if not len(choices.asked):
            continue
        own, theirs = (
            np.array([who.get(x, "") for x in side.tolist()], object) for side in (choices.asked, choices.options)
        )
        right = (own == theirs) & (own != NOBODY) & (own != "")
        passer_by = np.array([x not in book.labels.people for x in own]) & bool(book.labels.people)
        sizes = np.array([clusters.profiles[x].size for x in choices.asked.tolist()])
        if step == wanted:
            known, weights = (own != "") & ((theirs != "") | passer_by), sizes.clip(max=60) ** 0.5
            examples.append(Examples.of(choices, right, known, weights / (1 + number // len(STEPS))))
        made = np.flatnonzero(right & (draw.random(choices.asked.max() + 1)[choices.asked] < FOUND_AT_FIRST))
        clusters.merge(MergeProposal(int(choices.asked[row]), int(choices.options[row])) for row in made)
    return examples
