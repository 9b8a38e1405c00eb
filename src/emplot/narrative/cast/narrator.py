"""Who says "I" outside direct speech."""

from collections.abc import Sequence
from itertools import groupby

from emplot.language.parse import Parse
from emplot.language.people import PEOPLE
from emplot.language.phrase import Phrase

# "I" as a share of the people who are subjects in the narration. An author's asides ("I have said that ...") stay below
# the first in our stories; between the two, the "I" must also do things in the story's past.
_WITNESS, _SURELY = 0.08, 0.25
_SAME_TENSE = 0.4  # Of the others' share of the past tense. Narrators of our stories and diaries lie above it.
_FEWEST = 2  # Times that "I" must be a subject.
_STRAYS = 50  # One "I" in so many at either end may be speech that was not recognised.
_OPENING, _SHORTEST_FRAME, _WIDEST_INSET = 400, 1000, 0.6  # Tokens, tokens, and a share of the book.
_SILENCE = 25  # Phrases without an "I", after which an inset has ended.
_SHORTEST_INSET = 12  # Pronouns. Fewer are an author's aside, or speech that was not recognised.


def narrating_pronouns(parse: Parse, phrases: Sequence[Phrase], *, given: bool) -> list[Phrase]:
    """The narrator's "I", "me" and "my": none if the story is told in the third person and no narrator is `given`."""
    narration = [phrase for phrase in phrases if not phrase.spoken]
    own = [phrase for phrase in narration if phrase.person == 1]
    return own if given or (_is_first_person(parse, narration) and not _is_framed(parse, own)) else []


def inset_pronouns(parse: Parse, phrases: Sequence[Phrase]) -> list[list[Phrase]]:
    """In a third-person book, the "I" of each tale or letter that stands in it without quotation marks."""
    narration = [phrase for phrase in phrases if not phrase.spoken]
    paragraphs = [list(group) for _, group in groupby(narration, lambda phrase: parse.tokens[phrase.head].paragraph)]
    runs: list[list[Phrase]] = [[]]
    silent = 0
    for paragraph in paragraphs:
        if any(phrase.person == 1 for phrase in paragraph):
            runs[-1] += paragraph
            silent = 0
        elif (silent := silent + len(paragraph)) > _SILENCE and runs[-1]:
            runs.append([])
    insets = [[phrase for phrase in run if phrase.person == 1] for run in runs if _is_first_person(parse, run)]
    return [inset for inset in insets if len(inset) >= _SHORTEST_INSET]


def _is_framed(parse: Parse, own: Sequence[Phrase]) -> bool:
    """Whether the "I" belongs to a tale or letter that begins well into the story, and takes little more than half."""
    length = len(parse.tokens)
    start, end = own[len(own) // _STRAYS].first, own[-1 - len(own) // _STRAYS].first
    return own[0].first > _OPENING and end - start < _WIDEST_INSET * length and length > _SHORTEST_FRAME


def _is_first_person(parse: Parse, narration: Sequence[Phrase]) -> bool:
    subjects = [x for x in narration if x.role == "subject" and x.person != 2 and x.agreement != "n"]
    own = [parse.tokens[parse.tokens[phrase.head].head] for phrase in subjects if phrase.person == 1]
    if len(own) < _FEWEST:
        return False
    past = sum(map(PEOPLE[parse.language].is_past, own))
    # Speech without marks has many an "I" too, but in the present while the story is told in the past.
    others = [parse.tokens[parse.tokens[phrase.head].head] for phrase in subjects if phrase.person == 3]
    if past * len(others) < sum(map(PEOPLE[parse.language].is_past, others)) * len(own) * _SAME_TENSE:
        return False
    return len(own) >= _SURELY * len(subjects) or (past >= _WITNESS * len(subjects) and past > _FEWEST)
