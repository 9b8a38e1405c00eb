"""The automatic reading of a book's people, from phrases to figures."""

from bisect import bisect_left
from collections.abc import Sequence

from emplot.language.parse import Parse
from emplot.language.phrase import Phrase, given_names
from emplot.narrative.cast.certainty import is_likely, weigh
from emplot.narrative.cast.figure import Figure
from emplot.narrative.cast.forms import forms_of
from emplot.narrative.cast.identity import unite
from emplot.narrative.cast.joining import join
from emplot.narrative.cast.names import figures_by_name, persons_of
from emplot.narrative.cast.namesakes import join_namesakes
from emplot.narrative.cast.narrator import inset_pronouns, narrating_pronouns
from emplot.narrative.cast.page import Page
from emplot.narrative.cast.personhood import gender_leans
from emplot.narrative.cast.ranker import Models
from emplot.narrative.cast.resolution import Judge, resolve
from emplot.narrative.cast.short_names import join_short_names
from emplot.narrative.cast.wives import join_wives

_INTRODUCTION = 150  # Tokens before an inset tale in which its teller is looked for.


def settled(page: Page, naming: Judge, *, narrator_given: bool) -> dict[Phrase, Figure]:
    """The figures of the names, and of the narrator's "I"."""
    forms = forms_of(page.parse, page.phrases, page.turns, gender_leans(page.phrases, page.meaning))
    people = join_wives(join_namesakes(persons_of(forms), page.parse.language, naming), page.parse.language)
    if page.is_short:
        people = join_short_names(people, page.parse.language)
    own = narrating_pronouns(page.parse, page.phrases, given=narrator_given)
    return figures_by_name(people) | dict.fromkeys(own, Figure(narrator=True))


def figures_of(page: Page, models: Models, narrator: str | None, answers: list[float] | None = None) -> list[Figure]:
    """Everyone in the book, with the phrases that refer to them.

    `narrator` is the name of the one who says "I", and `answers` is as for `resolve`.
    """
    known = settled(page, models.naming, narrator_given=narrator is not None)
    strands = resolve(page, known, models.referring, answers)
    lines = [(strand, list(strand.phrases)) for strand in strands]
    figures = join(page, strands, models.joining)
    teller = next((figure for figure in figures if figure.narrator), None)
    if teller is None:
        _give_insets(page, figures)
    elif narrator:
        _name_narrator(page.parse, teller, figures, narrator)
    figures = unite(page, [figure for figure in figures if figure.merged_into is None])
    for strand, phrases in lines:
        weigh(strand, phrases)
    for figure in figures:
        fitting = (phrase for phrase in figure.phrases if is_likely(phrase) and not _belies(phrase, figure))
        figure.phrases = sorted(fitting, key=lambda phrase: phrase.first)
    return [figure for figure in figures if figure.phrases]


def _belies(phrase: Phrase, figure: Figure) -> bool:
    """A "he" that went to "the child" is not hers once the child turns out to be a woman."""
    other = {"male": "f", "female": "m"}.get(figure.likely_gender or "")
    return phrase.kind == "pronoun" and figure.named and phrase.agreement == other


def _name_narrator(parse: Parse, teller: Figure, figures: Sequence[Figure], name: str) -> None:
    """The narrator is the figure who bears the name, or else the one who bears most of its words."""
    words = name.casefold().split()

    def likeness(figure: Figure) -> tuple[bool, int, int]:
        forms = {phrase.form.casefold() for phrase in figure.phrases if phrase.kind != "pronoun"}
        own = {word.casefold() for phrase in figure.phrases if phrase.kind == "name" for word in phrase.words}
        other_gender = gender is not None and figure.gender not in (None, gender)
        return " ".join(words) in forms, 0 if other_gender else len(own.intersection(words)), len(figure.phrases)

    gender = given_names(parse.language).get(name.split()[0])
    namesake = max(figures, key=likeness)
    if any(likeness(namesake)[:2]) and namesake is not teller:
        teller.gender = namesake.gender
        teller.absorb(namesake)
    teller.gender = teller.gender or gender


def _give_insets(page: Page, figures: Sequence[Figure]) -> None:
    """The "I" of a tale within the tale is whoever last spoke or acted before it, and is not named in it."""
    subjects = sorted(
        ((x, figure) for figure in figures for x in figure.phrases if x.role == "subject" and not x.spoken),
        key=lambda pair: pair[0].first,
    )
    firsts = [phrase.first for phrase, _ in subjects]
    for inset in inset_pronouns(page.parse, page.phrases):
        start = inset[0].first
        before = subjects[bisect_left(firsts, start - _INTRODUCTION) : bisect_left(firsts, start)]
        inside = range(start, inset[-1].first)
        before = [(x, who) for x, who in before if not any(y.kind == "name" and y.first in inside for y in who.phrases)]
        if before:
            teller = max(before, key=lambda pair: (pair[0].speaks, pair[0].first))[1]
            teller.phrases = sorted(teller.phrases + inset, key=lambda phrase: phrase.first)
