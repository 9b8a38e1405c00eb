"""From figures to characters: who is kept, and under which name and id."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass

from emplot.language.parse import Parse
from emplot.language.people import PEOPLE
from emplot.language.phrase import Phrase
from emplot.language.words import word_list, word_rows
from emplot.model.story import Character
from emplot.narrative.cast.figure import GENERAL, Figure
from emplot.narrative.cast.identity import leading_description

_STORY_TOKENS = 3000  # An unnamed figure needs two mentions up to this length, and more for each doubling.
_FEW = 4  # While that number is no greater, whoever speaks is kept.
_LONGEST_ID = 40
_SPELLED_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "'": "", "’": ""})


@dataclass(slots=True, eq=False)
class Member:
    """A character, with the phrases that refer to it."""

    character: Character
    phrases: list[Phrase]


def roster_of(parse: Parse, figures: Sequence[Figure], narrator_name: str | None) -> list[Member]:
    """The figures that count as characters, most mentioned first."""
    fewest = 2 + round(1.5 * math.log2(max(len(parse.tokens) / _STORY_TOKENS, 1)))
    kept = sorted((x for x in figures if _is_character(x, fewest)), key=lambda figure: -len(figure.phrases))
    aliases = _aliases(kept)
    names: dict[Figure, str] = {}
    taken: set[str] = set()
    for figure in sorted(kept, key=lambda figure: (not (figure.named or figure.narrator), bool(figure.relations))):
        choices = [narrator_name] if figure.narrator and narrator_name else list(_names(parse, figure, names))
        names[figure] = next((name for name in choices if name not in taken), choices[0])
        taken.add(names[figure])
    members: dict[str, Member] = {}
    for figure in kept:
        name = names[figure]
        others = tuple(alias for alias in aliases[figure] if alias != name)
        key = free_id(name, members)
        members[key] = Member(Character(key, name, others, figure.likely_gender, figure.narrator), figure.phrases)
    return list(members.values())


def free_id(name: str, taken: Container[str]) -> str:
    """A readable slug of the name, less its article, and numbered if it is taken."""
    plain = unicodedata.normalize("NFKD", name.casefold().translate(_SPELLED_OUT))
    words = re.findall(r"[a-z0-9]+", plain.encode("ascii", "ignore").decode())
    articles = word_list("en", "articles") | word_list("de", "articles")
    slug = "-".join(words[len(words) > 1 and words[0] in articles :])[:_LONGEST_ID].strip("-") or "figure"
    key, number = slug, 1
    while key in taken or key == "format":
        key = f"{slug}-{(number := number + 1)}"
    return key


def _is_character(figure: Figure, fewest: int) -> bool:
    if figure.named or figure.narrator:
        return True
    descriptions = [phrase for phrase in figure.phrases if phrase.kind == "description"]
    speaks = any(phrase.speaks and not phrase.spoken for phrase in figure.phrases)
    if not descriptions:
        return len(figure.phrases) >= 2 * fewest - 2
    if speaks and fewest <= _FEW:
        return True
    acts = any(phrase.role == "subject" for phrase in figure.phrases) or len(descriptions) < len(figure.phrases)
    return len(figure.phrases) + speaks >= fewest + 2 * (not acts)


def _aliases(figures: Sequence[Figure]) -> dict[Figure, list[str]]:
    """Each form of a name, and each description that recurs, goes to the figure that has most of its uses."""
    uses: dict[str, Counter[Figure]] = defaultdict(Counter)
    names = set()
    for figure in figures:
        for phrase in figure.phrases:
            if phrase.kind != "pronoun":
                uses[phrase.form][figure] += 1
            if phrase.kind == "name":
                names.add(phrase.form)
    found: dict[Figure, list[str]] = defaultdict(list)
    for form, owners in sorted(uses.items(), key=lambda item: (item[0] not in names, -item[1].total(), item[0])):
        figure, count = owners.most_common(1)[0]
        if form in names or (count >= max(2, len(figure.phrases) / 100) and count * 4 >= owners.total() * 3):
            found[figure].append(form)
    return found


def _names(parse: Parse, figure: Figure, named: dict[Figure, str]) -> Iterator[str]:
    """What the figure could be called, the most natural first."""
    forms = Counter[str]()
    for phrase in figure.phrases:
        if phrase.kind == "name":
            forms[phrase.form] += 1 if phrase.spoken else 3
    stock = {row[0].replace(" ", "_"): row[1] for row in word_rows(parse.language, "figure-names")}
    if forms:
        yield from (form for form, _ in forms.most_common())
    elif figure.narrator:
        yield stock.get(f"{figure.likely_gender}_narrator", stock["narrator"])
    elif leading := leading_description(figure):
        yield from _descriptions(parse, figure, leading, named)
    else:
        yield stock[figure.likely_gender or "unknown"]


def _descriptions(parse: Parse, figure: Figure, phrase: Phrase, named: dict[Figure, str]) -> Iterator[str]:
    described = PEOPLE[parse.language].described
    uses = [other for other in figure.phrases if other.noun == phrase.noun]
    adjectives = Counter(word for other in uses for word in other.adjectives[-1:]).most_common(1)
    usual = [word for word, count in adjectives if count * 2 > len(uses) > 1]
    owners = [whose.whole for (noun, whose), _ in figure.relations.most_common() if noun == phrase.noun]
    owner = named.get(owners[0]) if owners and (owners[0].named or owners[0].nouns) else None
    owned = sum(x.owner is not None and not x.addressed for x in uses) * 2 > len(uses) and phrase.sort not in GENERAL
    spelled_out = sum(x.owner is not None and parse.tokens[x.owner].pos != "PRON" for x in uses) * 2 > len(uses)
    if owner and owned and (owners[0].named or spelled_out):
        yield described(phrase, usual, owner)
    yield described(phrase, usual, None)
    if owner:
        yield described(phrase, usual, owner)
    for word, _ in adjectives:
        yield described(phrase, [word], None)
