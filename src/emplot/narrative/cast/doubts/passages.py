"""The short passage that a doubt is shown with."""

import numpy as np

from emplot.language.parse import Parse
from emplot.model.text import Span
from emplot.narrative.cast.doubts.findings import CastFindings
from emplot.narrative.cast.pair_counts import is_explicit
from emplot.narrative.mentions import Document
from emplot.narrative.mentions.table import NONE, lookup
from emplot.narrative.ranker import Indices
from emplot.narrative.tellings import cues

# Tokens: a few lines on the page.
SHORTEST, LONGEST = 20, 60
_NEAR = 45  # Tokens. From further away, one name does not follow on another.


def passage_of_pair(findings: CastFindings, character: int, other: int) -> Span:
    """Where the grammar equates the two, or where one's name follows on the other's, or else where `other` comes in."""
    document, table = findings.document, findings.document.mentions
    own, theirs = (_uses_of_name(findings, cluster) for cluster in (character, other))
    bearers = lookup(findings.labels, np.where(table.is_vocative, NONE, table.same_as))
    for equated in (*theirs[bearers[theirs] == character], *own[bearers[own] == other]):
        return _around(document, int(equated), int(table.same_as[equated]))
    if findings.is_nameless_teller(other):
        own, theirs = theirs, own
    # The mentions of `own` within reach of one of `theirs` are own[start:stop].
    starts = table.first[own].searchsorted(table.first[theirs] - _NEAR).tolist()
    stops = table.first[own].searchsorted(table.first[theirs] + _NEAR, "right").tolist()
    near = [
        (x, y) for x, start, stop in zip(theirs.tolist(), starts, stops, strict=True) for y in own[start:stop].tolist()
    ]

    def cost(pair: tuple[int, int]) -> int:
        # A sentence that has both mostly has two people, whether or not one of its mentions is mistaken.
        in_one_sentence = table.sentence[pair[0]] == table.sentence[pair[1]]
        return int(abs(table.first[pair[0]] - table.first[pair[1]]) + _NEAR * in_one_sentence)

    return _around(document, *min(near, key=cost, default=(int(theirs[0]), int(theirs[0]))))


def passage_of_alias(findings: CastFindings, uses: tuple[int, ...]) -> Span:
    """The first use of a name in the narration, or else its first."""
    first = next((use for use in uses if not findings.document.phrases[use].spoken), uses[0])
    return _around(findings.document, first, first)


def opening_of(document: Document, tokens: range) -> range:
    """A telling's first sentence, with the headings before it and with more if it is very short."""
    parse, stop = document.parse, tokens.start
    while stop < tokens.stop:
        token = parse.tokens[stop]
        stop = parse.sentences[token.sentence].stop
        if stop - tokens.start >= SHORTEST and not cues.is_heading(document, parse.paragraphs[token.paragraph]):
            break
    return range(tokens.start, min(stop, tokens.stop, tokens.start + LONGEST))


def _uses_of_name(findings: CastFindings, cluster: int) -> Indices:
    """The mentions in the words that the character is listed under, or else the plainest that it has."""
    document, own = findings.document, findings.labels == cluster
    explicit = np.flatnonzero(own & is_explicit(document))
    name = findings.characters[cluster].name
    phrases = [(mention, document.phrases[mention]) for mention in explicit.tolist()]
    listed = [x for x, phrase in phrases if phrase.form == name]
    alike = [x for x, phrase in phrases if phrase.noun and phrase.noun in name.lower().split()]
    if findings.is_nameless_teller(cluster):
        listed = [x for x, phrase in phrases if phrase.person == 1]
    return np.array(listed or alike or explicit.tolist() or np.flatnonzero(own), np.intp)


def _around(document: Document, one: int, other: int) -> Span:
    """The sentences of two mentions and those between, with the one before if they are short, and cut if long."""
    parse, (first, last) = document.parse, (document.phrases[x] for x in sorted((one, other)))
    start, stop = _sentence(parse, first.first).start, _sentence(parse, last.stop - 1).stop
    if start and stop - start < SHORTEST:
        start = _sentence(parse, start - 1).start
    room = max(LONGEST - (last.stop - first.first), 0)
    start = max(start, first.first - max(room // 2, room - (stop - last.stop)))
    return parse.span(range(start, min(stop, max(start + LONGEST, last.stop))))


def _sentence(parse: Parse, token: int) -> range:
    return parse.sentences[parse.tokens[token].sentence]
