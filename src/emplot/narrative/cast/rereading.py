"""Reading the pronouns again where a reader's corrections have changed who is who."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

from emplot.language.people import place
from emplot.language.phrase import LETTERS, Phrase
from emplot.narrative.cast.certainty import is_likely, weigh
from emplot.narrative.cast.figure import Figure
from emplot.narrative.cast.page import Page
from emplot.narrative.cast.resolution import Judge, resolve
from emplot.narrative.cast.roster import Member

_REACH = 200  # Tokens after a corrected name or description in which pronouns may stand for it.


def reread(
    page: Page, members: Sequence[Member], figures: Sequence[Figure], shaken: Sequence[Phrase], judge: Judge
) -> list[Member]:
    """The members with the pronouns after the `shaken` phrases resolved anew. `figures` are the first reading's."""
    if not shaken:
        return list(members)
    starts = sorted(phrase.first for phrase in shaken)

    def is_open(phrase: Phrase) -> bool:
        nearest = bisect_right(starts, phrase.first) - 1
        return (
            phrase.kind == "pronoun"
            and phrase.person == 3
            and nearest >= 0
            and phrase.first - starts[nearest] <= _REACH
        )

    known: dict[Phrase, Figure] = {}
    for figure in figures:
        known |= dict.fromkeys(figure.phrases, Figure(figure.named, figure.narrator, figure.gender, figure.lean))
    own = {}
    for member in members:
        # Each counts as named, so that the reading joins none of them to another.
        character = member.character
        own[member] = Figure(True, character.narrator, character.gender, agreement=LETTERS[character.gender])
        known |= dict.fromkeys(member.phrases, own[member])
    known = {phrase: figure for phrase, figure in known.items() if not is_open(phrase)}
    added = known.keys() - set(page.phrases)
    for phrase in added:
        turn = bisect_right(page.turns, phrase.head, key=lambda x: x.tokens.start) - 1
        place(page.parse, phrase, spoken=turn >= 0 and phrase.head in page.turns[turn].tokens)
    phrases = sorted([*added, *(x for x in page.phrases if x in known or is_open(x))], key=lambda x: x.first)
    resolve(replace(page, phrases=phrases), known, judge)
    for figure in own.values():
        weigh(figure, [phrase for phrase in figure.phrases if phrase not in known])
    kept = (Member(member.character, list(filter(is_likely, own[member].phrases))) for member in members)
    return [member for member in kept if member.phrases]
