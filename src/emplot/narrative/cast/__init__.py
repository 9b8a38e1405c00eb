"""Who is who: the characters of a story, the words that refer to them, and who speaks and tells.

The stages are mention detection (`narrative.mentions`), alias clustering (`aliases`), pronoun resolution (`pronouns`),
tellers and speakers (`voices`), and cluster merging (`merging`). `doubts` then weighs where they may have gone wrong.
"""

from dataclasses import replace

from emplot.model import progress
from emplot.model.text import Text
from emplot.narrative.cast.assembly import assemble_cast
from emplot.narrative.cast.attribution import attribute_speech
from emplot.narrative.cast.coreference import build_clusters, resolve_coreference
from emplot.narrative.cast.doubts import CastFindings, find_suspicions
from emplot.narrative.cast.merge_rules import RULES
from emplot.narrative.cast.merging import merge_clusters
from emplot.narrative.mentions import Document
from emplot.narrative.story import Cast

STAGE = "Finding the cast"


def find_cast(text: Text, document: Document, narrator: str | None = None) -> Cast:
    """`narrator` names the main teller."""
    progress.report(STAGE, 1, 4)
    found = resolve_coreference(text, document, narrator)
    progress.report(STAGE, 2, 4)
    voices = attribute_speech(found.document, found.beliefs, found.narrations)
    progress.report(STAGE, 3, 4)
    clusters, beliefs = build_clusters(found, voices)
    merge_clusters(clusters, found.hunches, RULES.values())
    cast, characters = assemble_cast(clusters, beliefs, voices, found.narrator, narrator)
    suspicions = find_suspicions(CastFindings(text, found, voices, clusters, characters))
    progress.report(STAGE, 4, 4)
    return replace(cast, suspicions=suspicions)
