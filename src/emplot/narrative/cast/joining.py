"""Joining each unnamed figure to the one whom it turns out to be: "the girl" to Gretel."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from emplot.language.encoder import Vectors, unit
from emplot.narrative.cast.discourse import excludes, scaled
from emplot.narrative.cast.figure import GENERAL, Figure, genders_differ
from emplot.narrative.cast.page import Page
from emplot.narrative.cast.resolution import Judge, Option
from emplot.narrative.cast.ties import TIES, ties_of

# The chance that a join must have, chosen on LitBank's development texts and the labelled stories. "The mother" needs
# more: she is seldom anything else, and as part of her daughter she would spoil a lead.
SURE_ENOUGH, SURE_OF_KIN = 0.45, 0.55

_SURELY_SOMEONE = 0.6  # Where the chance of being no other figure is lower, the question is asked again later.
_MOST_OPTIONS = 6
_LEAD = 30  # Nouns, about the most that a figure has in the stories trained on.
_FEW_MEETINGS, _MEETING_SHARE = 8, 0.04  # Figures who meet more often, and in a greater share of the nouns, are two.
_STORY_COUNT = 10  # Nouns. Beyond, the parser's slips add up, so a tie must be the more frequent to count.
_PASSAGE = 60  # Tokens.
_SORTS = ("anyone", "young", "kin", "role", "beast", "animal")


def join(page: Page, figures: Sequence[Figure], judge: Judge) -> list[Figure]:
    """The figures that remain. The larger ones are judged first, so that the smaller see them whole."""
    strands = _Strands(page, figures)
    waiting = deque(sorted(figures, key=lambda figure: -len(figure.phrases)))
    put_off = set()
    while waiting:
        figure = waiting.popleft()
        if figure.named or figure.narrator or not (others := strands.candidates(figure)):
            continue
        options: list[Option] = [*others, "new"]
        chances = judge(figure, options, strands.of_figure(figure), strands.of_options(figure, others))
        chance, other = max(zip(chances, others, strict=False), key=lambda pair: pair[0])
        if chance >= (SURE_OF_KIN if figure.sorts["kin"] * 2 > figure.sorts.total() else SURE_ENOUGH):
            strands.merge(other, figure)
            figure.join_chance = chance
        elif chances[-1] < _SURELY_SOMEONE and figure not in put_off:
            # It is one of the others, who may yet turn out to be one.
            put_off.add(figure)
            waiting.append(figure)
    return [figure for figure in figures if figure.merged_into is None]


class _Strands:
    """The features of a join. Counts go in as shares or capped, so that a novel looks like the stories trained on."""

    def __init__(self, page: Page, figures: Sequence[Figure]) -> None:
        self._page, self._ties = page, ties_of(page, figures)
        self._claims: dict[Figure, Counter[Figure]] = defaultdict(Counter)
        self._extents = {figure: (figure.phrases[0].first, figure.phrases[-1].first) for figure in figures}
        self._nouns = {figure: [x for x in figure.phrases if x.kind != "pronoun"] for figure in figures}
        self._passages = {figure: {x.first // _PASSAGE for x in figure.phrases} for figure in figures}
        self._senses = {figure: self._sense(figure) for figure in figures}
        for figure in figures:
            for other, chance in figure.hunches.items():
                self._claims[other.whole][figure] += round(100 * chance)

    def merge(self, figure: Figure, other: Figure) -> None:
        figure.absorb(other)
        self._ties[figure].update(self._ties[other])
        self._claims[figure].update(self._claims[other])
        self._nouns[figure] += self._nouns[other]
        self._passages[figure] |= self._passages[other]
        ends = (*self._extents[figure], *self._extents[other])
        self._extents[figure] = min(ends), max(ends)

    def candidates(self, figure: Figure) -> list[Figure]:
        signs = _by_whole(figure.hunches)
        for other, claim in _by_whole(self._claims[figure]).items():
            signs[other] += claim / 100
        for (kind, other), count in self._ties[figure].items():
            signs[other.whole] += count * {"answer": 0.3, "follow": 0.1, "precede": 0.1}.get(kind, 0)
        fitting = (x for x in signs if x is not figure and signs[x] and not _cannot_be(figure, x))
        others = list(fitting) if self._page.is_short else self._safe(figure, fitting)
        return sorted(others, key=lambda other: -signs[other])[:_MOST_OPTIONS]

    def _safe(self, figure: Figure, others: Iterable[Figure]) -> list[Figure]:
        """The ranker has seen only stories. In a novel, a lead who joins "the old man" becomes every old man."""
        meetings, nouns = Counter[Figure](), len(self._nouns[figure])
        for (kind, other), count in self._ties[figure].items():
            meetings[other.whole] += count * (kind in ("meet", "converse"))
        most = max(_FEW_MEETINGS, _MEETING_SHARE * nouns)
        return [other for other in others if meetings[other] <= most and (other.named or nouns <= _LEAD)]

    def of_figure(self, figure: Figure) -> list[float]:
        nouns, first = self._nouns[figure], figure.phrases[0]
        count = len(nouns) or 1
        return [
            _amount(len(nouns)),
            _amount(len(figure.phrases) - len(nouns)),
            not nouns,
            *(figure.sorts[sort] / (figure.sorts.total() or 1) for sort in _SORTS),
            *(first.determiner == determiner for determiner in ("definite", "indefinite", "possessive")),
            sum(phrase.addressed for phrase in nouns) / count,
            sum(phrase.spoken for phrase in figure.phrases) / len(figure.phrases),
            sum(phrase.speaks for phrase in nouns) / count,
            sum(phrase.role == "subject" for phrase in nouns) / count,
            sum(phrase.owner is not None for phrase in nouns) / count,
            bool(first.adjectives),
            figure.beliefs.get(first, {}).get(figure, 0.0),
            scaled(first.first),
            scaled(self._extents[figure][1] - first.first),
        ]

    def of_options(self, figure: Figure, others: Sequence[Figure]) -> Vectors:
        ties: Counter[tuple[str, Figure]] = Counter()
        for (kind, other), count in self._ties[figure].items():
            ties[kind, other.whole] += count
        hunches, claims = _by_whole(figure.hunches), _by_whole(self._claims[figure])
        opening = _by_whole(figure.beliefs.get(figure.phrases[0], {}))
        count = len(self._nouns[figure]) or 1
        scale = max(count / _STORY_COUNT, 1)
        elsewhere = sum(hunches.values()) - hunches[figure]
        rows = [
            [
                0.0,
                1 / (1 + rank),
                hunches[other] / count,
                hunches[other] / (elsewhere + 0.1),
                opening[other],
                math.tanh(claims[other] / 100 / scale),
                *(math.tanh(ties[kind, other] / 2 / scale) for kind in TIES),
                *(min(ties[kind, other] / count, 1.0) for kind in TIES),
                *self._fit(figure, other),
            ]
            for rank, other in enumerate(others)
        ]
        return np.array([*rows, [1.0] + [0.0] * (len(rows[0]) - 1)], np.float32)

    def _fit(self, figure: Figure, other: Figure) -> list[float]:
        (start, end), (other_start, other_end) = self._extents[figure], self._extents[other]
        owners, theirs = ({whose.whole for _, whose in x.relations} for x in (figure, other))
        specific = [x.sorts.total() > sum(x.sorts[sort] for sort in GENERAL) for x in (figure, other)]
        shared = sum(other.nouns[noun] for noun in figure.nouns)
        like = not figure.families.isdisjoint(other.families)
        genders = figure.likely_gender, other.likely_gender
        return [
            other.named,
            other.narrator,
            not other.named and not other.nouns,
            _amount(len(self._nouns[other])),
            _amount(len(other.phrases)),
            math.tanh(math.log(len(other.phrases) / len(figure.phrases)) / 2),
            math.tanh(shared / 2),
            like,
            specific[1],
            all(specific) and not like,
            float(self._senses[figure] @ self._senses[other]),
            math.tanh(figure.age) * math.tanh(other.age),
            genders[0] is not None and genders[0] == genders[1],
            genders_differ(*genders),
            figure.is_animal and other.is_animal,
            figure.is_animal != other.is_animal and bool(other.sorts),
            "n" in figure.agreement and "n" in other.agreement,
            not figure.adjectives.isdisjoint(other.adjectives),
            excludes(sorted(figure.adjectives), other, self._page.parse.language),
            bool(owners & theirs),
            bool(owners and theirs and not owners & theirs),
            other in owners or figure in theirs,
            bool(figure.families) and figure.families == other.families,
            self._alternation(figure, other),
            other_start > start,
            other_start > end,
            other_end < start,
            1 - scaled(max(other_start - end, start - other_end)),
            other_start > start and other.phrases[0].determiner == "indefinite",
        ]

    def _alternation(self, figure: Figure, other: Figure) -> float:
        """The share of the figure's passages in which the other is there too. Of two words for one, few have both."""
        own = self._passages[figure]
        return len(own & self._passages[other]) / (len(own) + 1)

    def _sense(self, figure: Figure) -> Vectors:
        heads = [phrase.head for phrase in self._nouns[figure] if phrase.kind == "description"][:3]
        return unit(self._page.encoding.packed_states[heads].sum(axis=0, dtype=np.float32))


def _cannot_be(figure: Figure, other: Figure) -> bool:
    """Neither across genders, nor "the mother" with someone who is a child nearly throughout."""
    elder = figure.age > 0 and figure.sorts["kin"] * 2 > figure.sorts.total()
    child = -other.age * 2 > sum(phrase.kind != "pronoun" for phrase in other.phrases) if elder else False
    return child or genders_differ(other.gender, figure.gender)


def _by_whole(values: Mapping[Figure, float]) -> defaultdict[Figure, float]:
    summed: defaultdict[Figure, float] = defaultdict(float)
    for figure, value in values.items():
        summed[figure.whole] += value
    return summed


def _amount(count: int) -> float:
    return min(math.log1p(count) / 4, 1.0)
