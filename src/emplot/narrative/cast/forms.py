"""The forms of names in a book, each taken apart into title, first name and surname."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import combinations, groupby, pairwise

from emplot.language.parse import Parse
from emplot.language.people import are_joined
from emplot.language.phrase import Phrase, given_names
from emplot.language.words import word_list, word_rows
from emplot.model.story import Gender
from emplot.model.text import Language
from emplot.narrative.cast.figure import genders_differ
from emplot.narrative.cast.talk import Turn

# meet: in one sentence; clash: in one clause; equal: in apposition; follow: one after the other in the narration;
# near: the same where one is spoken; converse: take turns in talk; discuss: one says the other; answer: replies to it.
NAME_TIES = ("meet", "clash", "equal", "follow", "near", "converse", "discuss", "answer")
SURE_LEAN = 2.4  # Log-odds: about four pronouns of one gender and none of the other, or two and a telling sound.

_STRETCH = 400  # Tokens. Two forms in one stretch count as near each other.
_NEAR = 100  # Tokens.
_MOST_NAMES = 12  # In a sentence with more, such as a list of guests, the rest are not compared.
_SHORTEST_STEM = 3


@dataclass(slots=True, eq=False)
class Form:
    """One way of writing a name. `husband` is the first name in "Mrs. John Dashwood".

    `told` counts its uses in the narration, and `ties` each of the `NAME_TIES` with each other form.
    """

    text: str
    phrases: list[Phrase]
    lean: float
    gender: Gender | None = None
    words: tuple[str, ...] = ()
    given: str = ""
    surname: str = ""
    husband: str = ""
    standings: frozenset[str] = frozenset()
    titles: frozenset[str] = frozenset()
    stretches: frozenset[int] = frozenset()
    told: int = 0
    ties: Counter[tuple[str, "Form"]] = field(default_factory=Counter)


def forms_of(parse: Parse, phrases: Sequence[Phrase], turns: Sequence[Turn], leans: Mapping[str, float]) -> list[Form]:
    """The forms, most frequent first."""
    names = [phrase for phrase in phrases if phrase.kind == "name"]
    uses: dict[str, list[Phrase]] = defaultdict(list)
    for phrase in names:
        uses[phrase.form].append(phrase)
    forms = {text: Form(text, own, leans[text]) for text, own in uses.items()}
    firsts, lasts = Counter[str](), Counter[str]()
    for form in forms.values():
        words = _core(form.phrases[0])
        if len(words) > 1:
            firsts[words[0]] += len(form.phrases)
            lasts[words[-1]] += len(form.phrases)
    for form in forms.values():
        _take_apart(form, parse.language, firsts, lasts)
    for kind, one, other in (*_in_sentences(parse, names), *_in_talk(turns)):
        if one.kind == other.kind == "name" and one.form != other.form and {one.form, other.form} <= forms.keys():
            forms[one.form].ties[kind, forms[other.form]] += 1
            forms[other.form].ties[kind, forms[one.form]] += 1
    return sorted(forms.values(), key=lambda form: -len(form.phrases))


@lru_cache(maxsize=100_000)
def is_familiar_form(short: str, name: str, language: Language) -> bool:
    """Whether `short` may be a pet name for `name`: Lizzy for Elizabeth, Gretchen for Grete, Tonino for Antonino."""
    if any(short in row and name in row for row in _nickname_rows(language).get(short, ())):
        return True
    listed = given_names(language)
    if short in listed and name in listed and not name.startswith(short):
        return False
    if len(short) > _SHORTEST_STEM + 1 and name.endswith(short.lower()):
        return True
    endings = [ending for ending in word_list(language, "diminutives") if short.endswith(ending)]
    for stem in (short, *(short.removesuffix(ending) for ending in endings)):
        for start in (stem, stem[:-1] if stem[-2:] == stem[-1:] * 2 else stem):
            if len(start) >= _SHORTEST_STEM and name.startswith(start) and name != short + "s":
                return True
    return False


@cache
def _nickname_rows(language: Language) -> dict[str, list[tuple[str, ...]]]:
    rows = defaultdict(list)
    for row in word_rows(language, "nicknames"):
        for name in row:
            rows[name].append(row)
    return dict(rows)


def _core(phrase: Phrase) -> list[str]:
    """The words of a name, less particles and initials."""
    return [word for word in phrase.words if word[0].isupper() and len(word.rstrip(".")) > 1] or [phrase.words[-1]]


def _take_apart(form: Form, language: Language, firsts: Counter[str], lasts: Counter[str]) -> None:
    phrase = form.phrases[0]
    words, listed = _core(phrase), given_names(language)
    form.standings = frozenset(title.standing for title in phrase.titles)
    form.titles = frozenset(title.word for title in phrase.titles)
    form.stretches = frozenset(use.first // _STRETCH for use in form.phrases)
    form.told = sum(not use.spoken for use in form.phrases)
    form.words, word = tuple(words), words[0]
    if len(words) > 1:
        form.given, form.surname = word, words[-1]
    elif firsts[word] != lasts[word]:
        form.given, form.surname = (word, "") if firsts[word] > lasts[word] else ("", word)
    else:
        fits = word in listed and not genders_differ(listed[word], phrase.gender) and len(phrase.words) == 1
        form.given, form.surname = (word, "") if fits else ("", word)
    said = Counter(use.gender for use in form.phrases if use.gender)
    if said and said.total() * 10 >= len(form.phrases):
        form.gender = said.most_common(1)[0][0]
    if "married" in form.standings and listed.get(form.given) == "male":
        form.husband, form.given = form.given, ""
    form.gender = form.gender or listed.get(form.given)
    if form.gender is None and abs(form.lean) >= SURE_LEAN:
        form.gender = "female" if form.lean > 0 else "male"


def _in_sentences(parse: Parse, names: Sequence[Phrase]) -> Iterator[tuple[str, Phrase, Phrase]]:
    for _, sentence in groupby(names, key=lambda phrase: parse.tokens[phrase.head].sentence):
        for one, other in combinations(list(sentence)[:_MOST_NAMES], 2):
            if one.spoken != other.spoken or one.addressed or other.addressed:
                continue
            if other.same_as is not None and one.first <= other.same_as < one.stop:
                yield "equal", one, other
                continue
            yield "meet", one, other
            if are_joined(parse, one, other) or (other.subject is not None and one.first <= other.subject < one.stop):
                yield "clash", one, other
    told = [phrase for phrase in names if not phrase.spoken]
    yield from (("follow", one, other) for one, other in pairwise(told) if other.first - one.first < _NEAR)
    for one, other in pairwise(names):
        if other.first - one.first < _NEAR and (one.spoken or other.spoken):
            yield "near", one, other


def _in_talk(turns: Sequence[Turn]) -> Iterator[tuple[str, Phrase, Phrase]]:
    for turn in turns:
        if turn.tag and turn.after and turn.after.tag:
            yield "converse", turn.tag, turn.after.tag
        for phrase in turn.phrases:
            if turn.tag:
                yield "discuss", turn.tag, phrase
            if phrase.addressed:
                yield from (("answer", phrase, voice) for voice in turn.partners)
