"""The choices that come up while pronouns and descriptions are resolved."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace

import numpy as np

from emplot.narrative.cast import antecedents
from emplot.narrative.cast.aliases import cluster_aliases
from emplot.narrative.cast.links import Linker, LinkingTask, Links
from emplot.narrative.cast.names import name_forms
from emplot.narrative.cast.resolution import Pass, ask_trained, resolve_mentions
from emplot.narrative.mentions import Document
from emplot.narrative.ranker import Candidates, trained
from evaluation.datasets.books import NOBODY, Book
from training.ranker import Examples

UNLABELLED_NEAR = (
    3  # A question is left out if one of so many nearest candidates has no label, as where a passage begins.
)


class _Reached(Exception):
    """The passes after the one that is being trained have no weights yet."""


def link_examples(book: Book, document: Document, wanted: Pass) -> list[Examples]:
    """For one pass, which sees the mistakes of those before it."""
    gold, found = book.gold(document.phrases), []
    starts = np.array([document.parse.tokens[phrase.first].start for phrase in document.phrases])
    inside = np.zeros(len(gold), bool)
    for passage in book.labels.passages:
        inside |= (passage.start <= starts) & (starts < passage.end)

    def ask(name: Pass, linker: Linker, question: LinkingTask) -> Links:
        if name != wanted:
            return ask_trained(name, linker, question)
        for choices in linker.choices(replace(question, asked=question.asked[gold[question.asked] != ""])):
            named = question.among == "named"
            found.append(
                _of_bearers(choices, gold, question, document) if named else _of_antecedents(choices, gold, inside)
            )
        raise _Reached

    forms = name_forms(document)
    names, _ = cluster_aliases(document, forms, trained("aliases"))
    with suppress(_Reached):
        resolve_mentions(document, antecedents.agreement_of(document, forms, names), names, ask)
    return found


def _of_bearers(choices: Candidates, gold: np.ndarray, question: LinkingTask, document: Document) -> Examples:
    """A candidate stands for the named entity that it is thought to be, so it is right if that one is."""
    entities = question.reading.entities
    names = np.flatnonzero(document.mentions.is_name & (gold != ""))
    votes = Counter(zip(entities[names].tolist(), gold[names], strict=True))
    bearers = dict(pair for pair, _ in reversed(votes.most_common()))
    theirs = np.array([bearers.get(entity, "") for entity in entities[choices.options].tolist()], object)
    return Examples.of(choices, (gold[choices.asked] == theirs) & (theirs != NOBODY))


def _of_antecedents(choices: Candidates, gold: np.ndarray, inside: np.ndarray) -> Examples:
    own, real = gold[choices.asked], choices.options != antecedents.NOBODY
    theirs = np.where(real, gold[choices.options.clip(min=0)], NOBODY)
    right = (own == theirs) & ((own != NOBODY) | ~real)
    unknown = real & (theirs == "") & ~inside[choices.options.clip(min=0)]
    place = np.arange(len(own)) - np.searchsorted(choices.asked, choices.asked)
    unclear = choices.asked[unknown & (place < UNLABELLED_NEAR)]
    # Without a right option, one that has no label may be it.
    unclear = np.union1d(
        unclear, np.setdiff1d(choices.asked[unknown & (place < 2 * UNLABELLED_NEAR)], choices.asked[right])
    )
    kept = (~real | (theirs != "")) & ~np.isin(choices.asked, unclear)
    return Examples.of(choices, right, kept)
