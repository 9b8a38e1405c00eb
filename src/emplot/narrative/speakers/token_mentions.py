"""Mentions by token, with the role that each has in its sentence."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Literal, NamedTuple

from emplot.language.parse import Parse
from emplot.model.story import Mention, MentionKind, Speech
from emplot.model.text import index_at

Part = Literal["subject", "owner", "called", "other"]

_HEAD = attrgetter("head")


@dataclass(frozen=True, slots=True)
class TokenMention:
    """A mention at its head token. One who is `called` is spoken to by name: "Come here, Tom!"."""

    head: int
    character: str
    kind: MentionKind
    part: Part
    in_main_clause: bool
    certainty: float


@dataclass(frozen=True, slots=True)
class TokenMentions:
    """The mentions in narration and in direct speech, each in order, and the one that each token belongs to."""

    narrated: list[TokenMention]
    spoken: list[TokenMention]
    by_token: dict[int, TokenMention]


class Guess(NamedTuple):
    """A character, and the probability of their being the right one."""

    character: str
    certainty: float


def with_attribution(speech: Speech, speaker: Guess | None, addressee: Guess | None) -> Speech:
    """The speech with this speaker and addressee, and their certainties."""
    return replace(
        speech,
        speaker=speaker.character if speaker else None,
        addressee=addressee.character if addressee else None,
        speaker_certainty=round(speaker.certainty, 2) if speaker else None,
        addressee_certainty=round(addressee.certainty, 2) if addressee else None,
    )


def token_mentions_of(parse: Parse, direct: Sequence[Speech], mentions: Sequence[Mention]) -> TokenMentions:
    """Index the mentions by token. `direct` is the direct speech, in order. Of nested mentions the inmost counts."""
    found, labels = TokenMentions([], [], {}), parse.language.labels
    for mention in sorted(mentions, key=lambda mention: (mention.start - mention.end, mention.start)):
        if not (tokens := parse.covering(mention)):
            continue
        tops = [x for x in parse.tokens[tokens.start : tokens.stop] if x.head == x.i or x.head not in tokens]
        head = tops[-1]
        spoken = index_at(mention.start, direct) is not None
        part: Part = "other"
        if spoken and mention.kind != "pronoun" and is_set_off(parse, tokens):
            part = "called"
        elif head.dep in labels.possessor or head.has("Poss=Yes"):
            part = "owner"
        elif head.dep in labels.subject and head.dep not in labels.expletive:
            part = "subject"
        governor = parse.tokens[head.head]
        certainty = 1.0 if mention.certainty is None else mention.certainty
        token_mention = TokenMention(
            head.i, mention.character, mention.kind, part, governor.head == governor.i, certainty
        )
        (found.spoken if spoken else found.narrated).append(token_mention)
        if part != "owner":
            found.by_token.update(dict.fromkeys(tokens, token_mention))
        elif len(tokens) == 1 or head.i not in found.by_token:
            found.by_token[head.i] = token_mention
    found.narrated.sort(key=_HEAD)
    found.spoken.sort(key=_HEAD)
    return found


def index_from(token: int, mentions: Sequence[TokenMention]) -> int:
    """The index of the first mention at or after the token."""
    return bisect_left(mentions, token, key=_HEAD)


def mentions_among(tokens: range, mentions: Sequence[TokenMention]) -> Sequence[TokenMention]:
    """The mentions whose heads are among the tokens. `mentions` are in order."""
    return mentions[index_from(tokens.start, mentions) : index_from(tokens.stop, mentions)]


def is_set_off(parse: Parse, name: range) -> bool:
    """Whether punctuation stands on both sides, with at most a few words such as "my dear" or "oh" before the name."""
    sentence = parse.sentences[parse.tokens[name.start].sentence]
    if name.stop < sentence.stop and parse.tokens[name.stop].text.strip("'")[:1].isalnum():
        return False
    for token in reversed(parse.tokens[max(sentence.start, name.start - 4) : name.start]):
        if not token.text[0].isalnum():
            return True
        if not (token.pos in ("ADJ", "INTJ") or token.has("Poss=Yes") or token.dep in parse.language.labels.name_part):
            return False
    return True
