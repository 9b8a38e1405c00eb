"""The stages that say who is who, in order. Each person is still a numbered cluster of mentions."""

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
from emplot.narrative.tellings.narrators import Stretch, find_narrators


@dataclass(frozen=True, slots=True)
class Coreference:
    """What is believed of each mention, before the clusters of different passages are merged.

    `hunches` says who else each unnamed description may be. `narrator` is the cluster that has the
    name that a user gave, or NONE.
    """

    document: Document
    forms: Mapping[str, NameForm]
    beliefs: Sequence[Belief]
    hunches: Mapping[int, Belief]
    narrations: Sequence[Stretch]
    narrator: int
    alias_probabilities: Mapping[str, float]


def resolve_coreference(text: Text, document: Document, narrator: str | None = None) -> Coreference:
    """Aliases, pronouns and descriptions, and the narrators. `narrator` names the main teller."""
    forms = name_forms(document)
    names, joined = cluster_aliases(document, forms, load_ranker("aliases"))
    beliefs, hunches = resolve_mentions(document, find_agreement(document, forms, names), names)
    narrations = find_narrators(text, document, most_probable(beliefs)[0])
    document = drop_narrated_speech(document, narrations)
    narrations, named = (
        with_named_narrator(document, forms, names, narrations, narrator)
        if narrator and narrations
        else (narrations, NONE)
    )
    beliefs = resolve_narrator_pronouns(document, beliefs, narrations)
    return Coreference(document, forms, beliefs, hunches, narrations, named, joined)


def build_clusters(found: Coreference, voices: Attribution) -> tuple[Clusters, list[Belief]]:
    """The clusters, and the beliefs that they rest on, once the speakers are known."""
    document, table = found.document, found.document.mentions
    beliefs = resolve_speech_pronouns(document, found.beliefs, voices)
    labels, _ = confident_labels(beliefs)
    for predicate in np.flatnonzero(table.is_predicate & (table.same_as != NONE) & (table.depth == 0)):
        labels[predicate] = labels[table.same_as[predicate]]
    speakers = np.array(
        [NONE if x.speaker is None else int(x.speaker) for x in attributed_turns(document, voices)], np.intp
    )
    return Clusters(document, found.forms, labels, speakers), beliefs
