"""Giving "I" and "you" in direct speech to its speaker and its listener."""

from collections.abc import Iterator, Sequence

from emplot.language.parse import Parse
from emplot.language.phrase import Phrase
from emplot.model.story import Mention, Speech
from emplot.model.text import place_of


def dialogue_mentions(parse: Parse, phrases: Sequence[Phrase], speech: Sequence[Speech]) -> Iterator[Mention]:
    direct = [span for span in speech if span.kind == "direct"]
    for phrase in phrases:
        token = parse.tokens[phrase.head]
        if phrase.person != 3 and phrase.spoken and (place := place_of(token.start, direct)) is not None:
            said = direct[place]
            who = said.speaker if phrase.person == 1 else said.addressee
            certainty = said.speaker_certainty if phrase.person == 1 else said.addressee_certainty
            if who:
                yield Mention(token.start, token.end, who, "pronoun", certainty)
