"""Examples for the rankers that resolve pronouns and descriptions."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace

import numpy as np

from emplot.narrative.cast import antecedents
from emplot.narrative.cast.aliases import cluster_aliases
from emplot.narrative.cast.links import AntecedentLinks, Linker, LinkingTask
from emplot.narrative.cast.names import name_forms
from emplot.narrative.cast.resolution import Pass, link_with_trained_ranker, resolve_mentions
from emplot.narrative.mentions import Document
from emplot.narrative.ranker import Candidates, load_ranker
from evaluation.datasets.books import NOBODY, Book
from training.ranker import Examples

# A mention is left out if one of so many nearest candidates has no label, as where a passage begins.
UNLABELLED_NEAR = 3


class _PassReached(Exception):
    """Ends the resolution at the pass that is being trained, since those after it may have no weights yet."""


def link_examples(wanted: Pass, book: Book) -> list[Examples]:
    """The candidate antecedents of one pass. The passes before it run with their trained weights, and so err."""
    document = book.document
    gold, examples = book.gold(document.phrases), []
    starts = np.array([document.parse.tokens[phrase.first].start for phrase in document.phrases])
    inside = np.zeros(len(gold), bool)
    for passage in book.labels.passages:
        inside |= (passage.start <= starts) & (starts < passage.end)

    def ask(name: Pass, linker: Linker, task: LinkingTask) -> AntecedentLinks:
        if name != wanted:
            return link_with_trained_ranker(name, linker, task)
        for choices in linker.candidates(replace(task, anaphors=task.anaphors[gold[task.anaphors] != ""])):
            named = task.antecedents == "named"
            examples.append(
                _entity_examples(choices, gold, task, document)
                if named
                else _antecedent_examples(choices, gold, inside)
            )
        raise _PassReached

    forms = name_forms(document)
    names, _ = cluster_aliases(document, forms, load_ranker("aliases"))
    with suppress(_PassReached):
        resolve_mentions(document, antecedents.find_agreement(document, forms, names), names, ask)
    return examples


def _entity_examples(choices: Candidates, gold: np.ndarray, task: LinkingTask, document: Document) -> Examples:
    """A candidate stands for the named entity that it is thought to be, so it is right if that one is."""
    entities = task.clusters.entities
    names = np.flatnonzero(document.mentions.is_name & (gold != ""))
    votes = Counter(zip(entities[names].tolist(), gold[names], strict=True))
    bearers = dict(pair for pair, _ in reversed(votes.most_common()))
    theirs = np.array([bearers.get(entity, "") for entity in entities[choices.options].tolist()], object)
    return Examples.of(choices, (gold[choices.asked] == theirs) & (theirs != NOBODY))


def _antecedent_examples(choices: Candidates, gold: np.ndarray, inside: np.ndarray) -> Examples:
    """A candidate is right if it refers to the same person. `inside` says which mentions are in a labelled passage."""
    own, real = gold[choices.asked], choices.options != antecedents.NOBODY
    theirs = np.where(real, gold[choices.options.clip(min=0)], NOBODY)
    right = (own == theirs) & ((own != NOBODY) | ~real)
    unknown = real & (theirs == "") & ~inside[choices.options.clip(min=0)]
    rank = np.arange(len(own)) - np.searchsorted(choices.asked, choices.asked)
    unclear = choices.asked[unknown & (rank < UNLABELLED_NEAR)]
    # Without a right option, one that has no label may be it.
    unanswered = np.setdiff1d(choices.asked[unknown & (rank < 2 * UNLABELLED_NEAR)], choices.asked[right])
    unclear = np.union1d(unclear, unanswered)
    kept = (~real | (theirs != "")) & ~np.isin(choices.asked, unclear)
    return Examples.of(choices, right, kept)
