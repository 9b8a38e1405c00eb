"""The pieces of text that are classified as earlier or not: a sentence, cut at the punctuation between its clauses."""

from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from emplot.language.clause import Clause
from emplot.language.parse import Parse
from emplot.model.text import Span
from emplot.narrative.ranker import Indices, Mask
from emplot.narrative.story import Story

SegmentValues = NDArray[np.floating[Any]]

_PAUSES = frozenset({",", ";", ":", "--"})


@dataclass(frozen=True, slots=True)
class Segments:
    """Runs of tokens that cover the text. Each array has an entry for each segment, and `firsts` holds its first token.

    `sentence`, `paragraph`, `turn` and `telling` number what it lies in. A turn is a stretch of direct speech or of
    narration, and the telling is the innermost one. `inner` marks a tale or letter inside the book's own narration.
    """

    firsts: Indices
    sizes: Indices
    starts: Indices
    ends: Indices
    spoken: Mask
    inner: Mask
    sentence: Indices
    paragraph: Indices
    turn: Indices
    telling: Indices

    def total(self, by_token: NDArray[np.generic]) -> SegmentValues:
        return np.add.reduceat(by_token.astype(np.float64), self.firsts)

    def span(self, first: int, last: int) -> Span:
        return Span(int(self.starts[first]), int(self.ends[last]))


def split_into_segments(story: Story) -> Segments:
    """The story's segments. It must have a token."""
    tokens, spoken = story.parse.tokens, story.narration.spoken
    firsts = np.array(_firsts(story), np.int64)
    stops = np.append(firsts[1:], len(tokens))
    starts = np.array([tokens[i].start for i in firsts], np.int64)
    telling = np.zeros(len(firsts), np.int64)
    inner = np.zeros(len(firsts), np.bool_)
    for number, own in sorted(enumerate(story.tellings), key=lambda numbered: numbered[1].level):
        inside = slice(np.searchsorted(starts, own.start), np.searchsorted(starts, own.end))
        telling[inside], inner[inside] = number, own.level > 1
    in_speech = spoken[firsts]
    speeches_begun = np.searchsorted([x.start for x in story.dialogue if x.kind == "direct"], starts, side="right")
    return Segments(
        firsts=firsts,
        sizes=stops - firsts,
        starts=starts,
        ends=np.array([tokens[i - 1].end for i in stops], np.int64),
        spoken=in_speech,
        inner=inner,
        sentence=np.array([tokens[i].sentence for i in firsts], np.int64),
        paragraph=np.array([tokens[i].paragraph for i in firsts], np.int64),
        turn=2 * speeches_begun - in_speech,
        telling=telling,
    )


def lacks_auxiliary(clause: Clause, parse: Parse) -> bool:
    """Whether a subordinate clause has a subject and only a participle, as older German writes the perfect."""
    head = parse.tokens[clause.head]
    participle = head.has("VerbForm=Part") and not head.has("Tense=Pres")
    return participle and clause.tense is None and clause.role != "main" and bool(clause.subjects)


def _firsts(story: Story) -> list[int]:
    """Each segment's first token. A cut needs a finite clause on both sides, unless speech begins or ends there."""
    tokens, spoken = story.parse.tokens, story.narration.spoken.tolist()
    finite = {clause.head for clause in story.clauses if clause.tense or lacks_auxiliary(clause, story.parse)}
    firsts = []
    for sentence in story.parse.sentences:
        for _, run in groupby(sentence, spoken.__getitem__):
            voice = list(run)
            firsts.append(voice[0])
            has_verb, cut = False, None
            for i in voice:
                if i in finite:
                    firsts += [] if cut is None else [cut]
                    has_verb, cut = True, None
                elif has_verb and tokens[i].text in _PAUSES and (cut is None or tokens[i].text != ","):
                    cut = i + 1
    return firsts
