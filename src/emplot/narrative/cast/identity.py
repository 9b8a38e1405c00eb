"""Figures that turn out to be one person once the whole book is read."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from emplot.language.parse import Parse
from emplot.language.phrase import Phrase
from emplot.language.words import word_list
from emplot.narrative.cast.discourse import excludes
from emplot.narrative.cast.figure import Figure, genders_differ
from emplot.narrative.cast.page import Page

SHORT_STORY = 12_000  # Tokens. Up to here the cast is so small that one sign is enough to join two figures.

_SELF_NAMING = 5  # "My name is ..." counts as so many addresses.
_ADDRESSES = 4  # A name that is answered to less than once in so many uses is that of someone talked about.
_MEETING_SHARE = 0.04  # Of the rarer figure's nouns and names: two figures that share clauses more often are two.


def unite(page: Page, figures: Sequence[Figure]) -> list[Figure]:
    """The figures that remain."""
    _join_alike(page.parse, figures)
    _join_by_address(page, figures)
    _join_spouses(page.parse, figures)
    return [figure for figure in figures if figure.merged_into is None]


def leading_description(figure: Figure) -> Phrase | None:
    """A use of the figure's most frequent noun, by preference in the narration."""
    descriptions = [phrase for phrase in figure.phrases if phrase.kind == "description"]
    uses = Counter[str]()
    for phrase in descriptions:
        uses[phrase.noun] += (1 if phrase.spoken else 3) * (2 if phrase.sort in ("anyone", "beast") else 3)
    return max(descriptions, key=lambda x: (uses[x.noun], x.determiner != "none", not x.spoken), default=None)


def _join_alike(parse: Parse, figures: Sequence[Figure]) -> None:
    """Unnamed figures that go by the same noun are one, unless something tells them apart."""
    alike: dict[str, list[Figure]] = defaultdict(list)
    for figure in sorted(figures, key=lambda figure: -len(figure.phrases)):
        phrase = None if figure.named or figure.narrator else leading_description(figure)
        if phrase is None:
            continue
        # Who comes in as "a man" is not the man before, but "the man" after may be he.
        new = min(figure.phrases, key=lambda x: x.first).determiner == "indefinite"
        if (
            phrase.sort in ("anyone", "young", "beast", "kin")
            and len(parse.tokens) > SHORT_STORY
            and not figure.relations
        ):
            continue
        owners = {whose.whole for _, whose in figure.relations}
        for other in alike[phrase.noun]:
            theirs = {whose.whole for _, whose in other.relations}
            if new and other.phrases[0].first < figure.phrases[0].first:
                continue
            if (owners and theirs and not owners & theirs) or excludes(
                sorted(figure.adjectives), other, parse.language
            ):
                continue
            if _may_be_one(figure, other) and not (figure.epithets and other.epithets - figure.epithets):
                other.absorb(figure)
                break
        else:
            alike[phrase.noun].append(figure)


def _join_by_address(page: Page, figures: Sequence[Figure]) -> None:
    """Whoever keeps answering to a name has that name: the narrator, "her husband", or a woman called by a pet name."""
    owner = {phrase: figure.whole for figure in figures for phrase in figure.phrases}
    answers: dict[Figure, Counter[Figure]] = defaultdict(Counter)
    callers: dict[Figure, Counter[Figure | None]] = defaultdict(Counter)
    for turn in page.turns:
        voice = owner.get(turn.voice) if turn.voice else None
        for name in dict.fromkeys(owner[x] for x in turn.phrases if x.addressed and x.kind == "name"):
            callers[name][voice] += turn.tag is not None
            answers[name].update(owner[x] for x in turn.partners if x in owner and owner[x] is not voice)
    at = {phrase.head: figure for phrase, figure in owner.items() if figure.narrator}
    for phrase in owner:
        if phrase.kind == "name" and phrase.same_as is not None and phrase.same_as in at:
            answers[owner[phrase]][at[phrase.same_as]] += _SELF_NAMING
    for name, votes in sorted(answers.items(), key=lambda item: -item[1].total()):
        others = [(figure, count) for figure, count in votes.most_common() if figure.whole is not name.whole]
        if not others or name.merged_into:
            continue
        figure, count = others[0]
        share = (count - 2 * callers[name][figure]) / votes.total()
        if _answers_to(figure.whole, name, count, share, len(page.parse.tokens)):
            figure.whole.absorb(name)


def _answers_to(figure: Figure, name: Figure, count: int, share: float, length: int) -> bool:
    names = [phrase for phrase in name.phrases if phrase.kind == "name"]
    only_spoken = sum(not x.spoken and x.role == "subject" for x in names) * 10 < len(names)
    enough = count >= (1 if length <= SHORT_STORY else 2) and count * _ADDRESSES >= len(names)
    if genders_differ(figure.likely_gender, name.gender) or not _may_be_one(figure, name):
        return False
    if figure.narrator:
        untold = sum(not x.spoken for x in names) * 4 <= len(names) or count >= _SELF_NAMING
        return only_spoken and untold and count >= (1 if length <= SHORT_STORY else 2) and share >= 0.4
    if not figure.named:
        return (only_spoken and enough and share > 0.5) or (count >= 4 and share >= 0.3)
    # A second name needs more, unless it is the first name that a "Mrs. Smith" lacks, or the other way round.
    titled = [all(x.titles for x in one.phrases if x.kind == "name") for one in (figure, name)]
    return only_spoken and share > 0.6 and enough and not all(titled) and (count >= 4 or any(titled))


def _join_spouses(parse: Parse, figures: Sequence[Figure]) -> None:
    """Madame Loisel's husband is Loisel, and Mr. Bennet's wife is Mrs. Bennet."""
    spouses = {noun.lower() for noun in word_list(parse.language, "spouses")}
    remaining = [figure for figure in figures if figure.merged_into is None]
    by_surname: dict[str, list[Figure]] = defaultdict(list)
    for figure in remaining:
        for surname in _married_names(figure):
            by_surname[surname].append(figure)
    for figure in remaining:
        owners = [whose.whole for (noun, whose), _ in figure.relations.most_common() if noun in spouses]
        if figure.named or figure.narrator or not owners:
            continue
        options = [
            other
            for other in dict.fromkeys(
                [x for surname in _married_names(owners[0]) for x in by_surname[surname]]
                + [whose.whole for noun, whose in owners[0].relations if noun in spouses]
            )
            if other is not figure and genders_differ(other.likely_gender, owners[0].likely_gender)
        ]
        options = [other.whole for other in options if other.whole is not figure and _may_be_one(figure, other.whole)]
        if options:
            max(options, key=lambda other: len(other.phrases)).absorb(figure)


def _married_names(figure: Figure) -> list[str]:
    names = (phrase for phrase in figure.phrases if phrase.kind == "name")
    wife = figure.likely_gender == "female"
    return list(
        dict.fromkeys(x.words[-1] for x in names if not wife or any(title.standing == "married" for title in x.titles))
    )


def _may_be_one(one: Figure, other: Figure) -> bool:
    """Whether nothing tells two figures apart: neither gender, nor one's being the subject of a clause on the other."""
    if genders_differ(one.gender, other.gender):
        return False
    own, theirs = (
        [x for x in figure.phrases if (x.kind != "pronoun" or x.person == 1) and not x.addressed]
        for figure in (one, other)
    )
    meetings = 0
    for first, second in ((own, theirs), (theirs, own)):
        heads = {phrase.head for phrase in first}
        meetings += sum(phrase.subject in heads and phrase.same_as is None for phrase in second)
    return meetings <= _MEETING_SHARE * min(len(own), len(theirs))
