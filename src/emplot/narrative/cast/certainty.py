"""How sure it is that a description or pronoun refers to the figure that it ends up with."""

from collections.abc import Sequence

from emplot.language.phrase import Phrase
from emplot.narrative.cast.figure import Figure

# A pronoun that is less certain is left to nobody: in the labelled stories most such pronouns are wrong.
LEAST_CERTAINTY = 0.35

_INHERITED = 0.5  # The power to which the doubt about one pronoun passes to the next in its chain.


def weigh(strand: Figure, phrases: Sequence[Phrase]) -> None:
    """Set the certainty of the `phrases` that were a figure's, in order, before it was joined to any other."""
    whole, joined, link, last = strand.whole, 1.0, strand, 1.0
    while link.merged_into:
        joined, link = joined * link.join_chance, link.merged_into
    for phrase in phrases:
        beliefs = strand.beliefs.get(phrase)
        if phrase.kind == "pronoun" and phrase.person == 3:
            chance = 1.0 if beliefs is None else sum(x for other, x in beliefs.items() if other.whole is whole)
            last = min(chance, 1.0) * last**_INHERITED
            phrase.certainty = round(last * joined, 2)
        else:
            last = 1.0
            phrase.certainty = round(joined, 2) if joined < 1 and phrase.kind == "description" else None


def is_likely(phrase: Phrase) -> bool:
    return phrase.kind != "pronoun" or phrase.certainty is None or phrase.certainty >= LEAST_CERTAINTY
