"""Figures that turn out to be one person once the whole book is read."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from emplot.language.phrase import Phrase
from emplot.language.words import word_list
from emplot.narrative.cast.alike import join_alike, join_epithets, join_kindred
from emplot.narrative.cast.figure import Figure, may_be_one
from emplot.narrative.cast.page import Page
from emplot.narrative.cast.relatives import join_parents, join_spouses

_SELF_NAMING = 5  # "My name is ..." counts as so many addresses.
_ADDRESSES = 4  # A name that is answered to less than once in so many uses is that of someone talked about.
_OFTEN_CALLED = 8  # Addresses. Only the narrator is called so often and yet never comes up in the narration.
_TOGETHER = 2  # Sentences. One may be the very sentence that gives a stranger his name.
_TELLING_SOUND = 0.5  # Log-odds of a name's gender, beyond which it is not given to someone of the other.


def unite(page: Page, figures: Sequence[Figure]) -> list[Figure]:
    """The figures that remain."""
    _join_renamed(figures)
    join_alike(page, figures)
    if page.is_short:
        join_kindred(page, figures)
    join_epithets(figures)
    _join_self_named(page, figures)
    _join_by_address(page, figures)
    join_spouses(page.parse, figures)
    join_parents(page.parse, figures)
    return [figure for figure in figures if figure.merged_into is None]


def _join_renamed(figures: Sequence[Figure]) -> None:
    """Two names that the text gives to one person in so many words: "Mrs. Gray, known as Polly"."""
    names = [(phrase, figure) for figure in figures for phrase in figure.phrases if phrase.kind == "name"]
    at = {i: figure for phrase, figure in names for i in range(phrase.first, phrase.stop)}
    for phrase, figure in names:
        other = at.get(phrase.same_as) if phrase.renames and phrase.same_as is not None else None
        if other and other.whole is not figure.whole and may_be_one(figure.whole, other.whole):
            figure.whole.absorb(other.whole)


def _join_self_named(page: Page, figures: Sequence[Figure]) -> None:
    """Who says "I am Josiah Gray" is he, unless both names have a life of their own in the narration."""
    owner = {phrase: figure for figure in figures for phrase in figure.phrases}
    bywords = word_list(page.parse.language, "bywords")
    for turn in page.turns:
        own = {phrase.head for phrase in turn.phrases if phrase.person == 1}
        said = (x for x in turn.phrases if x.kind == "name" and x.same_as in own and x.role != "possessor")
        for phrase in said:
            if turn.tag is None or turn.tag not in owner or phrase.addressed or phrase.words[-1] in bywords:
                continue
            name, voice = owner[phrase].whole, owner[turn.tag].whole
            shared = any(phrase.words[-1] in x.words for x in _names(voice))
            described = turn.tag.kind != "pronoun" and not _stand_together(page, name, voice)
            fitting = shared and _is_only_spoken(name) if voice.named else described
            if name is not voice and fitting and _suits(name, voice):
                voice.absorb(name)


def _join_by_address(page: Page, figures: Sequence[Figure]) -> None:
    """Whoever keeps answering to a name has that name: the narrator, "her husband", or a woman called by a pet name."""
    owner = {phrase: figure.whole for figure in figures for phrase in figure.phrases}
    answers: dict[Figure, Counter[Figure]] = defaultdict(Counter)
    callers: dict[Figure, Counter[Figure | None]] = defaultdict(Counter)
    bywords = word_list(page.parse.language, "bywords")
    for turn in page.turns:
        voice = owner.get(turn.voice) if turn.voice else None
        called = (x for x in turn.phrases if x.addressed and x.kind == "name" and x.words[-1] not in bywords)
        for name in dict.fromkeys(owner[x] for x in called):
            callers[name][voice] += turn.tag is not None
            answers[name].update(owner[x] for x in turn.partners if x in owner and owner[x] is not voice)
    at = {phrase.head: figure for phrase, figure in owner.items() if figure.narrator}
    for phrase in owner:
        if phrase.kind == "name" and phrase.same_as is not None and phrase.same_as in at:
            answers[owner[phrase]][at[phrase.same_as]] += _SELF_NAMING
    teller = next(iter(at.values()), None)
    for name, votes in sorted(answers.items(), key=lambda item: -item[1].total()):
        others = [(figure, count) for figure, count in votes.most_common() if figure.whole is not name.whole]
        if not others or name.merged_into:
            continue
        figure, count = others[0]
        share = (count - 2 * callers[name][figure]) / votes.total()
        if teller and votes[teller] > 2 * callers[name][teller] and _is_only_called(name) and _suits(name, teller):
            teller.absorb(name)
        elif _suits(name, figure.whole) and _answers_to(page, figure.whole, name, count, share):
            figure.whole.absorb(name)


def _stand_together(page: Page, one: Figure, other: Figure) -> bool:
    """Whether the narration keeps having both in one sentence. Then one who gives the other's name is lying."""
    own, theirs = (
        {page.parse.tokens[x.head].sentence for x in figure.phrases if x.kind != "pronoun" and not x.spoken}
        for figure in (one, other)
    )
    return len(own & theirs) >= _TOGETHER


def _names(figure: Figure) -> list[Phrase]:
    return [phrase for phrase in figure.phrases if phrase.kind == "name"]


def _is_only_spoken(name: Figure) -> bool:
    names = _names(name)
    return sum(not x.spoken and x.role == "subject" for x in names) * 10 < len(names)


def _is_only_called(name: Figure) -> bool:
    names = _names(name)
    called, told = sum(x.addressed for x in names), sum(not x.spoken for x in names)
    return called >= max(_OFTEN_CALLED, len(names) / 2) and told * 8 <= len(names) and not name.narrator


def _suits(name: Figure, figure: Figure) -> bool:
    sound = None if abs(name.lean) < _TELLING_SOUND else "female" if name.lean > 0 else "male"
    own, gender = name.gender or sound, figure.likely_gender
    return (own is None or gender in (None, own)) and may_be_one(figure, name)


def _answers_to(page: Page, figure: Figure, name: Figure, count: int, share: float) -> bool:
    names, only_spoken = _names(name), _is_only_spoken(name)
    enough = count >= (1 if page.is_short else 2) and count * _ADDRESSES >= len(names)
    if figure.narrator:
        told = sum(not x.spoken for x in names)
        untold = told * 4 <= len(names) or count >= _SELF_NAMING
        # A single reply names the narrator only if nothing speaks against it: the name is never used but to call.
        plain = page.is_short and share == 1 and all(x.addressed for x in names) and not figure.named
        return only_spoken and untold and share >= 0.4 and (count >= (2 if page.is_short else 3) or plain)
    if not figure.named:
        return (only_spoken and enough and share > 0.5) or (count >= 4 and share >= 0.3)
    # A second name needs more, unless it is the first name that a "Mrs. Smith" lacks, or the other way round.
    titled = [all(x.titles for x in _names(one)) for one in (figure, name)]
    return only_spoken and share > 0.6 and enough and not all(titled) and (count >= 4 or any(titled))
