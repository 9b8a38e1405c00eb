"""Anaphora resolution: the passes over a book that resolve its pronouns and descriptions."""

from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np

from emplot.language.encoder import Vectors
from emplot.narrative.cast.antecedent_features import CurrentClusters
from emplot.narrative.cast.antecedents import Agreement, find_anaphors
from emplot.narrative.cast.description_prior import factorize
from emplot.narrative.cast.descriptions import (
    NAMED_THRESHOLD,
    chain_descriptions,
    named_referents,
    with_named_referents,
)
from emplot.narrative.cast.links import AntecedentLinks, Belief, Linker, LinkingTask, most_probable
from emplot.narrative.cast.mention_features import extract_mention_features
from emplot.narrative.cast.pronouns import follow_links
from emplot.narrative.mentions import Document
from emplot.narrative.mentions.table import NONE, lookup
from emplot.narrative.ranker import Indices, load_ranker

Pass = Literal["pronouns-1", "descriptions", "chains", "pronouns-2"]
LinkPass = Callable[[Pass, Linker, LinkingTask], AntecedentLinks]


def link_with_trained_ranker(name: Pass, linker: Linker, task: LinkingTask) -> AntecedentLinks:
    """Run one pass with its stored weights. Training puts another function in its place."""
    return linker.links(task, load_ranker(name))


def resolve_mentions(
    document: Document, agreement: Agreement, names: Indices, link: LinkPass = link_with_trained_ranker
) -> tuple[list[Belief], dict[int, Belief]]:
    """Resolve pronouns and descriptions in four passes, each of which sees the clusters of the last.

    1. `pronouns-1` links pronouns to any mention.
    2. `descriptions` links descriptions to named entities.
    3. `chains` links the remaining descriptions to each other.
    4. `pronouns-2` links the pronouns again.

    Args:
        names: The cluster of each name, and NONE for other mentions.

    Returns:
        The belief about each mention; and for each that is in an unnamed cluster, the alternatives to that cluster.
    """
    table, linker = document.mentions, Linker(document, agreement, extract_mention_features(document, agreement))
    anaphors = find_anaphors(document, agreement)
    pronouns, descriptions = (np.flatnonzero(anaphors & kind) for kind in (table.is_pronoun, table.is_description))

    # At first, descriptions with one noun count as one entity, and each pronoun as its own.
    nouns = factorize([x.kind == "description" and (x.noun, x.epithet) for x in document.phrases])
    first_of_noun = np.unique(nouns, return_index=True)[1][int(NONE in nouns) :]
    nominals = np.where(table.is_description & anaphors, lookup(first_of_noun, nouns), names)
    settled = [{} if cluster == NONE else {cluster: 1.0} for cluster in nominals.tolist()]
    initial, certainty = nominals.copy(), (nominals != NONE).astype(np.float32)
    initial[pronouns] = pronouns
    first_links = link("pronouns-1", linker, LinkingTask(_from_labels(document, initial, certainty), pronouns))

    clusters = current_clusters(document, follow_links(first_links, settled)[0])
    referents = named_referents(link("descriptions", linker, LinkingTask(clusters, descriptions, "named")), clusters)
    clusters = with_named_referents(clusters, referents)

    unnamed = descriptions[clusters.named_probabilities[descriptions] < NAMED_THRESHOLD]
    chain_links = link("chains", linker, LinkingTask(clusters, unnamed, "unnamed"))
    described, alternatives = chain_descriptions(document, chain_links, referents, clusters)
    for description, belief in described.items():
        settled[description] = belief

    clusters = current_clusters(document, follow_links(first_links, settled)[0])
    beliefs, pronoun_alternatives = follow_links(link("pronouns-2", linker, LinkingTask(clusters, pronouns)), settled)
    return beliefs, alternatives | pronoun_alternatives


def current_clusters(document: Document, beliefs: Sequence[Belief]) -> CurrentClusters:
    """Put each mention in its most probable cluster."""
    return _from_labels(document, *most_probable(beliefs))


def _from_labels(document: Document, labels: Indices, certainty: Vectors) -> CurrentClusters:
    # The tellers are not known yet, so every "I" of the narration counts as one entity.
    entities = np.where(document.mentions.is_narrator, len(labels), labels)
    return CurrentClusters(entities, certainty, np.full(len(labels), NONE), np.zeros(len(labels), np.float32))
