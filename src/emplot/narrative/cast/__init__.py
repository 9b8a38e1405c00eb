"""Character identification: who is in a story, which words refer to them, and who speaks and narrates.

The input is a `Document` with its mentions (`narrative.mentions`). The stages are:

1. Alias clustering (`aliases`) groups the forms of each name.
2. Anaphora resolution (`resolution`) links pronouns and descriptions to antecedents.
3. Attribution (`attribution`) finds narrators and speakers, and with them the referents of "I" and "you".
4. Cluster merging (`merging`) joins the clusters of different passages.
5. Assembly (`assembly`) keeps the clusters that are characters, and names them.
6. `doubts` estimates where the result is wrong.

Until assembly a mention is an index, and a cluster or entity is a number: usually the index of one of its mentions.
"""

from dataclasses import replace

from emplot.model import progress
from emplot.model.text import Text
from emplot.narrative.cast.assembly import assemble_cast
from emplot.narrative.cast.attribution import attribute_speech
from emplot.narrative.cast.coreference import build_clusters, resolve_coreference
from emplot.narrative.cast.doubts import CastFindings, find_doubts
from emplot.narrative.cast.merge_rules import RULES
from emplot.narrative.cast.merging import merge_clusters
from emplot.narrative.mentions import Document
from emplot.narrative.story import Cast

STAGE = "Finding the cast"


def find_cast(text: Text, document: Document, narrator: str | None = None) -> Cast:
    """Identify the characters of a text. `narrator` is the name that a user gives the main teller."""
    progress.report(STAGE, 1, 4)
    coreference = resolve_coreference(text, document, narrator)
    progress.report(STAGE, 2, 4)
    attribution = attribute_speech(coreference.document, coreference.beliefs, coreference.narrations)
    progress.report(STAGE, 3, 4)
    clusters, beliefs = build_clusters(coreference, attribution)
    merge_clusters(clusters, coreference.alternatives, RULES.values())
    cast, characters = assemble_cast(clusters, beliefs, attribution, coreference.narrator, narrator)
    scored_doubts = find_doubts(CastFindings(text, coreference, attribution, clusters, characters))
    progress.report(STAGE, 4, 4)
    return replace(cast, scored_doubts=scored_doubts)
