"""Reading from first word to last, and giving each description and pronoun to a figure.

A description joins only a figure that has had its noun. That "the girl" may be Gretel is kept as a hunch, to be
weighed when the whole book is read: one wrong guess would otherwise make two people one from there on.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

from emplot.language.encoder import Vectors
from emplot.language.people import is_one_more
from emplot.language.phrase import Phrase
from emplot.narrative.cast.discourse import FAR, Discourse, agrees
from emplot.narrative.cast.features import Features
from emplot.narrative.cast.figure import GENERAL, Figure, genders_differ
from emplot.narrative.cast.page import Page

Option = Figure | Literal["new", "nobody"]
# The chance of each option, given what is asked about, the options, the question's features and the options' rows.
Judge = Callable[[Any, Sequence[Any], Sequence[float], Vectors], Sequence[float]]

_LOOKAHEAD = 4  # Phrases. "In his haste, Tom ..." names its man soon.
_ESTABLISHED = 2  # After so many uses, "the king" is never someone new.
_SAME_PASSAGE = 400  # Tokens within which "the girl" is the same girl, unless the ranker all but rules her out.
_UNLIKELY = 0.05
_WELL_KNOWN = 8  # Mentions. Two figures who both have so many are not made one on the strength of a single clause.
_SIDE_BY_SIDE = 4  # Sentences that hold both a name and a noun, after which they are two people's.


def resolve(
    page: Page, known: Mapping[Phrase, Figure], judge: Judge, answers: list[float] | None = None
) -> list[Figure]:
    """All figures in order of appearance. `known` holds the phrases whose figures are settled, such as names.

    The judge's chances are added to `answers`. If it holds those of an earlier reading, the judge is not asked.
    """
    reader = _Reader(page, {**_in_apposition(page, known), **known}, judge, [] if answers is None else answers)
    for place in range(len(page.phrases)):
        reader.read(place)
    return sorted(reader.discourse.traces, key=lambda figure: figure.phrases[0].first)


class _Reader:
    def __init__(self, page: Page, known: Mapping[Phrase, Figure], judge: Judge, answers: list[float]) -> None:
        self.page, self.known, self.judge = page, known, judge
        self.answers, self.answered = answers, 0
        self.discourse = Discourse(page, known)
        self.features = Features(page, self.discourse, known)
        self.sentences: dict[Figure | str, set[int]] = defaultdict(set)
        for phrase in page.phrases:
            if phrase.kind != "pronoun" and phrase.same_as is None:
                self.sentences[known.get(phrase, phrase.noun)].add(page.parse.tokens[phrase.head].sentence)

    def read(self, place: int) -> None:
        phrase, discourse = self.page.phrases[place], self.discourse
        named = self.known.get(phrase)
        same = discourse.figure_at(phrase.same_as)
        if same and genders_differ(same.gender, named.whole.gender if named else phrase.gender):
            same = None
        if named:
            self._settled(phrase, named.whole, same)
        elif phrase.person != 3:
            return
        elif phrase.kind == "pronoun":
            figures = discourse.candidates(phrase)
            chances = self._ask(phrase, figures + [x for x in self._named_next(place) if x not in figures])
            self._note(phrase, max(chances, key=chances.__getitem__), chances)
        elif phrase.predicate or (same and not phrase.addressed):
            if same and not (phrase.predicate and (phrase.spoken or phrase.sort in ("animal", "beast", "thing"))):
                discourse.note(phrase, same)
        else:
            chances = self._ask(phrase, discourse.candidates(phrase))
            self._note(phrase, self._bearer(phrase, chances), chances)

    def _ask(self, phrase: Phrase, figures: list[Figure]) -> dict[Option, float]:
        new = not (phrase.doubtful and (phrase.agreement == "n" or phrase.maybe_plural or phrase.pointing))
        options: list[Option] = [*figures]
        options += ["new"] if new else []
        options += ["nobody"] if phrase.doubtful else []
        if len(options) == 1:
            return {options[0]: 1.0}
        if self.answered == len(self.answers):
            rows = self.features.of_options(phrase, figures, new=new, nobody=phrase.doubtful)
            self.answers += self.judge(phrase, options, self.features.of_phrase(phrase), rows)
        self.answered += len(options)
        return dict(zip(options, self.answers[self.answered - len(options) : self.answered], strict=True))

    def _note(self, phrase: Phrase, choice: Option, chances: Mapping[Option, float]) -> None:
        if choice == "nobody":
            self.discourse.nobody[phrase.agreement[:1]] = phrase
            return
        figure = choice if isinstance(choice, Figure) else Figure()
        self.discourse.note(phrase, figure)
        beliefs = {x: chance for x, chance in chances.items() if isinstance(x, Figure) and chance > _UNLIKELY / 5}
        if phrase.kind != "pronoun" or choice == "new":
            for other, chance in beliefs.items():
                figure.hunches[other] += chance
        if choice == "new":
            beliefs[figure] = chances["new"]
        figure.beliefs[phrase] = beliefs

    def _settled(self, phrase: Phrase, figure: Figure, same: Figure | None) -> None:
        """A name that comes after a silence may be that of someone who has so far been only described."""
        trace, chances = self.discourse.traces.get(figure), {}
        told = trace.by_stream[False] if trace else None
        if phrase.kind == "name" and not phrase.addressed:
            if same and not same.named and not same.narrator:
                if not self._is_belied(figure, same):
                    self.discourse.merge(figure, same)
            elif same is None and (told is None or phrase.first - told.first > FAR):
                chances = self._ask(phrase, self.discourse.candidates(phrase, figure))
        if chances:
            self._note(phrase, figure, chances)
        else:
            self.discourse.note(phrase, figure)

    def _is_belied(self, named: Figure, described: Figure) -> bool:
        """Whether the book tells the two apart, so that the parse or the pronoun that equates them must be wrong."""
        if min(len(named.phrases), len(described.phrases)) >= _WELL_KNOWN:
            return True
        sentences = self.sentences[named]
        return sum(len(sentences & self.sentences[noun]) for noun in described.nouns) >= _SIDE_BY_SIDE

    def _bearer(self, phrase: Phrase, chances: Mapping[Option, float]) -> Option:
        """Which of the figures that have had the description's noun it joins."""
        if is_one_more(self.page.parse, phrase):
            return "new"
        bearers = [x for x in chances if isinstance(x, Figure) and phrase.noun in x.nouns]
        best = max(chances, key=chances.__getitem__)
        if not bearers or best in bearers:
            return best if bearers else "new"
        owner = self.discourse.owner_of(phrase)
        related = [x for x in bearers if any(y == phrase.noun and z.whole is owner for y, z in x.relations)]
        if related and phrase.gender:
            return related[0]
        if isinstance(best, Figure):
            # One who has been taken for the same figure before.
            twin = max(bearers, key=lambda x: x.hunches.get(best, 0) / max(len(x.beliefs), 1))
            if twin.hunches.get(best, 0) * 2 > sum(twin.hunches.values()) - twin.hunches.get(twin, 0):
                return twin
        if phrase.determiner == "indefinite":
            return "new"
        nearest = max(bearers, key=chances.__getitem__)
        if phrase.sort in GENERAL or phrase.owner is not None:
            near = phrase.first - self.discourse.traces[nearest].last.first < _SAME_PASSAGE
            return nearest if near and best != "new" and chances[nearest] > _UNLIKELY else "new"
        unique = phrase.sort in ("animal", "thing") or nearest.nouns[phrase.noun] >= _ESTABLISHED
        return nearest if unique or best != "new" else "new"

    def _named_next(self, place: int) -> list[Figure]:
        """The subject of the sentence, where it is a name that follows the pronoun."""
        pronoun, tokens = self.page.phrases[place], self.page.parse.tokens
        for phrase in self.page.phrases[place + 1 : place + 1 + _LOOKAHEAD]:
            if tokens[phrase.head].sentence != tokens[pronoun.head].sentence:
                break
            if phrase.kind == "name" and phrase.role == "subject" and phrase in self.known:
                figure = self.known[phrase].whole
                return [figure] if phrase.spoken == pronoun.spoken and agrees(pronoun, figure) else []
        return []


def _in_apposition(page: Page, known: Mapping[Phrase, Figure]) -> dict[Phrase, Figure]:
    """The descriptions that stand right beside their name: "her friend, Madame Forestier", "Tom, the miller"."""
    found, tokens = {}, page.parse.tokens
    for one, other in zip(page.phrases, page.phrases[1:], strict=False):
        gap = other.first - one.stop
        if {one.kind, other.kind} != {"name", "description"} or gap > 1 or (gap and tokens[one.stop].text != ","):
            continue
        name, description = (one, other) if one.kind == "name" else (other, one)
        linked = other.same_as in range(one.first, one.stop) or one.same_as in range(other.first, other.stop)
        if not linked or name not in known or genders_differ(known[name].gender, description.gender):
            continue
        # In speech, a name after a comma is more often that of the listener.
        if not (gap and name.addressed and (name is one or name.stop == len(tokens) or tokens[name.stop].text != ",")):
            found[description] = known[name]
    return found
