"""The passes over a book that resolve its pronouns and descriptions, each of which sees what the last has found."""

from collections.abc import Callable, Sequence
from typing import Literal

import numpy as np

from emplot.narrative.cast.antecedent_features import CurrentClusters
from emplot.narrative.cast.antecedents import Agreement, anaphors_of
from emplot.narrative.cast.description_prior import numbered
from emplot.narrative.cast.descriptions import SURELY_NAMED, chain_descriptions, guesses_of, with_guesses
from emplot.narrative.cast.links import Belief, Linker, LinkingTask, Links, likeliest
from emplot.narrative.cast.mention_features import wording_of
from emplot.narrative.cast.pronouns import follow_links
from emplot.narrative.mentions import Document
from emplot.narrative.mentions.table import NONE
from emplot.narrative.ranker import Indices, trained

Pass = Literal["pronouns-1", "descriptions", "chains", "pronouns-2"]
Ask = Callable[[Pass, Linker, LinkingTask], Links]


def ask_trained(name: Pass, linker: Linker, question: LinkingTask) -> Links:
    return linker.links(question, trained(name))


def resolve_mentions(
    document: Document, agreement: Agreement, names: Indices, ask: Ask = ask_trained
) -> tuple[list[Belief], dict[int, Belief]]:
    """The belief about each mention, and hunches about who else the unnamed are. `names` has each name's cluster."""
    table, linker = document.mentions, Linker(document, agreement, wording_of(document, agreement))
    anaphors = anaphors_of(document, agreement)
    pronouns, descriptions = (np.flatnonzero(anaphors & kind) for kind in (table.is_pronoun, table.is_description))

    # At first, descriptions with one noun count as one entity, and each pronoun as its own.
    nouns = numbered(x.kind == "description" and (x.noun, x.epithet) for x in document.phrases)
    firsts = np.append(np.unique(nouns, return_index=True)[1][int(NONE in nouns) :], NONE)
    nominals = np.where(table.is_description & anaphors, firsts[nouns], names)
    settled = [{} if cluster == NONE else {cluster: 1.0} for cluster in nominals.tolist()]
    blank = list(settled)
    for pronoun in pronouns.tolist():
        blank[pronoun] = {pronoun: 0.0}
    first_links = ask("pronouns-1", linker, LinkingTask(reading_of(document, blank), pronouns))

    reading = reading_of(document, follow_links(first_links, settled)[0])
    guesses = guesses_of(ask("descriptions", linker, LinkingTask(reading, descriptions, "named")), reading)
    named = with_guesses(reading, guesses)
    unnamed = descriptions[named.chances[descriptions] < SURELY_NAMED]
    described, hunches = chain_descriptions(
        document, ask("chains", linker, LinkingTask(named, unnamed, "unnamed")), guesses, named
    )

    settled = [described.get(mention, belief) for mention, belief in enumerate(settled)]
    reading = reading_of(document, follow_links(first_links, settled)[0])
    beliefs, pronoun_hunches = follow_links(ask("pronouns-2", linker, LinkingTask(reading, pronouns)), settled)
    return beliefs, hunches | pronoun_hunches


def reading_of(document: Document, beliefs: Sequence[Belief]) -> CurrentClusters:
    """The tellers are not known yet, so all the narration's "I" counts as one entity."""
    table, (labels, certainty) = document.mentions, likeliest(beliefs)
    entities = np.where((table.person == 1) & (table.depth == 0), len(labels), labels)
    return CurrentClusters(entities, certainty, np.full(len(labels), NONE), np.zeros(len(labels), np.float32))
