"""Grouping the forms of names into people, from the fullest form to the barest."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from emplot.language.phrase import LETTERS, Phrase
from emplot.model.story import Gender
from emplot.model.text import Language
from emplot.narrative.cast.figure import Figure, genders_differ
from emplot.narrative.cast.forms import Form, is_familiar_form

# Two names are two people if they share a sentence in this share of the rarer one's mentions. In the training novels
# one person's forms stay below it, and a parent and a child, or two brothers, lie above it.
_APART = 0.1


@dataclass(slots=True, eq=False)
class _Person:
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

    def all(self, part: Callable[[Form], str]) -> set[str]:
        return {part(form) for form in self.forms} - {""}

    def stands_as(self, standing: str) -> bool:
        return any(standing in form.standings for form in self.forms)


def named_figures(forms: Sequence[Form], language: Language) -> dict[Phrase, Figure]:
    """The figure that each name refers to."""
    people: list[_Person] = []
    by_word: dict[str, list[_Person]] = defaultdict(list)

    def place(form: Form, fitting: Iterable[_Person]) -> None:
        options = [person for person in fitting if not genders_differ(person.gender, form.gender)]
        person = max(options, key=lambda person: _nearness(form, person), default=None) or _Person([])
        if not person.forms:
            people.append(person)
        person.forms.append(form)
        for word in (form.given, form.surname):
            if word and person not in by_word[word]:
                by_word[word].append(person)

    for form in sorted(forms, key=_turn):
        namesakes = by_word[form.surname or form.given]
        place(form, (person for person in namesakes if _fits(form, person)))
    for person in sorted(people, key=lambda person: person.count):
        _join_other_name(person, people, language)
    return {phrase: figure for person in people for phrase, figure in _figure(person)}


def _turn(form: Form) -> int:
    if form.surname and (form.given or form.husband):
        return 0
    if not form.surname:
        return 1
    return 2 if "unmarried" in form.standings else 3 if form.standings else 4


def _fits(form: Form, person: _Person) -> bool:
    givens, husbands = person.all(lambda form: form.given), person.all(lambda form: form.husband)
    if form.husband:
        return form.husband in husbands
    if form.given:
        return form.given in givens and not (_turn(form) == 1 and form.standings and _apart([form], person.forms))
    if not form.standings:
        # A surname alone is a man's, unless the text says otherwise.
        return form.gender == "female" or form.lean > 0 or person.gender != "female"
    if form.gender and not person.gender and (person.lean > 0) != (form.gender == "female"):
        return False
    if "married" in form.standings and person.stands_as("unmarried") and not person.stands_as("married"):
        return False
    if "unmarried" in form.standings and husbands:
        return False
    return not _apart([form], person.forms)


def _nearness(form: Form, person: _Person) -> float:
    near = frozenset[int]().union(*(other.stretches for other in person.forms))
    share = len(form.stretches & near) / len(form.stretches)
    same_title = any(form.titles & other.titles for other in person.forms)
    by_custom = not form.standings and not form.given and person.gender != "female"
    return share + 0.3 * same_title + by_custom + 0.1 * min(person.count / len(form.phrases), 2)


def _apart(one: Sequence[Form], other: Sequence[Form]) -> bool:
    meetings = sum(form.met[second] for form in one for second in other)
    rarer = min(sum(len(form.phrases) for form in forms) for forms in (one, other))
    return meetings >= max(2, _APART * rarer)


def _join_other_name(person: _Person, people: Sequence[_Person], language: Language) -> None:
    """Join a pet name to the full name, and a woman's married name to her maiden name."""
    givens, surnames = _first_names(person), person.all(lambda form: form.surname if form.given else "")
    if not givens:
        return
    options = []
    for other in people:
        if other is person or not other.forms or genders_differ(person.gender, other.gender):
            continue
        theirs = _first_names(other)
        if not theirs:
            continue
        their_surnames = other.all(lambda form: form.surname if form.given else "")
        if surnames and their_surnames and not surnames & their_surnames:
            related = bool(givens & theirs) and _marries(person, other)
        else:
            related = any(
                is_familiar_form(one, two, language) or is_familiar_form(two, one, language)
                for one in givens
                for two in theirs
            ) and _shares_scenes(person, other)
        if related and not _apart(person.forms, other.forms):
            options.append(other)
    if options:
        max(options, key=lambda other: other.count).forms += person.forms
        person.forms = []


def _first_names(person: _Person) -> set[str]:
    """A word that only ever stands alone may be a first name that no list has."""
    lone = len(person.forms) == 1 and not person.forms[0].standings
    return person.all(lambda form: form.given or (form.surname if lone else ""))


def _shares_scenes(person: _Person, other: _Person) -> bool:
    own, theirs = (frozenset[int]().union(*(form.stretches for form in x.forms)) for x in (person, other))
    near = sum(bool(theirs & {stretch - 1, stretch, stretch + 1}) for stretch in own)
    return near * 3 >= len(own) or bool(person.all(lambda form: form.surname) & other.all(lambda form: form.surname))


def _marries(person: _Person, other: _Person) -> bool:
    """Whether one of two women of the same first name is a wife who appears only after the other has."""
    if person.gender != "female":
        return False
    maiden, wife = sorted((person, other), key=lambda x: min(form.phrases[0].first for form in x.forms))
    married = [form.phrases[0].first for form in wife.forms if "married" in form.standings]
    return bool(married) and not maiden.stands_as("married") and not wife.stands_as("unmarried")


def _figure(person: _Person) -> Iterable[tuple[Phrase, Figure]]:
    phrases = [phrase for form in person.forms for phrase in form.phrases]
    if not phrases:
        return []
    agreement = LETTERS[person.gender] + "n" * any("n" in phrase.agreement for phrase in phrases)
    figure = Figure(named=True, gender=person.gender, lean=person.lean, agreement=agreement)
    return [(phrase, figure) for phrase in phrases]
