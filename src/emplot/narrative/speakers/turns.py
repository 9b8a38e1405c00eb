"""Direct speech as turns: what one speaker says without another coming between."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from emplot.language.parse import Parse
from emplot.model.story import Speech
from emplot.narrative.speakers.speech_tags import SpeechTag, speech_tag_after, speech_tag_before
from emplot.narrative.speech.labels import WIDEST_GAP, speaker_labels
from emplot.narrative.speech.marks import DOUBLE_MARKS, SINGLE_MARKS

LONGEST_ASIDE = 40  # Tokens of narration inside a turn. After more, the speaker is asked for anew.

_MARKS = DOUBLE_MARKS + SINGLE_MARKS
_ENDINGS = (".", "!", "?")


@dataclass(frozen=True, slots=True)
class Turn:
    """What one speaker says without another coming between.

    `indices` are the turn's spans in the list of direct speech, and `pieces` their tokens.

    `lead` is the narration before it in its paragraph and `trail` the narration after, each as far as the next speech.
    `run_on` says that its paragraph holds a whole exchange, as in many fairy tales, and not just one speaker's words.
    """

    indices: tuple[int, ...]
    pieces: tuple[range, ...]
    lead: range
    trail: range
    speech_tag: SpeechTag | None
    run_on: bool

    @property
    def tokens(self) -> range:
        return range(self.pieces[0].start, self.pieces[-1].stop)


def turns_of(parse: Parse, direct: Sequence[Speech]) -> list[Turn]:
    """Group direct speech into turns, each with its speech tag. `direct` is in order, and no span is empty."""
    pieces = [parse.covering(speech) for speech in direct]
    run_on = {
        parse.tokens[piece.start].paragraph for last, piece in pairwise(pieces) if _follows_at_once(parse, last, piece)
    }
    labels = speaker_labels(parse) if pieces else []
    turns: list[Turn] = []
    for index, piece in enumerate(pieces):
        since = pieces[index - 1].stop if index else 0
        until = pieces[index + 1].start if index + 1 < len(pieces) else len(parse.tokens)
        lead = range(max(since, parse.paragraphs[parse.tokens[piece.start].paragraph].start), piece.start)
        trail = range(piece.stop, min(until, parse.paragraphs[parse.tokens[piece[-1]].paragraph].stop))
        shared = parse.tokens[piece.start].paragraph in run_on
        turn = Turn(
            (index,), (piece,), lead, trail, speech_tag_after(parse, piece, _after(parse, trail, until)), shared
        )
        leading = speech_tag_before(parse, lead or range(since, piece.start))
        if leading and turns:
            leading = _with_shared_subject(parse, leading, turns[-1])
        if label := _label_of(parse, piece, labels):
            turn = replace(
                turn, speech_tag=SpeechTag(label[-1], label[-1], "saying", label, private=False, plural=False)
            )
        elif turns and _goes_on(parse, turns[-1], turn, leading, direct):
            last = turns.pop()
            indices, joined = last.indices + turn.indices, last.pieces + turn.pieces
            turn = Turn(indices, joined, last.lead, trail, last.speech_tag or turn.speech_tag, shared)
        elif turn.speech_tag is None or (leading and _leads(parse, leading, turn.speech_tag)):
            turn = replace(turn, speech_tag=leading)
        turns.append(turn)
    return turns


def _label_of(parse: Parse, piece: range, labels: Sequence[range]) -> range | None:
    """The label that the piece of speech follows, in a play."""
    index = bisect_right(labels, piece.start, key=lambda label: label.start) - 1
    if index < 0:
        return None
    last = parse.tokens[labels[index].start].paragraph
    following = parse.tokens[labels[index + 1].start].paragraph if index + 1 < len(labels) else None
    reach = WIDEST_GAP if following is not None and following - last <= WIDEST_GAP + 1 else 1
    return labels[index] if parse.tokens[piece.start].paragraph - last <= reach else None


def is_reply(parse: Parse, last: Turn, turn: Turn) -> bool:
    """Whether the turn opens anew straight after the last one, with nothing between them but that one's tag."""
    between = parse.tokens[last.tokens.stop : turn.tokens.start]
    one_paragraph = parse.tokens[last.tokens[-1]].paragraph == parse.tokens[turn.tokens.start].paragraph
    if not _has_mark(parse, turn) and not (one_paragraph and (not between or between[-1].text == "--")):
        return False
    words = [token for token in between if token.text[0].isalnum()]
    if words and not (last.speech_tag and all(token.i in last.speech_tag.tokens for token in words)):
        return False
    if not one_paragraph:
        return True
    if words:
        return between[-1].text == "--"
    return _follows_at_once(parse, last.pieces[-1], turn.pieces[0])


def _has_mark(parse: Parse, turn: Turn) -> bool:
    return not parse.tokens[turn.tokens.start].text[0].isalnum()


def _after(parse: Parse, trail: range, until: int) -> range:
    """Where a tag may follow: in the trail, or in the next paragraph if that only ends the speech's sentence."""
    ending = [token.text for token in parse.tokens[max(0, trail.start - 2) : trail.start]]
    if not trail and "," in ending and trail.start < until and parse.tokens[trail.start].text.islower():
        return range(trail.start, until)
    return trail


def _with_shared_subject(parse: Parse, tag: SpeechTag, last: Turn) -> SpeechTag:
    """The tag, with the subject of the last one if it has none: `Anne said, "Yes," and thought: "Never"`."""
    between = parse.tokens[last.tokens.stop : tag.verb]
    if tag.subject is not None or not last.speech_tag or not between or between[-1].pos != "CCONJ":
        return tag
    if any(token.text in _ENDINGS for token in between) or len(between) > LONGEST_ASIDE:
        return tag
    return replace(tag, subject=last.speech_tag.subject)


def _leads(parse: Parse, before: SpeechTag, after: SpeechTag) -> bool:
    """Whether the tag before a speech counts, and not the one after it."""
    if before.act and not after.act:
        return True
    announced = parse.tokens[before.tokens[-1]].text == ":" and before.subject is not None
    if not announced or after.subject is None or not after.act:
        return announced
    announces_next = any(token.text == ":" for token in parse.tokens[after.tokens.stop : after.tokens.stop + 1])
    return (announces_next and before.act is not None) or not parse.tokens[after.tokens.start].text.islower()


def _follows_at_once(parse: Parse, last: range, piece: range) -> bool:
    """Whether one speech ends its sentence and the next begins in the same paragraph, with no word between."""
    if parse.tokens[last[-1]].paragraph != parse.tokens[piece.start].paragraph:
        return False
    ended = any(token.text in _ENDINGS for token in parse.tokens[max(last.start, last.stop - 2) : piece.start])
    return ended and not any(token.text[0].isalnum() for token in parse.tokens[last.stop : piece.start])


def _goes_on(parse: Parse, last: Turn, turn: Turn, leading: SpeechTag | None, direct: Sequence[Speech]) -> bool:
    """Whether the same speaker is surely still speaking."""
    between = parse.tokens[last.tokens.stop : turn.tokens.start]
    if not between or parse.tokens[last.tokens[-1]].paragraph != parse.tokens[turn.tokens.start].paragraph:
        return not between and _is_left_open(parse, last, direct)
    if not any(token.text[0].isalnum() for token in between) or len(between) > LONGEST_ASIDE:
        return False
    if leading and last.speech_tag and leading.tokens.start < last.speech_tag.tokens.stop:
        return (
            leading.subject in (None, last.speech_tag.subject)
            or not leading.act
            or leading.verb == last.speech_tag.verb
        )
    if leading or between[-1].text == ":" or (turn.speech_tag and last.speech_tag):
        return False
    sentences = sum(token.text in _ENDINGS for token in between)
    if sentences and ((turn.run_on and _has_mark(parse, turn)) or between[-1].text == "--"):
        return False
    return sentences <= (last.speech_tag is not None and last.speech_tag.verb >= last.tokens.stop)


def _is_left_open(parse: Parse, turn: Turn, direct: Sequence[Speech]) -> bool:
    """Whether a mark opened the turn's latest speech and none has closed it, so that it goes on after a break."""
    opening = next(
        (direct[index] for index in reversed(turn.indices) if parse.content[direct[index].start] in _MARKS), None
    )
    if opening is None:
        return False
    first, last = parse.content[opening.start], parse.content[direct[turn.indices[-1]].end - 1]
    return last not in (DOUBLE_MARKS if first in DOUBLE_MARKS else _MARKS)
