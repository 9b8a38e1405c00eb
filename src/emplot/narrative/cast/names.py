"""The forms of names in a book, each taken apart into title, first name and surname."""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from statistics import fmean

from emplot.language import Language
from emplot.language.mention_candidate import MentionCandidate
from emplot.model.story import Gender
from emplot.narrative.mentions import Document

GENDER_THRESHOLD = 2.4  # Log-odds: about four pronouns of one gender and none of the other, or two and a clear probe.

_PRONOUN_REACH = 25  # Tokens after a name in which the next pronoun hints at its gender.
_SHORTEST_STEM = 3


@dataclass(frozen=True, slots=True, eq=False)
class NameForm:
    """One way of writing a name, such as "Mrs. Dashwood".

    Attributes:
        uses: The mentions in this form.
        words: Its words, less titles, particles and initials.
        given: The first name, or "".
        husband: The first name in "Mrs. John Dashwood", or "".
        standings: The kinds of its titles, such as "married" or "rank".
        female_log_odds: That it is a woman's, from the probe and from the pronouns after it.
        neuter: Whether it takes a neuter pronoun, as "Rotkäppchen" does.
    """

    text: str
    uses: tuple[int, ...]
    words: tuple[str, ...]
    given: str
    surname: str
    husband: str
    standings: frozenset[str]
    titles: frozenset[str]
    gender: Gender | None
    female_log_odds: float
    neuter: bool


def name_forms(document: Document) -> dict[str, NameForm]:
    """The forms by their text, most frequent first."""
    uses: dict[str, list[int]] = defaultdict(list)
    for i, phrase in enumerate(document.phrases):
        if phrase.kind == "name":
            uses[phrase.form].append(i)
    as_first_name = Counter[str]()  # How much more often a word opens a longer name than it ends one.
    for own in uses.values():
        if len(words := _core_words(document.phrases[own[0]])) > 1:
            as_first_name[words[0]] += len(own)
            as_first_name[words[-1]] -= len(own)
    ordered = sorted(uses.values(), key=len, reverse=True)
    return {form.text: form for form in (_form(document, own, as_first_name) for own in ordered)}


def genders_differ(one: Gender | None, other: Gender | None) -> bool:
    """Whether both genders are known, and are not the same."""
    return one is not None and other is not None and one != other


def are_familiar(one: str, other: str, language: Language) -> bool:
    """Whether either name may be a pet name for the other."""
    return is_familiar_form(one, other, language) or is_familiar_form(other, one, language)


def familiar_forms(name: str, language: Language) -> list[str]:
    """The listed pet names of a name, and the names that it is a listed pet name of."""
    return [other for row in _nickname_rows(language).get(name, ()) for other in row]


@lru_cache(maxsize=100_000)
def is_familiar_form(short: str, name: str, language: Language) -> bool:
    """Whether `short` may be a pet name for `name`: Lizzy for Elizabeth, Gretchen for Grete, Tonino for Antonino."""
    if any(short in row and name in row for row in _nickname_rows(language).get(short, ())):
        return True
    listed = language.words.given_names
    if short in listed and name in listed and not name.startswith(short):
        return False
    if len(short) > _SHORTEST_STEM + 1 and name.endswith(short.lower()):
        return True
    inflected = [short + ending for ending in language.words.group("function-words", "name-ending")]
    endings = [ending for ending in language.words["diminutives"] if short.endswith(ending)]
    for stem in (short, *(short.removesuffix(ending) for ending in endings)):
        for start in (stem, stem[:-1] if stem[-2:] == stem[-1:] * 2 else stem):
            if len(start) >= _SHORTEST_STEM and name.startswith(start) and name not in inflected:
                return True
    return False


@cache
def _nickname_rows(language: Language) -> dict[str, list[tuple[str, ...]]]:
    rows = defaultdict(list)
    for row in language.words.rows("nicknames"):
        for name in row:
            rows[name].append(row)
    return dict(rows)


def _core_words(phrase: MentionCandidate) -> list[str]:
    """The words of a name, less particles and initials."""
    return [
        word for word in phrase.words if word != word.lower() and len(word.rstrip(".")) > 1 and word[-1] != "."
    ] or [phrase.words[-1]]


def _form(document: Document, uses: Sequence[int], as_first_name: Mapping[str, int]) -> NameForm:
    phrases, listed = [document.phrases[i] for i in uses], document.parse.language.words.given_names
    words = _core_words(name := phrases[0])
    given, surname, husband = words[0], words[-1], ""
    if len(words) == 1:
        fits = given in listed and not genders_differ(listed[given], name.gender) and len(name.words) == 1
        is_given = as_first_name[given] > 0 or (as_first_name[given] == 0 and fits)
        given, surname = (given, "") if is_given else ("", surname)
    standings = frozenset(title.standing for title in name.titles)
    if "married" in standings and listed.get(given) == "male":
        husband, given = given, ""
    female_log_odds, neuter = _gender_evidence(document, uses)
    stated = Counter(phrase.gender for phrase in phrases if phrase.gender)
    gender = stated.most_common(1)[0][0] if stated and stated.total() * 10 >= len(uses) else listed.get(given)
    if gender is None and abs(female_log_odds) >= GENDER_THRESHOLD:
        gender = "female" if female_log_odds > 0 else "male"
    titles = frozenset(title.word for title in name.titles)
    return NameForm(
        name.form,
        tuple(uses),
        tuple(words),
        given,
        surname,
        husband,
        standings,
        titles,
        gender,
        female_log_odds,
        neuter,
    )


def _gender_evidence(document: Document, uses: Sequence[int]) -> tuple[float, bool]:
    """The log-odds that a name is a woman's, and whether it takes a neuter pronoun."""
    phrases, votes = document.phrases, Counter[str]()
    for name, following in ((phrases[i], phrases[i + 1]) for i in uses if i + 1 < len(phrases)):
        if following.kind != "pronoun" or following.person != 3 or following.maybe_plural or following.maybe_empty:
            continue
        if name.role == "subject" and following.spoken == name.spoken:
            own_clause = following.subject is not None and name.first <= following.subject < name.stop
            if own_clause and (following.role == "possessor" or following.reflexive):
                votes[following.agreement] += 2
            elif following.role == "subject" and following.first - name.stop < _PRONOUN_REACH:
                votes[following.agreement] += 1
    by_grammar = any(genders == "mn" for _, genders, _ in document.parse.language.words.pronouns.values())
    neuter = any("n" in phrases[i].agreement for i in uses) or (
        by_grammar and votes["n"] > max(votes["m"] + votes["f"], 1)
    )
    # A name that goes with "es" is a girl's: Rotkäppchen, Aschenputtel.
    female, male = votes["f"] + neuter * (1 + votes["n"]), votes["m"] + votes["mn"] * (not neuter)
    probed = fmean(float(document.probes.female[phrases[i].stop - len(phrases[i].words)]) for i in uses)
    return 1.5 * math.log((female + 1) / (male + 1)) + max(-1.5, min(1.5, probed / 2)), neuter
