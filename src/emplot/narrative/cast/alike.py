"""Unnamed figures whose nouns show them to be one: "das Männlein" and "das Männchen", "the cop" and "the policeman"."""

from collections import defaultdict
from collections.abc import Sequence

from emplot.language.parse import Parse
from emplot.language.people import is_one_more
from emplot.language.phrase import Phrase
from emplot.language.words import word_list
from emplot.narrative.cast.discourse import excludes
from emplot.narrative.cast.figure import GENERAL, Figure, leading_description, may_be_one
from emplot.narrative.cast.page import Page
from emplot.narrative.cast.ties import ties_of

_FAMILIAR = 8  # Definite uses. Who is "the ghost" so often is no newcomer, though once "a ghost".


def join_alike(page: Page, figures: Sequence[Figure]) -> None:
    """Figures that go by the same noun are one, unless something tells them apart."""
    parse = page.parse
    alike: dict[str, list[Figure]] = defaultdict(list)
    for figure, phrase in _unnamed(figures):
        if phrase.sort in (*GENERAL, "kin") and not page.is_short and not figure.relations:
            continue
        same = alike[_stem(phrase.noun, parse)]
        new = _is_newcomer(page, figure, phrase)
        fitting = (x for x in same if not (new and _start(x) < _start(figure)) and _fit(parse, figure, x))
        if other := next(fitting, None):
            other.absorb(figure)
        else:
            same.append(figure)


def join_kindred(page: Page, figures: Sequence[Figure]) -> None:
    """In a short story, a figure joins the only other whose noun is like its own, if the two never share a scene."""
    remaining = [figure for figure in figures if figure.merged_into is None]
    unnamed, ties = _unnamed(remaining), ties_of(page, remaining)
    named = [(x, phrase) for x in remaining if x.named and not x.narrator and (phrase := leading_description(x))]
    for figure, phrase in reversed(unnamed):
        like = [
            other
            for other, theirs in named + unnamed
            if other is not figure and other.merged_into is None and _are_kindred(phrase, theirs)
            if _fit(page.parse, figure, other)
        ]
        like = [other for other in like if other.gender == figure.gender] or like
        if len(like) != 1:
            continue
        later = max(figure, like[0], key=_start)
        apart = any(kind in ("meet", "converse") and other.whole is like[0] for kind, other in ties[figure])
        if not apart and not _is_newcomer(page, later, phrase):
            like[0].absorb(figure)
            ties[like[0]].update(ties[figure])


def join_epithets(figures: Sequence[Figure]) -> None:
    """A name of several words is the same one's with an article: "Black Scout" and "the Black Scout"."""
    names = {x.form.lower(): figure for figure in figures for x in figure.phrases if x.kind == "name"}
    for figure, _ in _unnamed(figures):
        forms = (x.words[0].lower() for x in figure.phrases if x.epithet)
        named = next((names[form].whole for form in forms if form in names), None)
        if named and may_be_one(figure, named):
            named.absorb(figure)


def _unnamed(figures: Sequence[Figure]) -> list[tuple[Figure, Phrase]]:
    """Each with its leading description, the most mentioned first."""
    unnamed = (x for x in figures if not (x.named or x.narrator or x.merged_into))
    return [(x, phrase) for x in sorted(unnamed, key=lambda x: -len(x.phrases)) if (phrase := leading_description(x))]


def _start(figure: Figure) -> int:
    return min(phrase.first for phrase in figure.phrases)


def _stem(noun: str, parse: Parse) -> str:
    """The same for two diminutives of one noun."""
    endings = (ending for ending in word_list(parse.language, "diminutives") if noun.endswith(ending))
    ending = max(endings, key=len, default="")
    return noun.removesuffix(ending) + "-" * bool(ending)


def _is_newcomer(page: Page, figure: Figure, leading: Phrase) -> bool:
    """Who comes in as "a man" is not the man before. But a fable has one wolf, until it says "another"."""
    first = min(figure.phrases, key=lambda phrase: phrase.first)
    if first.determiner != "indefinite" or sum(x.determiner == "definite" for x in figure.phrases) >= _FAMILIAR:
        return False
    return not (page.is_short and leading.sort in ("animal", "thing")) or is_one_more(page.parse, first)


def _are_kindred(one: Phrase, other: Phrase) -> bool:
    return "anyone" not in (one.sort, other.sort) and not set(one.families).isdisjoint(other.families)


def _fit(parse: Parse, figure: Figure, other: Figure) -> bool:
    owners, theirs = _owners(figure), _owners(other)
    if (owners and theirs and not owners & theirs) or excludes(sorted(figure.adjectives), other, parse.language):
        return False
    if figure.epithets and other.epithets and figure.epithets.isdisjoint(other.epithets):
        return False
    return may_be_one(figure, other)


def _owners(figure: Figure) -> set[Figure]:
    """Whose it is by its leading noun. A stray "her child" among its phrases says nothing of "the girl"."""
    leading = leading_description(figure)
    return {whose.whole for noun, whose in figure.relations if leading and noun == leading.noun}
