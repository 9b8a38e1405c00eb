"""A first sight of who speaks, from the narration beside each speech. It serves to tell figures apart."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from emplot.language.parse import Parse
from emplot.language.phrase import Phrase

_TAG_REACH = 12  # Tokens between a speech and the "said he" that belongs to it.
_TURN_GAP = 120  # Tokens of narration after which the next speech is no reply.


@dataclass(slots=True, eq=False)
class Turn:
    """The speech of one speaker in one paragraph: its phrases, the subject beside it, and the turns that it adjoins."""

    tokens: range
    phrases: list[Phrase]
    tag: Phrase | None
    before: "Turn | None" = None
    after: "Turn | None" = None

    @property
    def voice(self) -> Phrase | None:
        """Who speaks: the tag, or else that of the last turn but one."""
        earlier = self.before.before if self.before else None
        return self.tag or (earlier.tag if earlier else None)

    @property
    def partners(self) -> list[Phrase]:
        """The voices of the turns before and after."""
        return [turn.voice for turn in (self.before, self.after) if turn and turn.voice]


def turns_of(parse: Parse, phrases: Sequence[Phrase], quotes: Sequence[range]) -> list[Turn]:
    """`quotes` are the tokens of each direct speech, in order."""
    tokens, firsts = parse.tokens, [phrase.first for phrase in phrases]
    turns: list[Turn] = []
    for quote in quotes:
        near = phrases[bisect_left(firsts, quote.start - _TAG_REACH) : bisect_left(firsts, quote.stop + _TAG_REACH)]
        sentences = (tokens[quote.start].sentence, tokens[quote.stop - 1].sentence)
        beside = [x for x in near if x.role == "subject" and not x.spoken and tokens[x.head].sentence in sentences]
        tag = max(beside, key=lambda x: (x.speaks, x.first >= quote.stop, -abs(x.first - quote.stop)), default=None)
        inside = [phrase for phrase in near if phrase.head in quote]
        last = turns[-1] if turns and tokens[turns[-1].tokens[-1]].paragraph == tokens[quote.start].paragraph else None
        if last and last.tag and (tag is None or tag is last.tag) and quote.start > last.tokens.stop:
            last.tokens, last.phrases = range(last.tokens.start, quote.stop), last.phrases + inside
        else:
            turns.append(Turn(quote, inside, tag))
    for earlier, later in pairwise(turns):
        if later.tokens.start - earlier.tokens.stop <= _TURN_GAP:
            earlier.after, later.before = later, earlier
    return turns
