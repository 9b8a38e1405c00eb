"""What each character is called in the cast. No two show the same name."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from emplot.language.parse import Parse
from emplot.language.people import PEOPLE
from emplot.language.phrase import Phrase
from emplot.language.words import word_rows
from emplot.narrative.cast.figure import Figure, leading_description

_SURE_OWNER = 0.75  # Mean certainty that it is the same one's father, say. A wrong owner misleads more than none.
_BETTER_KNOWN = 12  # Who is "the Persian" so many times for each use of a name is called that.


def names_of(
    parse: Parse, figures: Sequence[Figure], aliases: Mapping[Figure, Sequence[str]], narrator_name: str | None
) -> dict[Figure, str]:
    """Of two figures who would have one name, the earlier in `figures` gets it, but a named one before an unnamed."""
    owners = {i: (x, figure) for figure in figures for x in figure.phrases for i in range(x.first, x.stop)}
    names: dict[Figure, str] = {}
    taken: set[str] = set()
    for figure in sorted(figures, key=lambda figure: (not figure.narrator, not figure.named, bool(figure.relations))):
        choices = [narrator_name] if figure.narrator and narrator_name else list(_names(parse, figure, owners, names))
        names[figure] = next(x for x in _numbered(parse, choices, figure.named) if x.casefold() not in taken)
        # Where "the doctor" mostly means Dr. Gray, it is no name for another.
        taken.update(name.casefold() for name in (names[figure], *(aliases[figure] if figure.named else ())))
    return names


def _numbered(parse: Parse, choices: Sequence[str], named: bool) -> Iterator[str]:
    yield from choices
    plain = min(choices, key=len)
    article, _, noun = plain.partition(" ")
    if noun and not named:
        yield from (f"{article} {ordinal} {noun}" for ordinal in word_rows(parse.language, "ordinals")[0])
    yield from (f"{plain} {number}" for number in count(2))


def _names(
    parse: Parse, figure: Figure, owners: Mapping[int, tuple[Phrase, Figure]], named: Mapping[Figure, str]
) -> Iterator[str]:
    """What the figure could be called, the most natural first."""
    forms = Counter[str]()
    for phrase in figure.phrases:
        if phrase.kind == "name":
            forms[phrase.form] += 1 if phrase.spoken else 3
    stock = {row[0].replace(" ", "_"): row[1] for row in word_rows(parse.language, "figure-names")}
    leading = None if figure.narrator else leading_description(figure)
    uses = [x for x in figure.phrases if leading and x.noun == leading.noun]
    better_known = 3 * sum(x.sort in ("role", "animal") and not x.spoken for x in uses) >= _BETTER_KNOWN * forms.total()
    if leading and (not forms or better_known):
        yield from _descriptions(parse, leading, uses, _owner(uses, owners, named))
    yield from (form for form, _ in forms.most_common())
    if figure.narrator:
        yield stock.get(f"{figure.likely_gender}_narrator", stock["narrator"])
    elif not forms and not leading:
        yield stock[figure.likely_gender or "unknown"]


def _owner(
    uses: Sequence[Phrase], owners: Mapping[int, tuple[Phrase, Figure]], named: Mapping[Figure, str]
) -> str | None:
    """Whose the figure is, if the narration leaves no doubt of it."""
    told = [x for x in uses if not x.spoken]
    owned = [x.owner for x in told if x.owner is not None]
    sure: dict[Figure, float] = {}
    for word, whose in (owners[token] for token in owned if token in owners):
        if word.kind != "pronoun" or (whose.named and uses[0].sort == "kin" and len(owned) > 1):
            sure[whose] = sure.get(whose, 0) + (word.certainty or 1)
    best = max(sure, key=sure.__getitem__, default=None)
    return named.get(best) if best and len(owned) * 2 > len(told) and sure[best] >= _SURE_OWNER * len(owned) else None


def _descriptions(parse: Parse, phrase: Phrase, uses: Sequence[Phrase], owner: str | None) -> Iterator[str]:
    described = PEOPLE[parse.language].described
    adjectives = Counter(word for other in uses for word in other.adjectives[-1:]).most_common(1)
    usual = [word for word, times in adjectives if times * 2 > len(uses) > 1]
    if owner:
        yield described(phrase, usual, owner)
    yield described(phrase, usual, None)
    for word, _ in adjectives:
        yield described(phrase, [word], None)
