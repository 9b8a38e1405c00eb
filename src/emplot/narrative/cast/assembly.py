"""Assembling the cast: from numbered clusters to characters, mentions, speech and tellings."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from emplot.language.encoder import Vectors
from emplot.model.story import Character, Mention, Speech, Telling, direct_speech
from emplot.model.text import index_at, within
from emplot.narrative.cast.attribution import Attribution, as_tellings, build_mentions, rounded
from emplot.narrative.cast.canonical_names import TellerClusters
from emplot.narrative.cast.characters import select_characters
from emplot.narrative.cast.clusters import Clusters
from emplot.narrative.cast.links import Belief, renumber_beliefs
from emplot.narrative.cast.pronouns import confident_labels
from emplot.narrative.mentions import Document
from emplot.narrative.mentions.table import NONE
from emplot.narrative.ranker import Indices
from emplot.narrative.story import Cast
from emplot.narrative.tellings.narrators import main_teller

# Tokens. A shorter tale without dialogue of its own is still a turn in a conversation, and so stays a speech too.
LONG_TALE = 1000


def assemble_cast(
    clusters: Clusters, beliefs: Sequence[Belief], attribution: Attribution, narrator: int, name: str | None
) -> tuple[Cast, dict[int, Character]]:
    """The cast, and its characters by cluster. `narrator` is the cluster that a user has given a `name`, or NONE."""
    document, merged = clusters.document, clusters.renumbering()
    labels, certainty = confident_labels(renumber_beliefs(beliefs, merged))
    tellings = [replace(x, teller=clusters.find(x.teller)) for x in attribution.tellings]
    narrator = main_teller(tellings) if narrator == NONE else clusters.find(narrator)
    tellers = TellerClusters({x.teller for x in tellings} - {NONE}, narrator, name)
    characters = select_characters(clusters, labels, tellers)
    ids = {str(cluster): character.id for cluster, character in characters.items()}
    ids |= {str(cluster): characters[into].id for cluster, into in merged.items() if into in characters}
    speech, dialogue = _speech(document, attribution)
    cast = replace_ids(Cast((), (), speech, dialogue, tuple(as_tellings(document, tellings))), ids)
    mentions = _character_mentions(document, labels, certainty, characters)
    return replace(cast, characters=sort_by_mentions(characters.values(), mentions), mentions=mentions), characters


def _character_mentions(
    document: Document, labels: Indices, certainty: Vectors, characters: Mapping[int, Character]
) -> tuple[Mention, ...]:
    table = document.mentions
    kept = np.flatnonzero(np.isin(labels, list(characters)) & ~table.is_predicate)
    # A certainty is only given where a model chose.
    settled = (table.is_name | ((table.person != 3) & (table.depth == 0)))[kept].tolist()
    certainties = [None if is_settled else x for is_settled, x in zip(settled, rounded(certainty[kept]), strict=True)]
    return tuple(build_mentions(document, kept, [characters[x].id for x in labels[kept].tolist()], certainties))


def replace_ids(cast: Cast, ids: Mapping[str, str]) -> Cast:
    """The cast with its old ids replaced as `ids` says. Whoever is not in `ids` is no longer referred to."""

    def with_new_ids(speech: Speech) -> Speech:
        speaker, addressee = ids.get(speech.speaker or ""), ids.get(speech.addressee or "")
        addressee = None if addressee == speaker else addressee
        certainties = (speech.speaker_certainty if speaker else None, speech.addressee_certainty if addressee else None)
        return Speech(speech.start, speech.end, speech.kind, speaker, addressee, *certainties)

    mentions = [
        Mention(x.start, x.end, ids[x.character], x.kind, x.certainty) for x in cast.mentions if x.character in ids
    ]
    tellings = (Telling(x.start, x.end, x.level, ids.get(x.teller or "")) for x in cast.tellings)
    return Cast(
        sort_by_mentions(cast.characters, mentions),
        tuple(mentions),
        tuple(map(with_new_ids, cast.speech)),
        tuple(map(with_new_ids, cast.dialogue)),
        tuple(tellings),
    )


def sort_by_mentions(characters: Iterable[Character], mentions: Iterable[Mention]) -> tuple[Character, ...]:
    """The characters, most mentioned first."""
    counts = Counter(mention.character for mention in mentions)
    return tuple(sorted(characters, key=lambda character: -counts[character.id]))


def _speech(document: Document, attribution: Attribution) -> tuple[tuple[Speech, ...], tuple[Speech, ...]]:
    """The speech, and the dialogue: in which each quoted tale has given way to the speech inside it."""
    direct = direct_speech(attribution.speech)
    of_tales, as_narration, inner = set[Speech](), set[Speech](), list[Speech]()
    for tale in (telling for telling in attribution.tellings if telling.turns):
        pieces = [direct[index] for turn in tale.turns for index in document.outer_turns[turn].indices]
        nested = [span for piece in pieces for span in within(piece, attribution.nested)]
        of_tales.update(pieces)
        inner += nested
        if len(tale.tokens) >= LONG_TALE or len(nested) > 2:
            as_narration.update(pieces)
    outer = [span for span in attribution.speech if span not in as_narration]
    still_speech = sorted(of_tales - as_narration, key=lambda span: span.start)
    shown = [span for span in inner if index_at(span.start, still_speech) is None]
    return _in_order([*outer, *shown]), _in_order([*(span for span in outer if span not in of_tales), *inner])


def _in_order(speech: Iterable[Speech]) -> tuple[Speech, ...]:
    return tuple(sorted(speech, key=lambda span: (span.start, -span.end)))
