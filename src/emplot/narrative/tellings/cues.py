"""How a book announces a teller: by a heading, a greeting, a signature, or a sentence such as "She wrote:"."""

from collections.abc import Iterable, Iterator

import numpy as np

from emplot.language.mention_candidate import MentionCandidate
from emplot.language.parse import Parse
from emplot.narrative.mentions import Document
from emplot.narrative.mentions.table import NONE

LONGEST_HEADING, LONGEST_SIGNATURE = 24, 12  # Tokens.

# How much each cue says that someone is the teller, on the scale of the scores in `narrators`.
AUTHOR_IN_HEADING, NAMED_IN_HEADING, SIGNED, INTRODUCED = 14.0, 5.0, 7.0, 5.0

_LETTER_REACH = 30  # Tokens between "a letter" and "from Anne".
_ENDINGS = frozenset({".", "!", "?", "...", '"', "'"})


def cues_in(parse: Parse, tokens: Iterable[int]) -> set[str]:
    """The kinds of cue among the tokens, as `telling-cues.txt` lists them."""
    kinds = parse.language.words.groups_by_word("telling-cues")
    words = (parse.tokens[i] for i in tokens)
    return {kind for word in words for form in (word.lower, word.lemma.lower()) for kind in kinds.get(form, ())}


def mentions_in(document: Document, tokens: range) -> range:
    """The indices of the mentions that begin among the tokens."""
    return range(*np.searchsorted(document.mentions.first, (tokens.start, tokens.stop)).tolist())


def is_heading(document: Document, paragraph: range) -> bool:
    """Whether a paragraph is a heading, a date or a signature, and no sentence of the story."""
    if len(paragraph) > LONGEST_HEADING:
        return False
    words = document.parse.tokens[paragraph.start : paragraph.stop]
    candidates = (document.phrases[i] for i in mentions_in(document, paragraph))
    if any(candidate.person != 3 and candidate.role != "possessor" for candidate in candidates):
        return False
    if words[-1].text in ("!", "?", ":", "--") or (words[0].text in "\"'" and len(paragraph) > LONGEST_SIGNATURE):
        return False
    narrates = any(word.has("Tense=Past") and word.has("VerbForm=Fin") and word.text.islower() for word in words)
    return not (narrates and words[-1].text in _ENDINGS)


def heading_authors(document: Document, heading: range) -> dict[int, float]:
    """The names in a heading or signature, as mentions, each with how much it says that they tell."""
    named = [i for i in mentions_in(document, heading) if document.mentions.is_nominal[i]]
    return {i: score for i in named if (score := _authorship(document, heading, i, named))}


def _authorship(document: Document, heading: range, mention: int, named: list[int]) -> float:
    """The score of one of the mentions `named` in a heading: above 0 for its author, and below for its addressee."""
    parse, name = document.parse, document.phrases[mention]
    cues = cues_in(parse, heading)
    before, after = (cues_in(parse, [x]) if x in heading else set() for x in (name.first - 1, name.stop))
    if "greeting" in cues_in(parse, range(heading.start, name.first)) and parse.tokens[name.first - 1].text != ",":
        return -SIGNED
    sends = "from" in cues_in(parse, range(max(name.first - 2, heading.start), name.first))
    if sends and cues & {"document", "tale", "narrating"}:
        return AUTHOR_IN_HEADING
    if "to" in before and (mention != named[0] or "document" in cues):
        return -SIGNED
    if "to" in after and mention + 1 in named and (name.first == heading.start or "document" in cues):
        return AUTHOR_IN_HEADING
    if cues & {"document", "tale"}:
        # In a heading in capitals the parser misses the genitive.
        endings = parse.language.words.group("function-words", "clitic")
        genitive = name.role == "possessor" or (name.stop in heading and parse.tokens[name.stop].lower in endings)
        owns = (genitive or "of" in before) and "document" in cues
        return AUTHOR_IN_HEADING if owns or "narrating" in after else NAMED_IN_HEADING
    return SIGNED if len(named) == 1 and _signs(parse, name, heading) else 0.0


def _signs(parse: Parse, name: MentionCandidate, heading: range) -> bool:
    """Whether the name ends a short line, alone or after words such as "Your loving" or "Faithfully,"."""
    if name.kind != "name" or len(heading) > LONGEST_SIGNATURE or not _closes(parse, name.stop, heading):
        return False
    words = [token for token in parse.tokens[heading.start : name.first] if token.text[0].isalpha()]
    addresses = any(word.has("Poss=Yes") or word.has("Person=2") for word in words)
    return not words or addresses or parse.tokens[name.first - 1].text == ","


def _closes(parse: Parse, stop: int, heading: range) -> bool:
    return not any(token.text[0].isalpha() for token in parse.tokens[stop : heading.stop])


def greets(document: Document, start: int) -> int | None:
    """The mention that is greeted, if a letter opens at the token with "My dear Anne," or the like."""
    opening = range(start, min(start + 5, len(document.parse.tokens)))
    for i in mentions_in(document, opening):
        name, tokens = document.phrases[i], document.parse.tokens
        set_off = (
            name.stop == len(tokens)
            or not tokens[name.stop].text[0].isalpha()
            or tokens[name.stop].paragraph != tokens[start].paragraph
        )
        if name.kind != "pronoun" and set_off and "greeting" in cues_in(document.parse, range(start, name.stop)):
            return i
    return None


def introduction(document: Document, start: int, sentences: int = 1) -> range:
    """The tokens of the sentences that lead up to a token."""
    parse = document.parse
    first = max(parse.tokens[max(start - 1, 0)].sentence - sentences + 1, 0)
    return range(parse.sentences[first].start, start)


def writers_in(document: Document, tokens: range) -> Iterator[int]:
    """The mentions that the tokens name as writers, last first: "Anne wrote", "Anne's letter", "a letter from Anne"."""
    parse, table = document.parse, document.mentions
    for i in reversed(mentions_in(document, tokens)):
        candidate = document.phrases[i]
        governor = cues_in(parse, [parse.tokens[candidate.head].head])
        near = cues_in(parse, range(max(candidate.first - _LETTER_REACH, 0), candidate.first))
        has_possessive = table.owner[i] != NONE and table.owner[i] == i - 1  # "From her sister".
        preposition = candidate.first - 1 - has_possessive
        sent = preposition >= 0 and "from" in cues_in(parse, [preposition]) and "document" in near
        before = cues_in(parse, range(max(candidate.first - 1, 0), candidate.first))
        writes = table.is_subject[i] and "writing" in governor | before
        owns = table.is_possessor[i] and table.is_nominal[i] and "document" in governor
        if writes or owns or (sent and not table.is_possessor[i]):
            yield i


def tale_owners_in(document: Document, tokens: range) -> Iterator[int]:
    """The mentions whose tale the tokens speak of, last first: "Anne's story"."""
    parse, table = document.parse, document.mentions
    for i in reversed(mentions_in(document, tokens)):
        owned = parse.tokens[document.phrases[i].head].head
        if table.is_possessor[i] and table.is_nominal[i] and "tale" in cues_in(parse, [owned]):
            yield i


def narrators_in(document: Document, tokens: range) -> Iterator[int]:
    """The mentions that begin or go on with a tale in the tokens, last first."""
    parse, table = document.parse, document.mentions
    for i in reversed(mentions_in(document, tokens)):
        candidate = document.phrases[i]
        verbs = [
            parse.tokens[candidate.head].head,
            max(candidate.first - 1, 0),
            min(candidate.stop, len(parse.tokens) - 1),
        ]
        if table.is_subject[i] and candidate.person == 3 and "narrating" in cues_in(parse, verbs):
            yield i
