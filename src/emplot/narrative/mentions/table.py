"""The mentions of a book as columns, with the turns of speech that they stand in or introduce."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from emplot.language.mention_candidate import MentionCandidate
from emplot.language.parse import Parse
from emplot.narrative.ranker import Indices, Mask
from emplot.narrative.speakers.turns import Turn, is_reply

NONE = -1

_TURN_GAP = 120  # Tokens of narration after which the next speech is no reply.


@dataclass(frozen=True, slots=True)
class MentionTable:
    """A row for each phrase. `subject` to `same_as` are the rows of the phrases named by token, or NONE.

    `turn` is the innermost turn that the phrase is spoken in, and `tags` the turn whose speech tag it is the subject
    of. `depth` is 0 in narration, 1 in speech, and 2 in speech within speech. For each token, `at` has its row and
    `turn_at` its turn.
    """

    first: Indices
    head: Indices
    sentence: Indices
    paragraph: Indices
    person: Indices
    is_name: Mask
    is_description: Mask
    is_pronoun: Mask
    is_subject: Mask
    is_object: Mask
    is_possessor: Mask
    is_predicate: Mask
    is_vocative: Mask
    subject: Indices
    outer_subject: Indices
    owner: Indices
    same_as: Indices
    turn: Indices
    tags: Indices
    depth: Indices
    at: Indices
    turn_at: Indices

    @property
    def is_nominal(self) -> Mask:
        """Names, and descriptions that refer to someone."""
        return self.is_name | (self.is_description & ~self.is_predicate)


@dataclass(frozen=True, slots=True)
class TurnTable:
    """A row for each turn. `tag` and `vocative` are mentions; `before` and `after` are the turns that it adjoins.

    `reply` is the turn after it if no narration comes between them, so that someone else must be speaking.
    """

    tag: Indices
    vocative: Indices
    before: Indices
    after: Indices
    reply: Indices

    @property
    def voice(self) -> Indices:
        """The tag, or else that of the last turn but one, as people take turns."""
        return np.where(self.tag != NONE, self.tag, lookup(self.tag, lookup(self.before, self.before)))


def lookup(values: Indices, rows: Indices) -> Indices:
    """The values at the rows, and NONE where the row is NONE."""
    found: Indices = np.append(values, NONE)[rows]
    return found


def build_tables(
    parse: Parse, phrases: Sequence[MentionCandidate], levels: Sequence[Sequence[Turn]]
) -> tuple[MentionTable, TurnTable]:
    """`levels` holds the outer turns, and then those within them. Turns are numbered in that order."""
    at, turn_at, depth_at = np.full((3, len(parse.tokens)), NONE, np.intp)
    for row, phrase in enumerate(phrases):
        at[phrase.first : phrase.stop] = row
    turns = [(depth, turn) for depth, level in enumerate(levels) for turn in level]
    before, after, reply = np.full((3, len(turns)), NONE, np.intp)
    for number, (depth, turn) in enumerate(turns):
        for piece in turn.pieces:
            turn_at[piece.start : piece.stop], depth_at[piece.start : piece.stop] = number, depth
        last_depth, last = turns[number - 1]
        if last_depth == depth and 0 <= turn.tokens.start - last.tokens.stop <= _TURN_GAP:
            before[number], after[number - 1] = number - 1, number
            reply[number - 1] = number if is_reply(parse, last, turn) else NONE

    def numbers(values: Iterable[int | None]) -> Indices:
        return np.array([NONE if value is None else value for value in values], np.intp)

    def flags(values: Iterable[bool]) -> Mask:
        return np.fromiter(values, np.bool_)

    head = numbers(x.head for x in phrases)
    tag = lookup(at, numbers(turn.frame.subject if turn.frame else None for _, turn in turns))
    tags, vocative = np.full(len(phrases), NONE, np.intp), np.full(len(turns), NONE, np.intp)
    tags[tag[tag != NONE]] = np.flatnonzero(tag != NONE)
    is_vocative = flags(x.addressed for x in phrases) & (turn_at[head] != NONE) & (tags == NONE)
    called = np.flatnonzero(is_vocative)[::-1]
    vocative[turn_at[head[called]]] = called
    mentions = MentionTable(
        first=numbers(x.first for x in phrases),
        head=head,
        sentence=numbers(parse.tokens[x.head].sentence for x in phrases),
        paragraph=numbers(parse.tokens[x.head].paragraph for x in phrases),
        person=numbers(x.person for x in phrases),
        is_name=flags(x.kind == "name" for x in phrases),
        is_description=flags(x.kind == "description" for x in phrases),
        is_pronoun=flags(x.kind == "pronoun" for x in phrases),
        is_subject=flags(x.role == "subject" for x in phrases) | (tags != NONE),
        is_object=flags(x.role == "object" for x in phrases) & (tags == NONE),
        is_possessor=flags(x.role == "possessor" for x in phrases) & (tags == NONE),
        is_predicate=flags(x.predicate for x in phrases),
        is_vocative=is_vocative,
        subject=lookup(at, numbers(x.subject for x in phrases)),
        outer_subject=lookup(at, numbers(x.outer_subject for x in phrases)),
        owner=lookup(at, numbers(x.owner for x in phrases)),
        same_as=lookup(at, numbers(x.same_as for x in phrases)),
        turn=turn_at[head],
        tags=tags,
        depth=depth_at[head] + 1,
        at=at,
        turn_at=turn_at,
    )
    return mentions, TurnTable(tag, vocative, before, after, reply)
