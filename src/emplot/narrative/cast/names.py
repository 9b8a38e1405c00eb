"""Grouping the forms of names that surely belong together. The doubtful joins are left to `namesakes`."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from emplot.language.phrase import LETTERS, Phrase
from emplot.model.story import Gender
from emplot.narrative.cast.figure import Figure, genders_differ
from emplot.narrative.cast.forms import Form

_APART = 0.1  # Two names that share a sentence in this share of the rarer one's mentions are two people.


@dataclass(slots=True, eq=False)
class Person:
    """Forms that are one person's."""

    forms: list[Form]

    @property
    def count(self) -> int:
        return sum(len(form.phrases) for form in self.forms)

    @property
    def gender(self) -> Gender | None:
        return next((form.gender for form in self.forms if form.gender), None)

    @property
    def lean(self) -> float:
        return sum(form.lean * len(form.phrases) for form in self.forms) / self.count

    @property
    def stretches(self) -> frozenset[int]:
        return frozenset[int]().union(*(form.stretches for form in self.forms))


def persons_of(forms: Sequence[Form]) -> list[Person]:
    """A first name joins its full name, and a surname the same surname under a like title."""
    people: list[Person] = []
    by_word: dict[str, list[Person]] = defaultdict(list)
    for form in sorted(forms, key=_turn):
        namesakes = [x for x in by_word[form.surname or form.given] if not genders_differ(x.gender, form.gender)]
        fitting = [person for person in namesakes if _fits(form, person)]
        person = max(fitting, key=lambda person: _nearness(form, person), default=None) or Person([])
        if not person.forms:
            people.append(person)
        person.forms.append(form)
        for word in (form.given, form.surname):
            if word and person not in by_word[word]:
                by_word[word].append(person)
    return people


def figures_by_name(people: Sequence[Person]) -> dict[Phrase, Figure]:
    """The figure that each name refers to."""
    found: dict[Phrase, Figure] = {}
    for person in people:
        phrases = [phrase for form in person.forms for phrase in form.phrases]
        agreement = LETTERS[person.gender] + "n" * any("n" in phrase.agreement for phrase in phrases)
        found |= dict.fromkeys(phrases, Figure(named=True, gender=person.gender, lean=person.lean, agreement=agreement))
    return found


def _turn(form: Form) -> int:
    if form.surname and (form.given or form.husband):
        return 0
    return 1 if not form.surname else 2 if form.standings else 3


def _fits(form: Form, person: Person) -> bool:
    if form.husband:
        return any(form.husband == other.husband for other in person.forms)
    if form.given:
        shared = any(form.given == other.given for other in person.forms)
        new_title = form.standings and not any(form.titles & other.titles for other in person.forms)
        return shared and not (not form.surname and new_title and _apart(form, person))
    titled = [other for other in person.forms if _turn(other) == 2]
    if form.standings:
        return any(other.titles == form.titles or other.standings == form.standings != {"rank"} for other in titled)
    # A surname alone is a man's, unless the text says otherwise.
    return bool(titled) and (form.gender == "female" or form.lean > 0 or person.gender != "female")


def _nearness(form: Form, person: Person) -> float:
    share = len(form.stretches & person.stretches) / len(form.stretches)
    same_title = any(form.titles & other.titles for other in person.forms)
    by_custom = not form.standings and not form.given and person.gender != "female"
    formal = any(other.standings for other in person.forms)
    return share + 0.3 * same_title + by_custom + 0.05 * formal + 0.2 * min(person.count / len(form.phrases), 1)


def _apart(form: Form, person: Person) -> bool:
    meetings = sum(form.ties["meet", other] for other in person.forms)
    return meetings >= max(2, _APART * min(len(form.phrases), person.count))
