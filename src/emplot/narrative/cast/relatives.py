"""Relatives whom a shared surname gives away: Madame Loisel's husband, and Emma Woodhouse's father."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from emplot.language.parse import Parse
from emplot.language.phrase import Phrase
from emplot.language.words import word_list
from emplot.narrative.cast.figure import Figure, genders_differ, leading_description, may_be_one

_PASSAGE = 400  # Tokens without a mention, after which "the father" may be another's.
_RARER = 5  # "Her father" may be so many times as frequent as "Mr. Gray". A rarer name is more likely an uncle's.


def join_parents(parse: Parse, figures: Sequence[Figure]) -> None:
    """Emma Woodhouse's father is Mr. Woodhouse, and her mother is Mrs. Woodhouse."""
    parents = {noun.lower() for noun in word_list(parse.language, "parents")}
    remaining = [figure for figure in figures if figure.merged_into is None]
    elders: dict[str, Counter[Figure]] = defaultdict(Counter)
    for figure in remaining:
        for name in figure.phrases:
            if len(name.words) == 1 and _has_standing(name, "mister", "married", "rank"):
                elders[name.words[0]][figure] += 1
    surnames = {figure: _birth_names(figure) for figure in remaining if figure.named}
    at = {i: figure for figure in remaining for x in figure.phrases for i in range(x.first, x.stop)}
    for figure in remaining:
        leading = None if figure.named or figure.narrator else leading_description(figure)
        if leading is None or leading.noun not in parents:
            continue
        # "Her father" and "his father" are read as one figure, so each passage is judged by its own child.
        passages: dict[Figure | None, list[Phrase]] = defaultdict(list)
        elder, last = None, 0
        for phrase in sorted(figure.phrases, key=lambda phrase: phrase.first):
            if phrase.owner is not None and phrase.owner in at:
                child = at[phrase.owner]
                options = sum((elders[surname] for surname in surnames.get(child, ())), Counter[Figure]())
                elder = next(
                    (x for x, _ in options.most_common() if x is not child and x.gender == figure.gender), None
                )
            elif phrase.first - last > _PASSAGE:
                elder = None
            passages[elder].append(phrase)
            last = phrase.first
        figure.phrases = passages.pop(None, [])
        for elder, phrases in passages.items():
            fits = elder and len(elder.phrases) * _RARER >= len(phrases) and may_be_one(Figure(phrases=phrases), elder)
            (elder if elder and fits else figure).phrases += phrases


def _birth_names(figure: Figure) -> set[str]:
    """No name of a wife, and none of a man who is himself the Mr. of his house."""
    names = [phrase for phrase in figure.phrases if phrase.kind == "name"]
    if maiden := {x.words[-1] for x in names if _has_standing(x, "unmarried")}:
        return maiden
    grown = sum(_has_standing(x, "mister", "married", "rank") for x in names) * _RARER > len(names)
    return set() if grown else {x.words[-1] for x in names if len(x.words) > 1}


def _has_standing(name: Phrase, *standings: str) -> bool:
    return any(title.standing in standings for title in name.titles)


def join_spouses(parse: Parse, figures: Sequence[Figure]) -> None:
    """Madame Loisel's husband is Loisel, and Mr. Bennet's wife is Mrs. Bennet."""
    spouses = {noun.lower() for noun in word_list(parse.language, "spouses")}
    remaining = [figure for figure in figures if figure.merged_into is None]
    by_surname: dict[str, list[Figure]] = defaultdict(list)
    for figure in remaining:
        for surname in _married_names(figure):
            by_surname[surname].append(figure)
    for figure in remaining:
        owners = [whose.whole for (noun, whose), _ in figure.relations.most_common() if noun in spouses]
        # A lead who was once taken for "her husband" is not thereby somebody's spouse.
        mostly = 2 * sum(figure.nouns[noun] for noun in spouses) >= figure.nouns.total()
        if figure.named or figure.narrator or not owners or not mostly:
            continue
        options = [
            other
            for other in dict.fromkeys(
                [x for surname in _married_names(owners[0]) for x in by_surname[surname]]
                + [whose.whole for noun, whose in owners[0].relations if noun in spouses]
            )
            if other is not figure and genders_differ(other.likely_gender, owners[0].likely_gender)
        ]
        options = [other.whole for other in options if other.whole is not figure and may_be_one(figure, other.whole)]
        if options:
            max(options, key=lambda other: len(other.phrases)).absorb(figure)


def _married_names(figure: Figure) -> list[str]:
    names = (phrase for phrase in figure.phrases if phrase.kind == "name")
    wife = figure.likely_gender == "female"
    return list(dict.fromkeys(x.words[-1] for x in names if not wife or _has_standing(x, "married")))
