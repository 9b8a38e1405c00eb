"""The choices that come up while clusters are merged."""

from collections import Counter, defaultdict

import numpy as np

from emplot.narrative.cast.clusters import Merge
from emplot.narrative.cast.coreference import clusters_of, resolve
from emplot.narrative.cast.links import likeliest
from emplot.narrative.cast.merge_rules import RULES
from emplot.narrative.cast.merging import ROUNDS, merge_choices
from emplot.narrative.cast.voices import find_voices
from emplot.narrative.mentions import Document
from training.cast.books import NOBODY, Book
from training.ranker import Examples

NAME_VOTES = 4  # A cluster is whoever most of its mentions are; a name or description counts as so many pronouns.
FOUND_AT_FIRST = 0.6  # The share of the right merges that are made in each round, as the ranker will miss some.


def merge_examples(book: Book, document: Document) -> list[Examples]:
    found = resolve(book.text, document)
    clusters, _ = clusters_of(found, find_voices(found.document, found.beliefs, found.narrations))
    for rule in RULES.values():
        clusters.merge(rule(clusters))
    labels, gold = likeliest(found.beliefs)[0].tolist(), book.gold(document.phrases)
    examples, draw = [], np.random.default_rng(0)
    for round_ in range(ROUNDS):
        votes: dict[int, Counter[str]] = defaultdict(Counter)
        for phrase, label, referent in zip(document.phrases, labels, gold, strict=True):
            cluster = clusters.find(label)
            # A name outweighs all else, so that the part of a cluster that lies in a labelled passage does not decide.
            weight = (
                NAME_VOTES**2
                if phrase.kind == "name"
                else NAME_VOTES
                if phrase.person != 3 or phrase.kind != "pronoun"
                else 1
            )
            if referent and (book.labels.passages or phrase.kind == "name"):
                votes[cluster][referent] += weight
        who = {cluster: own.most_common(1)[0][0] for cluster, own in votes.items()}
        choices = merge_choices(clusters, found.hunches)
        if not len(choices.asked):
            break
        own, theirs = (
            np.array([who.get(x, "") for x in side.tolist()], object) for side in (choices.asked, choices.options)
        )
        right = (own == theirs) & (own != NOBODY) & (own != "")
        passer_by = np.array([x not in book.labels.people for x in own]) & bool(book.labels.people)
        sizes = np.array([clusters.profiles[x].size for x in choices.asked.tolist()])
        examples.append(
            Examples.of(
                choices, right, (own != "") & ((theirs != "") | passer_by), sizes.clip(max=60) ** 0.5 / (1 + round_)
            )
        )
        made = np.flatnonzero(right & (draw.random(choices.asked.max() + 1)[choices.asked] < FOUND_AT_FIRST))
        clusters.merge(Merge(int(choices.asked[row]), int(choices.options[row])) for row in made)
    return examples
