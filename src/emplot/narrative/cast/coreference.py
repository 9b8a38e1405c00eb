"""Coreference resolution, from the mentions to the clusters that are then merged."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from emplot.model.text import Text
from emplot.narrative.cast.aliases import cluster_aliases
from emplot.narrative.cast.antecedents import find_agreement
from emplot.narrative.cast.attribution import (
    Attribution,
    attributed_turns,
    drop_narrated_speech,
    resolve_narrator_pronouns,
    resolve_speech_pronouns,
)
from emplot.narrative.cast.clusters import Clusters
from emplot.narrative.cast.links import Belief, most_probable
from emplot.narrative.cast.names import NameForm, name_forms
from emplot.narrative.cast.narrator import with_named_narrator
from emplot.narrative.cast.pronouns import confident_labels
from emplot.narrative.cast.resolution import resolve_mentions
from emplot.narrative.mentions import Document
from emplot.narrative.mentions.table import NONE
from emplot.narrative.ranker import load_ranker
from emplot.narrative.tellings.narrators import TellingSpan, find_narrators


@dataclass(frozen=True, slots=True)
class Coreference:
    """The result of coreference resolution, before the clusters of different passages are merged.

    Attributes:
        forms: The forms of names, by their text.
        beliefs: The distribution over clusters for each mention.
        alternatives: For each mention in an unnamed cluster, the other clusters that it may belong to.
        narrations: The tellings without quotation marks.
        narrator: The cluster that has the name which a user gave the narrator, or NONE.
        alias_probabilities: For each form that joined another's cluster, the probability of that.
    """

    document: Document
    forms: Mapping[str, NameForm]
    beliefs: Sequence[Belief]
    alternatives: Mapping[int, Belief]
    narrations: Sequence[TellingSpan]
    narrator: int
    alias_probabilities: Mapping[str, float]


def resolve_coreference(text: Text, document: Document, narrator: str | None = None) -> Coreference:
    """Cluster the names, resolve the anaphors and find the narrators. `narrator` names the main teller."""
    forms = name_forms(document)
    names, alias_probabilities = cluster_aliases(document, forms, load_ranker("aliases"))
    beliefs, alternatives = resolve_mentions(document, find_agreement(document, forms, names), names)
    narrations = find_narrators(text, document, most_probable(beliefs)[0])
    document = drop_narrated_speech(document, narrations)
    narrator_cluster = NONE
    if narrator and narrations:
        narrations, narrator_cluster = with_named_narrator(document, forms, names, narrations, narrator)
    beliefs = resolve_narrator_pronouns(document, beliefs, narrations)
    return Coreference(document, forms, beliefs, alternatives, narrations, narrator_cluster, alias_probabilities)


def build_clusters(coreference: Coreference, attribution: Attribution) -> tuple[Clusters, list[Belief]]:
    """The clusters, and the beliefs that they rest on, with "I" and "you" in speech resolved."""
    document, table = coreference.document, coreference.document.mentions
    beliefs = resolve_speech_pronouns(document, coreference.beliefs, attribution)
    labels, _ = confident_labels(beliefs)
    for predicate in np.flatnonzero(table.is_predicate & (table.same_as != NONE) & (table.depth == 0)):
        labels[predicate] = labels[table.same_as[predicate]]
    speakers = np.array([int(turn.speaker or NONE) for turn in attributed_turns(document, attribution)], np.intp)
    return Clusters(document, coreference.forms, labels, speakers), beliefs
