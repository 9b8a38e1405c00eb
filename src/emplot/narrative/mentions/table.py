"""Mentions and turns of speech as tables of numpy columns."""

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
    """One row for each mention. A column that points to a mention or a turn holds NONE where there is none.

    Attributes:
        first: The index of its first token.
        head: The index of its head token.
        person: Its grammatical person.
        is_nominal: Whether it is a name, or a description that is no predicate.
        subject: The mention that is the subject of its clause.
        outer_subject: The mention that is the subject of the clause above.
        owner: Its possessor, as "her" is in "her father".
        same_as: The mention that an apposition or a copula equates it with.
        turn: The innermost turn that it is spoken in.
        tags: The turn whose speech tag it is the subject of.
        depth: 0 in narration, 1 in speech, and 2 in speech within speech.
        at: For each token of the text, the mention that holds it.
        turn_at: For each token of the text, the innermost turn that holds it.
    """

    first: Indices
    head: Indices
    sentence: Indices
    paragraph: Indices
    person: Indices
    is_name: Mask
    is_description: Mask
    is_pronoun: Mask
    is_nominal: Mask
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
    def is_narrator(self) -> Mask:
        """The first-person pronouns of the narration."""
        is_narrator: Mask = (self.person == 1) & (self.depth == 0)
        return is_narrator


@dataclass(frozen=True, slots=True)
class TurnTable:
    """One row for each turn of speech. A column holds NONE where there is no such mention or turn.

    Attributes:
        tag: The mention that is the subject of its speech tag.
        vocative: The first mention that it addresses someone by.
        before: The previous turn of the conversation.
        after: The next turn of the conversation.
        reply: The next turn if no narration comes between them, so that someone else must be speaking.
    """

    tag: Indices
    vocative: Indices
    before: Indices
    after: Indices
    reply: Indices

    @property
    def voice(self) -> Indices:
        """A mention of each turn's likely speaker: its tag's subject, or else that of the last turn but one."""
        return np.where(self.tag != NONE, self.tag, lookup(self.tag, lookup(self.before, self.before)))


def lookup(values: Indices, rows: Indices) -> Indices:
    """The values at the rows, and NONE where the row is NONE."""
    return np.where(rows == NONE, NONE, values[rows]) if len(values) else np.full(np.shape(rows), NONE)


def build_tables(
    parse: Parse, phrases: Sequence[MentionCandidate], levels: Sequence[Sequence[Turn]]
) -> tuple[MentionTable, TurnTable]:
    """Tabulate mentions and turns. `levels` holds the outer turns and the inner ones, which are numbered so."""
    at, turn_at, depth_at = np.full((3, len(parse.tokens)), NONE, np.intp)
    for row, phrase in enumerate(phrases):
        at[phrase.first : phrase.stop] = row
    turns = [(depth, turn) for depth, level in enumerate(levels) for turn in level]
    before, after, reply = np.full((3, len(turns)), NONE, np.intp)
    for index, (depth, turn) in enumerate(turns):
        for piece in turn.pieces:
            turn_at[piece.start : piece.stop], depth_at[piece.start : piece.stop] = index, depth
        last_depth, last = turns[index - 1]
        if last_depth == depth and 0 <= turn.tokens.start - last.tokens.stop <= _TURN_GAP:
            before[index], after[index - 1] = index - 1, index
            reply[index - 1] = index if is_reply(parse, last, turn) else NONE

    def indices(values: Iterable[int | None]) -> Indices:
        return np.array([NONE if value is None else value for value in values], np.intp)

    head, heads = indices([x.head for x in phrases]), [parse.tokens[x.head] for x in phrases]
    kinds, roles = np.array([x.kind for x in phrases], np.str_), np.array([x.role for x in phrases], np.str_)
    is_predicate = np.array([x.predicate for x in phrases], np.bool_)
    tag = lookup(at, indices(turn.speech_tag.subject if turn.speech_tag else None for _, turn in turns))
    tags, vocative = np.full(len(phrases), NONE, np.intp), np.full(len(turns), NONE, np.intp)
    tags[tag[tag != NONE]] = np.flatnonzero(tag != NONE)
    is_vocative = np.array([x.addressed for x in phrases], np.bool_) & (turn_at[head] != NONE) & (tags == NONE)
    vocatives = np.flatnonzero(is_vocative)[::-1]
    vocative[turn_at[head[vocatives]]] = vocatives
    mentions = MentionTable(
        first=indices([x.first for x in phrases]),
        head=head,
        sentence=indices([x.sentence for x in heads]),
        paragraph=indices([x.paragraph for x in heads]),
        person=indices([x.person for x in phrases]),
        is_name=kinds == "name",
        is_description=kinds == "description",
        is_pronoun=kinds == "pronoun",
        is_nominal=(kinds == "name") | ((kinds == "description") & ~is_predicate),
        is_subject=(roles == "subject") | (tags != NONE),
        is_object=(roles == "object") & (tags == NONE),
        is_possessor=(roles == "possessor") & (tags == NONE),
        is_predicate=is_predicate,
        is_vocative=is_vocative,
        subject=lookup(at, indices([x.subject for x in phrases])),
        outer_subject=lookup(at, indices([x.outer_subject for x in phrases])),
        owner=lookup(at, indices([x.owner for x in phrases])),
        same_as=lookup(at, indices([x.same_as for x in phrases])),
        turn=turn_at[head],
        tags=tags,
        depth=depth_at[head] + 1,
        at=at,
        turn_at=turn_at,
    )
    return mentions, TurnTable(tag, vocative, before, after, reply)
