"""The passages in which one character speaks to, speaks of, thinks of or deals with another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, groupby
from typing import Literal

import numpy as np

from emplot.language.encoder import STATE_SCALE, WIDTH, Vectors
from emplot.model.story import Mention, Speech, direct_speech
from emplot.model.text import Span, index_at, within
from emplot.narrative.story import Story
from emplot.world.relations.lexicon import function_words

Channel = Literal["said_to", "said_of", "manner", "thought", "narrated", "nearby", "together", "hearsay"]

MOST_PEOPLE = 4  # A sentence with more is a list, and says little of any two.
MEMORY = 80  # Tokens, a short paragraph, for which someone who was named stays in mind.


@dataclass(frozen=True, slots=True)
class PairPassage(Span):
    """A sentence, or its part inside or outside quotation marks, that concerns two characters.

    `source` says it to or of `target`, speaks in that `manner` to them, or has a `thought` or indirect speech about
    them. What is `narrated` names both, `source` first. What is `nearby` names only `source`, shortly after
    `target`, and what they do `together` has only "they" for the last two. In `hearsay` a third person names both.
    `certainty` is that of the cast in who the two are.
    """

    tokens: range
    source: str
    target: str
    channel: Channel
    certainty: float
    mentions: Sequence[Mention]

    @property
    def pair(self) -> tuple[str, str]:
        return pair_of(self.source, self.target)


Party = tuple[str, float]  # A character, and the certainty that it is they.


def pair_of(one: str, other: str) -> tuple[str, str]:
    """The two ids in alphabetical order."""
    return (one, other) if one < other else (other, one)


def certainty_of(value: float | None) -> float:
    """What no model chose, a name or a user's correction, is certain."""
    return 1.0 if value is None else value


def party_of(mention: Mention) -> Party:
    """The mention's character, and the certainty that it is they."""
    return mention.character, certainty_of(mention.certainty)


def find_pair_passages(story: Story) -> list[PairPassage]:
    """Every passage that concerns two characters, once for each pair, in the order of the text."""
    parse, quotations = story.parse, direct_speech(story.dialogue)
    inner = [x for x in story.dialogue if x.kind in ("indirect", "free_indirect") and x.speaker]
    both = function_words(parse.language, "both")
    found: list[PairPassage] = []
    recent: list[Party] = []
    last_named: dict[str, int] = {}
    for sentence in parse.sentences:
        recent = [party for party in recent if sentence.start - last_named[party[0]] <= MEMORY]
        parts = list(_parts(story, sentence, quotations))
        quoted = next((speech for _, speech in parts if speech), None)
        for tokens, speech in parts:
            span = parse.span(tokens)
            mentions = within(span, story.mentions)
            named = _parties(mentions)
            if speech:
                links = _spoken(speech, named)
            else:
                links = _narrated(named, quoted, next(iter(within(span, inner)), None), recent)
                if not named and len(recent) == 2 and any(parse.tokens[i].lower in both for i in tokens):
                    links = [(recent[0], recent[1], "together")]
                recent = [*named, *(party for party in recent if party[0] not in dict(named))]
                last_named |= dict.fromkeys(dict(named), tokens.stop)
            if len(named) <= MOST_PEOPLE:
                found += [
                    PairPassage(span.start, span.end, tokens, one[0], other[0], channel, one[1] * other[1], mentions)
                    for one, other, channel in links
                    if one[0] != other[0]
                ]
    return found


def passage_vectors(story: Story, passages: Sequence[PairPassage]) -> Vectors:
    """The mean of each passage's word vectors."""
    states = story.encoding.packed_states
    means = {x: states[x.start : x.stop].mean(axis=0, dtype=np.float32) for x in {x.tokens for x in passages}}
    return np.array([means[x.tokens] for x in passages], np.float32).reshape(-1, WIDTH) / np.float32(STATE_SCALE)


def _parts(story: Story, sentence: range, quotations: Sequence[Speech]) -> Iterator[tuple[range, Speech | None]]:
    """The sentence's runs of narration and of direct speech, if they hold a word."""
    for spoken, run in groupby(sentence, key=story.narration.spoken.__getitem__):
        numbers = list(run)
        tokens = range(numbers[0], numbers[-1] + 1)
        if story.narration.words[tokens.start : tokens.stop].any():
            index = index_at(story.parse.tokens[tokens.start].start, quotations) if spoken else None
            yield tokens, None if index is None else quotations[index]


def _parties(mentions: Sequence[Mention]) -> list[Party]:
    """Each character once, in order, with the certainty of their surest mention."""
    surest: dict[str, float] = {}
    for mention in mentions:
        surest[mention.character] = max(surest.get(mention.character, 0), certainty_of(mention.certainty))
    return list(surest.items())


def _spoken(speech: Speech, named: Sequence[Party]) -> list[tuple[Party, Party, Channel]]:
    others = [party for party in named if party[0] not in (speech.speaker, speech.addressee)]
    third = [party for party in named if party[0] != speech.speaker]
    links: list[tuple[Party, Party, Channel]] = [(one, other, "hearsay") for one, other in combinations(third, 2)]
    if speech.speaker:
        speaker = speech.speaker, certainty_of(speech.speaker_certainty)
        links += [(speaker, other, "said_of") for other in others]
        if speech.addressee:
            links.append((speaker, (speech.addressee, certainty_of(speech.addressee_certainty)), "said_to"))
    return links


def _narrated(
    named: Sequence[Party], quoted: Speech | None, inner: Speech | None, recent: Sequence[Party]
) -> list[tuple[Party, Party, Channel]]:
    if len(named) > 1:
        return [(one, other, "narrated") for one, other in combinations(named, 2)]
    if not named:
        return []
    if quoted and quoted.addressee and quoted.speaker == named[0][0]:
        return [(named[0], (quoted.addressee, certainty_of(quoted.addressee_certainty)), "manner")]
    if inner and inner.speaker and inner.speaker != named[0][0]:
        return [((inner.speaker, certainty_of(inner.speaker_certainty)), named[0], "thought")]
    other = next((party for party in recent if party[0] != named[0][0]), None)
    return [(named[0], other, "nearby")] if other else []
