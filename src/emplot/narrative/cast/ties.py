"""What the whole book shows of two figures: signs that they are two people, and signs that they are one."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, groupby, pairwise

from emplot.language.people import are_joined
from emplot.language.phrase import Phrase
from emplot.narrative.cast.figure import Figure, genders_differ
from emplot.narrative.cast.page import Page

# meet: nouns or names in one clause; touch: the same with a pronoun; share: nouns or names in one sentence;
# converse: take turns in talk; discuss: one talks of or to the other; resume: has the next turn but one;
# answer: replies when the other is called; follow, precede: is the nearest earlier or later figure that could be it.
TIES = ("meet", "touch", "share", "converse", "discuss", "resume", "answer", "follow", "precede")

Ties = dict[Figure, Counter[tuple[str, Figure]]]
_Tie = tuple[str, Phrase, Phrase]

_MOST_IN_SENTENCE = 8
_NEIGHBOURS = 12  # Phrases that are looked through for the nearest figure.


def ties_of(page: Page, figures: Sequence[Figure]) -> Ties:
    """For each figure, how often it has each kind of tie with each other."""
    owner = {phrase: figure for figure in figures for phrase in figure.phrases}
    phrases = [phrase for phrase in page.phrases if phrase in owner]
    ties: Ties = defaultdict(Counter)
    for kind, one, other in (*_in_sentences(page, phrases), *_in_talk(page)):
        if one in owner and other in owner and owner[one] is not owner[other]:
            ties[owner[one]][kind, owner[other]] += 1
            ties[owner[other]][kind, owner[one]] += 1
    for kind, one, other in _neighbours(phrases, owner):
        ties[owner[one]][kind, owner[other]] += 1
    return ties


def _in_sentences(page: Page, phrases: Sequence[Phrase]) -> Iterator[_Tie]:
    at = {i: phrase for phrase in phrases for i in range(phrase.first, phrase.stop)}
    for phrase in phrases:
        acted_on = phrase.role in ("object", "other") and not (phrase.reflexive or phrase.addressed)
        for token in (phrase.subject if acted_on and phrase.same_as is None else None, phrase.owner):
            if (other := at.get(-1 if token is None else token)) and other.spoken == phrase.spoken:
                guessed = any(x.kind == "pronoun" and x.person == 3 for x in (phrase, other))
                yield "touch" if guessed else "meet", phrase, other
    yield from (("meet", one, other) for one, other in pairwise(phrases) if are_joined(page.parse, one, other))
    nouns = (phrase for phrase in phrases if phrase.kind != "pronoun")
    for _, sentence in groupby(nouns, lambda phrase: page.parse.tokens[phrase.head].sentence):
        for one, other in combinations(list(sentence)[:_MOST_IN_SENTENCE], 2):
            if one.spoken == other.spoken:
                yield "share", one, other


def _in_talk(page: Page) -> Iterator[_Tie]:
    for turn in page.turns:
        if turn.tag and turn.after:
            if turn.after.tag:
                yield "converse", turn.tag, turn.after.tag
            if turn.after.after and turn.after.after.tag:
                yield "resume", turn.tag, turn.after.after.tag
        for phrase in turn.phrases:
            if phrase.kind != "pronoun" and turn.tag:
                yield "discuss", turn.tag, phrase
            if phrase.addressed:
                yield from (("answer", phrase, voice) for voice in turn.partners)


def _neighbours(phrases: Sequence[Phrase], owner: Mapping[Phrase, Figure]) -> Iterator[_Tie]:
    genders = {figure: figure.likely_gender for figure in owner.values()}
    for place, phrase in enumerate(phrases):
        figure = owner[phrase]
        if figure.named or figure.narrator or (phrase.kind == "pronoun" and figure.nouns):
            continue
        earlier, later = phrases[max(place - _NEIGHBOURS, 0) : place], phrases[place + 1 : place + 1 + _NEIGHBOURS]
        for kind, near in (("follow", reversed(earlier)), ("precede", iter(later))):
            fitting = (
                x for x in near if owner[x] is not figure and not genders_differ(genders[owner[x]], genders[figure])
            )
            if other := next((x for x in fitting if not owner[x].narrator), None):
                yield kind, phrase, other
