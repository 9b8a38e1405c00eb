"""In a short story, a short name stands for the one longer name that it fits.

The ranker in `namesakes` waits for signs that two names are one person's, since a novel is full of relatives. A story
has too few pages to give such signs, and its author takes care that no two people have like names.
"""

from collections.abc import Sequence

from emplot.model.text import Language
from emplot.narrative.cast.figure import genders_differ
from emplot.narrative.cast.forms import Form, is_familiar_form
from emplot.narrative.cast.names import Person

_SETTLED = 3  # Uses in the narration. A narrator who says both "Tom" and "Mr. Gray" so often means two people.
_MANLY = -1.0  # Log-odds that a name is a woman's: a pronoun for a man, or a very clear sound.


def join_short_names(people: Sequence[Person], language: Language) -> list[Person]:
    """The people that remain."""
    for person in sorted(people, key=lambda person: person.count):
        fitting = [x for x in people if x is not person and x.forms and _may_stand_for(person, x, language)]
        if len(fitting) == 1 and not _are_two(person, fitting[0]):
            fitting[0].forms += person.forms
            person.forms = []
    return [person for person in people if person.forms]


def _may_stand_for(person: Person, other: Person, language: Language) -> bool:
    if not person.forms or genders_differ(person.gender, other.gender):
        return False
    fullest = max(person.forms, key=lambda form: (len(form.words), len(form.titles)))
    return any(_shortens(fullest, form, other, language) for form in other.forms)


def _shortens(short: Form, long: Form, bearer: Person, language: Language) -> bool:
    if "married" in short.standings and "married" not in long.standings:
        return False
    if short.titles and long.titles and short.standings != long.standings:
        return False
    size = len(short.words)
    starts = [at for at in range(len(long.words)) if long.words[at : at + size] == short.words]
    if starts and (size < len(long.words) or not short.titles):
        # A surname alone is a man's, unless it sounds or is used otherwise.
        hers = not long.husband and short.lean > (_MANLY if len(short.phrases) < _SETTLED else 0)
        return short.words[0] == long.given or bool(short.titles) or bearer.gender != "female" or hers
    first = long.given or long.words[0] * (not long.titles)
    pair = (short.words[0], first)
    familiar = is_familiar_form(*pair, language) or is_familiar_form(*pair[::-1], language)
    return size == 1 and bool(first) and not short.standings - {"familiar", "unmarried"} and familiar


def _are_two(one: Person, other: Person) -> bool:
    def ties(*kinds: str) -> int:
        return max(form.ties[kind, theirs] for form in one.forms for theirs in other.forms for kind in kinds)

    both_told = all(sum(form.told for form in person.forms) >= _SETTLED for person in (one, other))
    titled = any(form.titles and not form.given for form in one.forms)
    return ties("clash", "converse", "discuss") > 0 or ties("meet") > 1 or (both_told and titled)
