"""Mention detection: the names, descriptions and pronouns that may refer to someone."""

from collections.abc import Sequence
from dataclasses import dataclass

from emplot.language.encoder import Encoding
from emplot.language.mention_candidate import MentionCandidate
from emplot.language.parse import Parse
from emplot.language.people import propose_candidates
from emplot.model.story import Speech, direct_speech
from emplot.narrative.mentions.personhood import drop_inanimate_names
from emplot.narrative.mentions.probes import Probes, apply_probes, find_animate_nouns
from emplot.narrative.mentions.table import MentionTable, TurnTable, build_tables
from emplot.narrative.narration import speech_mask
from emplot.narrative.ranker import load_ranker
from emplot.narrative.speakers.turns import Turn, turns_of
from emplot.narrative.speech.labels import speaker_labels
from emplot.narrative.speech.nested import nested_speech

SHORT_STORY = 12_000  # Tokens. Up to here the cast is so small that a shared noun is enough to merge clusters.


@dataclass(frozen=True, slots=True)
class Document:
    """A text with its mentions and turns of speech, before coreference resolution.

    Attributes:
        nested: The direct speech inside long speeches.
        outer_turns: The turns of the direct speech in `speech`.
        inner_turns: The turns of `nested`.
        phrases: The mentions, in text order. Everywhere else a mention is an index into this list.
        mentions: The same mentions as a table, for vectorised features.
        turns: The outer and then the inner turns, as a table.
    """

    parse: Parse
    encoding: Encoding
    probes: Probes
    speech: Sequence[Speech]
    nested: Sequence[Speech]
    outer_turns: Sequence[Turn]
    inner_turns: Sequence[Turn]
    phrases: Sequence[MentionCandidate]
    mentions: MentionTable
    turns: TurnTable

    @property
    def is_short(self) -> bool:
        return len(self.parse.tokens) <= SHORT_STORY


def find_mentions(parse: Parse, encoding: Encoding, speech: Sequence[Speech]) -> Document:
    """Detect the mentions of a parsed text."""
    probes = apply_probes(encoding)
    return build_document(parse, encoding, probes, speech, find_person_mentions(parse, probes, speech))


def find_person_mentions(parse: Parse, probes: Probes, speech: Sequence[Speech]) -> Sequence[MentionCandidate]:
    """The mention candidates, less the names of places and things."""
    candidates = find_mention_candidates(parse, probes, speech)
    return drop_inanimate_names(parse, candidates, probes, load_ranker("personhood"))


def find_mention_candidates(parse: Parse, probes: Probes, speech: Sequence[Speech]) -> list[MentionCandidate]:
    """Every name, description and pronoun that might refer to a person."""
    spoken = speech_mask(parse, speech, {"direct"}).tolist()
    return propose_candidates(parse, spoken, find_animate_nouns(parse, probes, spoken), speaker_labels(parse))


def build_document(
    parse: Parse, encoding: Encoding, probes: Probes, speech: Sequence[Speech], phrases: Sequence[MentionCandidate]
) -> Document:
    """Group the speech into turns, and tabulate those and the mentions."""
    outer = turns_of(parse, direct_speech(speech))
    nested = nested_speech(parse, [turn.pieces for turn in outer])
    inner = turns_of(parse, nested)
    return Document(
        parse, encoding, probes, speech, nested, outer, inner, phrases, *build_tables(parse, phrases, [outer, inner])
    )
