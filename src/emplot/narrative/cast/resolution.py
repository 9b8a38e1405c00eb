"""Reading from first word to last, and giving each description and pronoun to a figure."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from emplot.language.encoder import Encoding, Vectors
from emplot.language.parse import Parse
from emplot.language.phrase import Phrase, Rival
from emplot.narrative.cast.discourse import Discourse, agrees
from emplot.narrative.cast.features import Features
from emplot.narrative.cast.figure import Figure, genders_differ
from emplot.narrative.cast.meaning import Meaning

Option = Figure | Literal["new", "nobody"]
# Picks the place of one option, given the phrase, the options, the phrase's features and the options' rows.
Chooser = Callable[[Phrase, Sequence[Option], Sequence[float], Vectors], int]

_LOOKAHEAD = 4  # Phrases. "In his haste, Tom ..." names its man soon.
_ESTABLISHED = 2  # After so many uses, "the king" is never someone new.


@dataclass(frozen=True, slots=True)
class Page:
    """A book, with the phrases that may refer to someone and the nouns that compete with them."""

    parse: Parse
    encoding: Encoding
    meaning: Meaning
    phrases: Sequence[Phrase]
    rivals: Sequence[Rival]


def resolve(page: Page, known: Mapping[Phrase, Figure], choose: Chooser) -> list[Figure]:
    """All figures in order of appearance. `known` holds the phrases whose figures are settled, such as names."""
    discourse = Discourse(page.parse)
    features = Features(discourse, page.encoding, page.meaning, page.rivals)
    known = {**_in_apposition(page, known), **known}
    for phrase, figure in known.items():
        discourse.at.update(dict.fromkeys(range(phrase.first, phrase.stop), figure))

    def pick(phrase: Phrase, figures: list[Figure], *, new: bool = True) -> Option:
        new = new and not (phrase.doubtful and (phrase.agreement == "n" or phrase.maybe_plural or phrase.pointing))
        options: list[Option] = [*figures]
        options += ["new"] if new else []
        options += ["nobody"] if phrase.doubtful else []
        if len(options) == 1:
            return options[0]
        rows = features.of_options(phrase, figures, new=new, nobody=phrase.doubtful)
        return options[choose(phrase, options, features.of_phrase(phrase), rows)]

    for place, phrase in enumerate(page.phrases):
        same = discourse.figure_at(phrase.same_as)
        if same and genders_differ(same.gender, known[phrase].whole.gender if phrase in known else phrase.gender):
            same = None
        choice: Option
        if phrase in known:
            choice = known[phrase].whole
            if phrase.kind == "name" and not phrase.addressed:
                trace = discourse.traces.get(choice)
                earlier: Option | None = same
                if same is None and (trace is None or trace.by_stream[False] is None):
                    earlier = pick(phrase, discourse.candidates(phrase, choice))
                if isinstance(earlier, Figure) and not earlier.named and not earlier.narrator:
                    discourse.merge(choice, earlier)
        elif phrase.person != 3:
            continue
        elif phrase.kind == "pronoun":
            figures = discourse.candidates(phrase)
            choice = pick(phrase, figures + [x for x in _named_next(page, place, known) if x not in figures])
        elif phrase.predicate or (same and not phrase.addressed):
            if same is None or (phrase.predicate and (phrase.spoken or phrase.sort in ("animal", "beast", "thing"))):
                continue
            choice = same
        else:
            choice = _by_rule(phrase, discourse) or pick(
                phrase, discourse.candidates(phrase), new=not _is_established(phrase, discourse)
            )
        if choice == "nobody":
            discourse.nobody[phrase.agreement[:1]] = phrase
        else:
            discourse.note(phrase, choice if isinstance(choice, Figure) else Figure())
    return sorted(discourse.traces, key=lambda figure: figure.phrases[0].first)


def _by_rule(phrase: Phrase, discourse: Discourse) -> Option | None:
    """An indefinite description brings in someone new; animals, talking things and "her mother" keep their words."""
    if phrase.determiner == "indefinite":
        return "new"
    if phrase.sort in ("animal", "thing"):
        called = discourse.called(phrase)
        return max(called, key=lambda figure: figure.nouns[phrase.noun]) if called else "new"
    if phrase.sort == "kin" and (owner := discourse.figure_at(phrase.owner)):
        related = [
            figure
            for figure in discourse.called(phrase)
            if any(noun == phrase.noun and whose.whole is owner for noun, whose in figure.relations)
        ]
        if len(related) == 1 and phrase.gender:
            return related[0]
    return None


def _is_established(phrase: Phrase, discourse: Discourse) -> bool:
    if phrase.sort not in ("role", "kin") or phrase.determiner == "possessive" or phrase.owner is not None:
        return False
    return any(figure.nouns[phrase.noun] >= _ESTABLISHED for figure in discourse.called(phrase))


def _named_next(page: Page, place: int, known: Mapping[Phrase, Figure]) -> list[Figure]:
    """The subject of the sentence, where it is a name that follows the pronoun."""
    pronoun, tokens = page.phrases[place], page.parse.tokens
    for phrase in page.phrases[place + 1 : place + 1 + _LOOKAHEAD]:
        if tokens[phrase.head].sentence != tokens[pronoun.head].sentence:
            break
        if phrase.kind == "name" and phrase.role == "subject" and phrase in known:
            figure = known[phrase].whole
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
        if not (gap and name.addressed and (name is one or tokens[name.stop].text != ",")):
            found[description] = known[name]
    return found
