"""The automatic reading of a book's people, from phrases to figures."""

from bisect import bisect_left
from collections.abc import Sequence

from emplot.language.encoder import Encoding, Vectors
from emplot.language.parse import Parse
from emplot.language.people import phrases_of, rivals_of
from emplot.language.phrase import Phrase, given_names
from emplot.narrative.cast.figure import Figure
from emplot.narrative.cast.forms import forms_of
from emplot.narrative.cast.identity import unite
from emplot.narrative.cast.meaning import figure_nouns, meaning_of
from emplot.narrative.cast.names import named_figures
from emplot.narrative.cast.narrator import inset_pronouns, narrating_pronouns
from emplot.narrative.cast.personhood import gender_leans, without_non_persons
from emplot.narrative.cast.ranker import Ranker
from emplot.narrative.cast.resolution import Chooser, Option, Page, resolve

_INTRODUCTION = 150  # Tokens before an inset tale in which its teller is looked for.


def page_of(parse: Parse, encoding: Encoding, quotes: Sequence[range], probes: Vectors) -> Page:
    spoken = [False] * len(parse.tokens)
    for quote in quotes:
        spoken[quote.start : quote.stop] = [True] * len(quote)
    meaning = meaning_of(encoding, probes)
    phrases = without_non_persons(parse, phrases_of(parse, spoken, figure_nouns(parse, meaning)), meaning)
    return Page(parse, encoding, meaning, phrases, rivals_of(parse, phrases))


def settled(page: Page, *, narrator_given: bool) -> dict[Phrase, Figure]:
    """The figures of the names, and of the narrator's "I"."""
    forms = forms_of(page.parse, page.phrases, gender_leans(page.phrases, page.meaning))
    own = narrating_pronouns(page.parse, page.phrases, given=narrator_given)
    return named_figures(forms, page.parse.language) | dict.fromkeys(own, Figure(narrator=True))


def best_by(ranker: Ranker) -> Chooser:
    def choose(phrase: Phrase, options: Sequence[Option], features: Sequence[float], rows: Vectors) -> int:
        return int(ranker.scores(features, rows).argmax())

    return choose


def figures_of(page: Page, quotes: Sequence[range], ranker: Ranker, narrator: str | None) -> list[Figure]:
    figures = resolve(page, settled(page, narrator_given=narrator is not None), best_by(ranker))
    teller = next((figure for figure in figures if figure.narrator), None)
    if teller is None:
        _give_insets(page, figures)
    elif narrator:
        _name_narrator(page.parse, teller, figures, narrator)
    return unite(page.parse, [figure for figure in figures if figure.merged_into is None], quotes)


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
    """The "I" of a tale within the tale is whoever last spoke or acted before it."""
    subjects = sorted(
        ((x, figure) for figure in figures for x in figure.phrases if x.role == "subject" and not x.spoken),
        key=lambda pair: pair[0].first,
    )
    firsts = [phrase.first for phrase, _ in subjects]
    for inset in inset_pronouns(page.parse, page.phrases):
        start = inset[0].first
        before = subjects[bisect_left(firsts, start - _INTRODUCTION) : bisect_left(firsts, start)]
        if before:
            teller = max(before, key=lambda pair: (pair[0].speaks, pair[0].first))[1]
            teller.phrases = sorted(teller.phrases + inset, key=lambda phrase: phrase.first)
