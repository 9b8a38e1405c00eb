"""The passes over a book that resolve its pronouns and descriptions, each of which sees what the last has found."""

from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np

from emplot.narrative.cast.antecedent_features import CurrentClusters
from emplot.narrative.cast.antecedents import Agreement, find_anaphors
from emplot.narrative.cast.description_prior import factorize
from emplot.narrative.cast.descriptions import (
    NAMED_THRESHOLD,
    chain_descriptions,
    named_referents,
    with_named_referents,
)
from emplot.narrative.cast.links import Belief, Linker, LinkingTask, Links, most_probable
from emplot.narrative.cast.mention_features import extract_mention_features
from emplot.narrative.cast.pronouns import follow_links
from emplot.narrative.mentions import Document
from emplot.narrative.mentions.table import NONE
from emplot.narrative.ranker import Indices, load_ranker

Pass = Literal["pronouns-1", "descriptions", "chains", "pronouns-2"]
LinkPass = Callable[[Pass, Linker, LinkingTask], Links]


def link_with_trained_ranker(name: Pass, linker: Linker, question: LinkingTask) -> Links:
    return linker.links(question, load_ranker(name))


def resolve_mentions(
    document: Document, agreement: Agreement, names: Indices, ask: LinkPass = link_with_trained_ranker
) -> tuple[list[Belief], dict[int, Belief]]:
    """The belief about each mention, and hunches about who else the unnamed are. `names` has each name's cluster."""
    table, linker = document.mentions, Linker(document, agreement, extract_mention_features(document, agreement))
    anaphors = find_anaphors(document, agreement)
    pronouns, descriptions = (np.flatnonzero(anaphors & kind) for kind in (table.is_pronoun, table.is_description))

    # At first, descriptions with one noun count as one entity, and each pronoun as its own.
    nouns = factorize(x.kind == "description" and (x.noun, x.epithet) for x in document.phrases)
    firsts = np.append(np.unique(nouns, return_index=True)[1][int(NONE in nouns) :], NONE)
    nominals = np.where(table.is_description & anaphors, firsts[nouns], names)
    settled = [{} if cluster == NONE else {cluster: 1.0} for cluster in nominals.tolist()]
    blank = list(settled)
    for pronoun in pronouns.tolist():
        blank[pronoun] = {pronoun: 0.0}
    first_links = ask("pronouns-1", linker, LinkingTask(current_clusters(document, blank), pronouns))

    reading = current_clusters(document, follow_links(first_links, settled)[0])
    guesses = named_referents(ask("descriptions", linker, LinkingTask(reading, descriptions, "named")), reading)
    named = with_named_referents(reading, guesses)
    unnamed = descriptions[named.chances[descriptions] < NAMED_THRESHOLD]
    described, hunches = chain_descriptions(
        document, ask("chains", linker, LinkingTask(named, unnamed, "unnamed")), guesses, named
    )

    settled = [described.get(mention, belief) for mention, belief in enumerate(settled)]
    reading = current_clusters(document, follow_links(first_links, settled)[0])
    beliefs, pronoun_hunches = follow_links(ask("pronouns-2", linker, LinkingTask(reading, pronouns)), settled)
    return beliefs, hunches | pronoun_hunches


def current_clusters(document: Document, beliefs: Sequence[Belief]) -> CurrentClusters:
    """The tellers are not known yet, so all the narration's "I" counts as one entity."""
    table, (labels, certainty) = document.mentions, most_probable(beliefs)
    entities = np.where((table.person == 1) & (table.depth == 0), len(labels), labels)
    return CurrentClusters(entities, certainty, np.full(len(labels), NONE), np.zeros(len(labels), np.float32))
