"""Which names are one person's: Lizzy and Elizabeth, Mr. Vyse and Cecil, a wife and the girl she was.

A shared surname proves little, since "Mr. Emerson" may be George or his father. So a ranker weighs the words of two
names together with their use: who answers to which, whether they ever meet, and which of them the narrator uses.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from emplot.model.text import Language
from emplot.narrative.cast.figure import genders_differ
from emplot.narrative.cast.forms import NAME_TIES, Form, is_familiar_form
from emplot.narrative.cast.names import Person
from emplot.narrative.cast.resolution import Judge

_SURE_ENOUGH = 0.4
_MOST_NAMESAKES, _MOST_STRANGERS = 6, 3  # Options that share a word of the name, and that share none.
_FEWEST_MENTIONS = 3  # Before a name is compared with those that share no word with it.
_APART = 3  # Two names that share a clause or take turns once in so many uses are two people's, whatever their words.
_PAINS = 10  # Uses of a title with both names, more than a narrator makes of them for variety.
_LIKELY_A_WOMAN = 0.65  # More than the sound of a name alone can give.
_STANDINGS = ("mister", "married", "unmarried", "familiar", "rank")


def join_namesakes(people: Sequence[Person], language: Language, judge: Judge) -> list[Person]:
    """The people that remain. Each, from the rarest up, may join one who is mentioned more."""
    waiting = sorted(people, key=lambda person: person.count)
    profiles = {person: _Profile(person) for person in waiting}
    owners = {form: person for person in waiting for form in person.forms}
    by_word: dict[str, list[Form]] = defaultdict(list)
    for form in owners:
        for word in {form.surname, _stem(form.given), _stem(form.surname)} - {""}:
            by_word[word].append(form)
    firsts = [form for form in owners if form.given and len(form.phrases) >= _FEWEST_MENTIONS]
    judged: set[Person] = set()
    for person in waiting:
        judged.add(person)
        own = profiles[person]
        near = [form for word in (*own.surnames, *map(_stem, own.firsts)) for form in by_word[word]]
        near += [form for form in firsts if any(_are_familiar(form.given, x, language) for x in own.givens)]
        namesakes = [profiles[x] for x in dict.fromkeys(owners[form] for form in near) if x not in judged]
        namesakes = [x for x in namesakes if own.may_match(x) and own.shares_word(x, language)]
        others = sorted(namesakes, key=lambda other: -other.count)[:_MOST_NAMESAKES]
        ties = Counter[tuple[str, Person]]()
        for form in person.forms:
            for (kind, other_form), count in form.ties.items():
                ties[kind, owners[other_form]] += count
        if own.count >= _FEWEST_MENTIONS:
            close = (
                profiles[x] for (kind, x), _ in ties.most_common() if kind in ("answer", "near") and x not in judged
            )
            others += [x for x in dict.fromkeys(close) if x not in others and own.may_complete(x)][:_MOST_STRANGERS]
        others = [x for x in others if (ties["clash", x.person] + ties["converse", x.person]) * _APART < own.count]
        others = [x for x in others if not (own.is_junior_of(x, by_word) or x.is_junior_of(own, by_word))]
        if not others:
            continue
        rows = [[0.0, *own.beside(other, ties, language, len(namesakes), by_word)] for other in others]
        table = np.array([*rows, [1.0] + [0.0] * (len(rows[0]) - 1)], np.float32)
        chances = judge(person, [*(other.person for other in others), "new"], own.features(), table)
        chance, other = max(zip(chances, others, strict=False), key=lambda pair: pair[0])
        if chance >= max(_SURE_ENOUGH, chances[-1]):
            owners |= dict.fromkeys(person.forms, other.person)
            other.person.forms += person.forms
            person.forms = []
            profiles[other.person] = _Profile(other.person)
    return [person for person in people if person.forms]


class _Profile:
    """A person's names and their use, summed once."""

    def __init__(self, person: Person) -> None:
        forms = person.forms
        self.person, self.count, self.gender, self.stretches = person, person.count, person.gender, person.stretches
        self.femaleness = {"female": 1.0, "male": -1.0}.get(person.gender or "", math.tanh(person.lean / 2))
        self.givens, self.surnames, self.husbands = (
            sorted({getattr(form, part) for form in forms} - {""}) for part in ("given", "surname", "husband")
        )
        # A word that only ever stands alone may be a first name that no list has.
        self.lone = all(not form.standings and not (form.given and form.surname) for form in forms)
        self.firsts = self.givens or self.surnames * all(form.standings <= {"familiar"} for form in forms)
        self.standings = frozenset[str]().union(*(form.standings for form in forms))
        self.titles = frozenset[str]().union(*(form.titles for form in forms))
        self.told = sum(form.told for form in forms)
        self.told_by_first = sum(form.told for form in forms if not form.surname or self.lone)
        self.told_by_title = sum(form.told for form in forms if form.standings and not form.given)
        self.told_in_full = sum(form.told for form in forms if form.standings and form.given and form.surname)
        self.addressed = sum(phrase.addressed for form in forms for phrase in form.phrases)
        self.start = min(self.stretches)

    def may_match(self, other: "_Profile") -> bool:
        """Whether gender allows it. Beside a Mrs. Gray, an "Ashby Gray" of whom little is known is her husband."""
        husband = any(
            "married" in x.standings and y.givens and y.femaleness < _LIKELY_A_WOMAN for x, y in self._both(other)
        )
        return not (husband or genders_differ(self.gender, other.gender))

    def shares_word(self, other: "_Profile", language: Language) -> bool:
        """Two first names that are not forms of each other are two people's, whatever the surname."""
        kin = bool(set(self.surnames) & set(other.surnames)) and not (self.givens and other.givens)
        return kin or self._is_familiar(other, language)

    def is_junior_of(self, other: "_Profile", by_word: dict[str, list[Form]]) -> bool:
        """Whether the narrator takes pains to tell Mr. and Mrs. John Gray from the Mr. Gray."""
        wives = (form for surname in self.surnames for form in by_word[surname] if form.husband in self.givens)
        return _PAINS <= self.told_in_full <= other.told_by_title / 2 and any(x.told * 2 >= _PAINS for x in wives)

    def may_complete(self, other: "_Profile") -> bool:
        """Whether two names without a word in common could be one person's."""
        if not self.may_match(other):
            return False
        halves = any(
            one.firsts and not (one.givens and one.surnames) and not two.givens for one, two in self._both(other)
        )
        return bool(halves) or any("married" in x.standings and y.femaleness > 0 for x, y in self._both(other))

    def features(self) -> list[float]:
        return [
            min(math.log(self.count) / 5, 1.0),
            self.told / self.count,
            self.addressed / self.count,
            bool(self.givens),
            bool(self.surnames),
            bool(self.husbands),
            self.lone,
            self.femaleness,
            *(standing in self.standings for standing in _STANDINGS),
        ]

    def beside(
        self,
        other: "_Profile",
        ties: Counter[tuple[str, Person]],
        language: Language,
        namesakes: int,
        by_word: dict[str, list[Form]],
    ) -> list[float]:
        shared = set(self.surnames) & set(other.surnames)
        familiar, same_given = self._is_familiar(other, language), bool(set(self.givens) & set(other.givens))
        together = len(self.stretches & other.stretches)
        # "Mrs. John Knightley" shows that her husband is not the Mr. Knightley.
        wives = {form.husband for surname in shared for form in by_word[surname]}
        counts = [ties[kind, other.person] for kind in NAME_TIES]
        wife, maiden = (self, other) if "married" in self.standings else (other, self)
        marries = "married" in wife.standings and "married" not in maiden.standings
        return [
            bool(shared),
            same_given,
            familiar and not same_given,
            bool(self.givens and other.givens) and not familiar,
            bool(self.surnames and other.surnames) and not shared and not (self.lone or other.lone),
            bool(shared) and namesakes == 1,
            bool(self.titles & other.titles),
            bool(self.titles and other.titles) and not self.titles & other.titles,
            any(not wives.isdisjoint(x.givens) for x in (self, other)),
            bool(self.husbands or other.husbands),
            bool(self.husbands and other.husbands),
            bool(other.givens),
            other.lone,
            *(standing in other.standings for standing in _STANDINGS),
            marries and "unmarried" in maiden.standings,
            marries and math.tanh((wife.start - maiden.start) / 20),
            marries and sum(x < wife.start for x in maiden.stretches) / len(maiden.stretches),
            self.femaleness * other.femaleness,
            min(math.log(other.count) / 6, 1.0),
            math.tanh(math.log(other.count / self.count) / 3),
            other.told / other.count,
            # A narrator keeps to one name for each.
            _many(min(self.told, other.told)),
            _many(max(min(one.told_by_first, two.told_by_title) for one, two in self._both(other))),
            _many(max(min(one.told_in_full, two.told_by_title) for one, two in self._both(other))),
            together / len(self.stretches),
            together / len(other.stretches),
            _many(together),
            *(math.tanh(count / 3) for count in counts),
            *(min(2 * count / (self.count + 2), 1.0) for count in counts),
            min(ties["answer", other.person] / (self.addressed + other.addressed / 20 + 1), 1.0),
        ]

    def _is_familiar(self, other: "_Profile", language: Language) -> bool:
        return any(one == two or _are_familiar(one, two, language) for one in self.firsts for two in other.firsts)

    def _both(self, other: "_Profile") -> tuple[tuple["_Profile", "_Profile"], ...]:
        return (self, other), (other, self)


def _are_familiar(one: str, other: str, language: Language) -> bool:
    return is_familiar_form(one, other, language) or is_familiar_form(other, one, language)


def _stem(name: str) -> str:
    return name[:2].lower()


def _many(count: int) -> float:
    return min(math.log1p(count) / 4, 1.0)
