"""What a reader has in mind at one place in the text: who came up last, and how."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import islice

from emplot.language.phrase import LETTERS, Phrase
from emplot.language.words import word_rows
from emplot.model.text import Language
from emplot.narrative.cast.figure import ANIMALS, Figure, genders_differ
from emplot.narrative.cast.page import Page

FAR = 2000  # Tokens. The training texts are no longer, so no distance counts for more.
FADING = (40, 250, 1500)  # Tokens over which a mention loses most of its weight: a sentence, a page, a scene.

_SCALED = [math.log1p(distance) / math.log1p(FAR) for distance in range(FAR)]
_REMEMBERED = 45  # Figures looked through for candidates. Of those that fit,
_LATEST, _WEIGHTIEST = 7, 3  # these many hold the right one for 99 % of LitBank's pronouns.
_NEUTER_REACH = 300  # Tokens. "It" is seldom someone who has not come up for longer.
_ROLE_WEIGHTS = {"subject": 1.0, "object": 0.6, "possessor": 0.5, "other": 0.4}


@dataclass(slots=True)
class Trace:
    """A figure's latest mentions: of any kind, in narration and in speech, as a subject, and by a noun or name.

    `deeds` are the verbs and nouns that its phrases have hung from.
    """

    last: Phrase
    by_stream: list[Phrase | None] = field(default_factory=lambda: [None, None])
    as_subject: Phrase | None = None
    as_noun: Phrase | None = None
    described: Phrase | None = None
    addressed: Phrase | None = None
    deeds: set[tuple[str, str]] = field(default_factory=set)
    weights: tuple[float, ...] = (0.0,) * len(FADING)

    def weights_at(self, token: int) -> list[float]:
        gap = max(token - self.last.first, 0)
        return [weight * math.exp(-gap / span) for weight, span in zip(self.weights, FADING, strict=True)]


class Discourse:
    """`traces` is ordered by last mention. `nobody` has, by agreement, the last pronoun that stood for no figure."""

    def __init__(self, page: Page, known: Mapping[Phrase, Figure]) -> None:
        self.parse, self._turn_of = page.parse, page.turn_of
        self._phrase_at = {i: phrase for phrase in page.phrases for i in range(phrase.first, phrase.stop)}
        self.traces: dict[Figure, Trace] = {}
        self.at = {i: figure for phrase, figure in known.items() for i in range(phrase.first, phrase.stop)}
        self.speakers: list[Figure] = []
        self.nobody: dict[str, Phrase] = {}
        self._by_noun: dict[str, dict[Figure, None]] = defaultdict(dict)

    def figure_at(self, token: int | None) -> Figure | None:
        figure = None if token is None else self.at.get(token)
        return figure.whole if figure else None

    def sign_at(self, token: int | None) -> Figure | str | None:
        """The figure at the token; or, for a description that is still to be read, its noun."""
        phrase = None if token is None else self._phrase_at.get(token)
        return self.figure_at(token) or (phrase.noun if phrase else None)

    def owner_of(self, phrase: Phrase) -> Figure | None:
        """Whose father, say, the phrase means. In speech, "my" and "your" are the speaker's and the listener's."""
        owner = None if phrase.owner is None else self._phrase_at.get(phrase.owner)
        if owner and owner.spoken and owner.person != 3 and (turn := self._turn_of.get(owner)):
            owner = turn.voice if owner.person == 1 else next(iter(turn.partners), None)
        return self.figure_at(owner.head) if owner else None

    def deed(self, phrase: Phrase) -> tuple[str, str]:
        """What the phrase does, suffers or owns."""
        return phrase.role, self.parse.tokens[self.parse.tokens[phrase.head].head].lemma

    def note(self, phrase: Phrase, figure: Figure) -> None:
        figure.add(phrase, self.owner_of(phrase))
        for noun in phrase.nouns:
            self._by_noun[noun].pop(figure, None)
            self._by_noun[noun][figure] = None
        if phrase.predicate:
            return
        self.at.update(dict.fromkeys(range(phrase.first, phrase.stop), figure))
        trace = self.traces.pop(figure, None) or Trace(phrase)
        trace.weights = tuple(weight + _ROLE_WEIGHTS[phrase.role] for weight in trace.weights_at(phrase.first))
        trace.last = trace.by_stream[phrase.spoken] = phrase
        trace.as_subject = phrase if phrase.role == "subject" else trace.as_subject
        trace.as_noun = phrase if phrase.kind != "pronoun" else trace.as_noun
        trace.described = phrase if phrase.kind == "description" else trace.described
        trace.deeds.add(self.deed(phrase))
        trace.addressed = phrase if phrase.addressed else trace.addressed
        self.traces[figure] = trace
        if phrase.speaks and not phrase.spoken and self.speakers[-1:] != [figure]:
            self.speakers.append(figure)

    def merge(self, figure: Figure, other: Figure) -> None:
        """`other` has turned out to be `figure`."""
        figure.absorb(other)
        figure.phrases.sort(key=lambda phrase: phrase.first)
        if trace := self.traces.pop(other, None):
            self.traces.pop(figure, None)
            self.traces[figure] = trace

    def called(self, phrase: Phrase) -> list[Figure]:
        """The last few figures that the description's noun was used for, latest first."""
        figures = dict.fromkeys(figure.whole for figure in islice(reversed(self._by_noun[phrase.noun]), _LATEST))
        return [figure for figure in figures if figure in self.traces and self._may_be(phrase, figure)]

    def candidates(self, phrase: Phrase, named: Figure | None = None) -> list[Figure]:
        """Whom the phrase may refer to, latest first. For a name, they are unnamed figures that may be `named`."""
        recent = islice(reversed(self.traces), _REMEMBERED)
        if named:
            fitting = [x for x in recent if not x.named and not genders_differ(named.gender, x.likely_gender)]
        else:
            fitting = [figure for figure in recent if self._may_be(phrase, figure)]
        fitting = [figure for figure in fitting if not figure.narrator]
        rest = sorted(fitting[_LATEST:], key=lambda figure: -self.traces[figure].weights_at(phrase.first)[-1])
        found = fitting[:_LATEST] + rest[:_WEIGHTIEST]
        return found + [x for x in self.called(phrase) if x not in found] if phrase.noun else found

    def _may_be(self, phrase: Phrase, figure: Figure) -> bool:
        if phrase.kind == "pronoun":
            return agrees(phrase, figure) and (
                phrase.agreement != "n" or phrase.first - self.traces[figure].last.first < _NEUTER_REACH
            )
        if genders_differ(phrase.gender, figure.gender) or figure is self.figure_at(phrase.owner):
            return False
        if phrase.epithet and figure.epithets and phrase.epithet not in figure.epithets:
            return False
        if phrase.noun in figure.nouns:
            return not excludes(phrase.adjectives, figure, self.parse.language)
        if phrase.sort in ANIMALS or figure.is_animal:
            nameless = figure.named and not figure.sorts
            return phrase.sort in ANIMALS and (figure.is_animal or nameless)
        return phrase.sort != "thing" and not figure.sorts["thing"]


def scaled(distance: int) -> float:
    """From 0 for no distance to 1 for `FAR` tokens or more."""
    return _SCALED[distance] if 0 < distance < FAR else float(distance > 0)


def agrees(pronoun: Phrase, figure: Figure) -> bool:
    # A dog that has been "it" is not "he", though a word for an animal allows both. One that talks may be either.
    mute = figure.agreement == "n" and not figure.talks
    if mute and not pronoun.doubtful and figure.pronouns["n"] > max(abs(figure.votes), 1):
        return False
    if any(letter in figure.agreement or letter == LETTERS[figure.gender] for letter in pronoun.agreement):
        return True
    # Where nouns have a gender of their own, it decides; "the doctor" and an unknown name go with "he" or "she".
    open_gender = figure.gender is None and (figure.named or not set(figure.agreement) & {"m", "f"})
    return open_gender and pronoun.agreement != "n" and not (pronoun.doubtful and figure.agreement and not figure.named)


def excludes(adjectives: Sequence[str], figure: Figure, language: Language) -> bool:
    """Whether the adjectives rule the figure out, as "the young man" rules out the old one."""
    opposites = _opposites(language)
    return any(
        word not in figure.adjectives and not figure.adjectives.isdisjoint(opposites.get(word, ()))
        for word in adjectives
    )


@cache
def _opposites(language: Language) -> dict[str, set[str]]:
    found = defaultdict(set)
    for row in word_rows(language, "telling-adjectives"):
        for word in row:
            found[word].update(set(row) - {word})
    return dict(found)
