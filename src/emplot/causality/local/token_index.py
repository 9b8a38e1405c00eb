"""For each token of a book: whose words it is among, and whom it mentions."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from emplot.language.parse import Parse
from emplot.model.story import Character, Mention, Speech, Telling, direct_speech
from emplot.model.text import Span, within
from emplot.narrative.mentions.table import NONE
from emplot.narrative.narration import speech_mask
from emplot.narrative.ranker import Indices, Mask
from emplot.narrative.story import Story

_LEAD_IN = 300  # Characters before a tale, and into it, in which the narration must name its teller.


@dataclass(frozen=True, slots=True)
class TokenIndex:
    """Looks up the speech, telling and mention at each token of a story.

    `said_at`, `told_at` and `mention_at` give each token's index in `said` and in the story's lists, or NONE. `said`
    is the direct speech, less the tales, which count as narration. `relayed` marks free indirect speech. `vouched` has
    the start and end of each mention, speech and telling whose person a reader has named.
    """

    story: Story
    cast: dict[str, Character]
    said: list[Speech]
    said_at: Indices
    told_at: Indices
    mention_at: Indices
    relayed: Mask
    vouched: frozenset[tuple[int, int]] = frozenset()

    def speech(self, token: int) -> Speech | None:
        return None if self.said_at[token] == NONE else self.said[self.said_at[token]]

    def telling(self, token: int) -> Telling:
        return self.story.tellings[int(self.told_at[token])]

    def vouched_voice(self, token: int, *, spoken: bool) -> Character | None:
        """The speaker or else the teller there, if a reader has named them."""
        said, telling = self.speech(token) if spoken else None, self.telling(token)
        span, voice = (said, said.speaker) if said else (telling, telling.teller)
        return self.cast.get(voice or "") if (span.start, span.end) in self.vouched else None

    def sure_teller(self, telling: Telling) -> Character | None:
        """The teller, if the book names them where the telling begins. Otherwise that is often a wrong guess.

        The book's own narrator is sure anyway, unless they have no name and others narrate too.
        """
        if (teller := self.cast.get(telling.teller or "")) is None:
            return None
        before = _LEAD_IN if telling.level > 1 else 0  # A narrator is named in a heading, which opens their part.
        lead_in = within(Span(telling.start - before, telling.start + _LEAD_IN // 6), self.story.mentions)
        named = [x.character for x in lead_in if x.kind != "pronoun" and self.is_narrated(x)]
        alone = all(x.teller in (None, teller.id) for x in self.story.tellings if x.level == 1)
        usual = telling.level == 1 and (alone or (teller.narrator and bool(teller.aliases)))
        return teller if usual or (teller.id in named[-2:] and not self._is_called(teller, telling)) else None

    def _is_called(self, teller: Character, telling: Telling) -> bool:
        """Whether someone asks or hails the supposed teller where the telling begins, so that it is not theirs."""
        opening = within(Span(telling.start, telling.start + _LEAD_IN), self.story.mentions)
        names = (x for x in opening if x.character == teller.id and x.kind == "name")
        return any(self.story.text.content.startswith(("?", "!"), x.end) for x in names)

    def is_narrated(self, mention: Mention) -> bool:
        return bool(self.said_at[self.story.parse.covering(mention).start] == NONE)


def index_tokens(story: Story, vouched: Iterable[Span] = ()) -> TokenIndex:
    """Build the story's `TokenIndex`. `vouched` are the spans whose person a reader has named."""
    parse, starts = story.parse, np.array([token.start for token in story.parse.tokens])
    tales = [telling for telling in story.tellings if telling.level > 1]
    said = [
        x
        for x in direct_speech(story.speech)
        if not any(
            tale.start <= x.start < tale.end and x.speaker == tale.teller and _is_long(parse, x) for tale in tales
        )
    ]

    outermost_first = sorted(enumerate(story.tellings), key=lambda numbered: numbered[1].level)

    def indices(spans: Iterable[tuple[int, Span]]) -> Indices:
        at = np.full(len(starts), NONE, np.intp)
        for index, span in spans:
            at[slice(*starts.searchsorted((span.start, span.end)))] = index
        return at

    return TokenIndex(
        story,
        {character.id: character for character in story.characters},
        said,
        indices(enumerate(said)),
        indices(outermost_first).clip(min=0),
        indices(enumerate(story.mentions)),
        speech_mask(parse, story.speech, {"free_indirect"}),
        frozenset((span.start, span.end) for span in vouched),
    )


def _is_long(parse: Parse, speech: Speech) -> bool:
    """A teller's long speech inside the tale is the tale itself, and a short one is what they said at the time."""
    return len(parse.covering(speech)) > 40
