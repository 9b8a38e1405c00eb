"""From figures to characters: who is kept, and under which name and id."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from dataclasses import dataclass

from emplot.language.parse import Parse
from emplot.language.phrase import Phrase
from emplot.language.words import word_list
from emplot.model.story import Character
from emplot.narrative.cast.calling import names_of
from emplot.narrative.cast.figure import Figure, leading_description

_STORY_TOKENS = 3000  # An unnamed figure needs two mentions up to this length, and more for each doubling.
_FEW = 4  # While that number is no greater, whoever speaks is kept.
_OFFSTAGE = 3  # Someone who is only talked about or cited needs so many times the mentions.
_SKETCH = 25  # Mentions of the lead. Only in a text with fewer does a single mention make a character.
_FACELESS = 0.3  # A figure of pronouns alone needs this share of the lead's mentions. Lesser ones are stray pronouns.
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
    most = max((len(figure.phrases) for figure in figures), default=0)
    kept = sorted((x for x in figures if _is_character(parse, x, fewest, most)), key=lambda x: -len(x.phrases))
    aliases = _aliases(kept)
    names = names_of(parse, kept, aliases, narrator_name)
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


def _is_character(parse: Parse, figure: Figure, fewest: int, most: int) -> bool:
    if figure.narrator:
        return True
    nouns = [phrase for phrase in figure.phrases if phrase.kind != "pronoun"]
    speaks = any(phrase.speaks and not phrase.spoken for phrase in figure.phrases)
    if not nouns:
        return len(figure.phrases) >= max(2 * fewest - 2, _FACELESS * most)
    if all(x.words[-1] in word_list(parse.language, "bywords") for x in nouns):
        acts = [x for x in nouns if x.role == "subject" and not x.spoken]
        return (any(x.speaks for x in acts) and len(figure.phrases) > 2) or len(acts) > fewest
    if figure.named:
        noticed = len(figure.phrases) > 1 or most < _SKETCH
        seen = (speaks and figure.gender is not None) or (noticed and (speaks or any(map(_is_on_stage, nouns))))
        return seen or len(figure.phrases) > 2
    return _recurs(figure, nouns, fewest, speaks=speaks)


def _is_on_stage(name: Phrase) -> bool:
    """Whether a name that hardly recurs is more than an allusion."""
    return name.addressed or (not name.spoken and (bool(name.titles) or name.role in ("subject", "object")))


def _recurs(figure: Figure, descriptions: Sequence[Phrase], fewest: int, *, speaks: bool) -> bool:
    if speaks and fewest <= _FEW:
        return True
    if len(descriptions) * 3 < fewest:
        return False
    leading = leading_description(figure)
    # "A man must know his place" means nobody in particular.
    anybody = leading and leading.sort == "anyone" and all(x.determiner == "indefinite" for x in descriptions)
    if anybody or all(phrase.spoken and not phrase.addressed for phrase in figure.phrases):
        return len(figure.phrases) >= _OFFSTAGE * fewest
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
