"""A book with everything that is known of its people before any phrase is resolved."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from emplot.language.encoder import Encoding, Vectors
from emplot.language.parse import Parse
from emplot.language.people import phrases_of, rivals_of
from emplot.language.phrase import Phrase, Rival
from emplot.narrative.cast.meaning import Meaning, figure_nouns, meaning_of
from emplot.narrative.cast.personhood import without_non_persons
from emplot.narrative.cast.talk import Turn, turns_of

SHORT_STORY = 12_000  # Tokens. Up to here the cast is so small that one sign is enough to join two figures.


@dataclass(frozen=True, slots=True)
class Page:
    """`phrases` may refer to someone, and `rivals` compete with them for pronouns.

    `turn_of` has the turn of each phrase that is spoken in one, or that is its tag.
    """

    parse: Parse
    encoding: Encoding
    meaning: Meaning
    phrases: Sequence[Phrase]
    rivals: Sequence[Rival]
    turns: Sequence[Turn]
    turn_of: Mapping[Phrase, Turn]

    @property
    def is_short(self) -> bool:
        return len(self.parse.tokens) <= SHORT_STORY


def page_of(parse: Parse, encoding: Encoding, quotes: Sequence[range], probes: Vectors) -> Page:
    """`quotes` are the tokens of each direct speech."""
    spoken = [False] * len(parse.tokens)
    for quote in quotes:
        spoken[quote.start : quote.stop] = [True] * len(quote)
    meaning = meaning_of(encoding, probes)
    phrases = without_non_persons(parse, phrases_of(parse, spoken, figure_nouns(parse, meaning, spoken)), meaning)
    turns = turns_of(parse, phrases, quotes)
    turn_of = {phrase: turn for turn in turns for phrase in (*turn.phrases, turn.tag) if phrase}
    return Page(parse, encoding, meaning, phrases, rivals_of(parse, phrases), turns, turn_of)
