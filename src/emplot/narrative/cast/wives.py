"""A "Mrs. Gray" is the woman whose other names show that she has married a Gray."""

from collections.abc import Sequence

from emplot.language.phrase import given_names
from emplot.model.text import Language
from emplot.narrative.cast.names import Person

_MEETING_SHARE = 0.04  # Of the rarer one's names. A wife and her mother-in-law share clauses or talk more often.


def join_wives(people: Sequence[Person], language: Language) -> list[Person]:
    """The people that remain."""
    wives = [(person, surnames) for person in people if (surnames := _married_names(person, language))]
    for person in people:
        if not person.forms or any(form.given for form in person.forms):
            continue
        own = {form.surname for form in person.forms if "married" in form.standings}
        fitting = [wife for wife, surnames in wives if not own.isdisjoint(surnames)]
        if len(fitting) == 1 and not _meet(person, fitting[0]):
            fitting[0].forms += person.forms
            person.forms = []
    return [person for person in people if person.forms]


def _married_names(person: Person, language: Language) -> set[str]:
    """That of "Mrs. Ann Gray", and that of an "Ann Gray" who has been Miss Lee and never Miss Gray."""
    full = [form for form in person.forms if form.given and form.surname]
    maiden = {form.surname for form in person.forms if "unmarried" in form.standings} - {""}
    # An unknown first name after "Mrs." may be the husband's, and "Mrs. Gray" his mother.
    titled = {x.surname for x in full if "married" in x.standings and given_names(language).get(x.given) == "female"}
    return titled | {form.surname for form in full if maiden and form.surname not in maiden}


def _meet(one: Person, other: Person) -> bool:
    meetings = sum(x.ties[kind, y] for x in one.forms for y in other.forms for kind in ("clash", "converse"))
    return meetings > _MEETING_SHARE * min(one.count, other.count)
