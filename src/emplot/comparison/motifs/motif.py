"""What a motif is, and how its passages are chosen."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeVar

from emplot.comparison.outline import excerpt
from emplot.model.plot import Plot
from emplot.model.story import direct_speech
from emplot.model.text import LanguageCode, Span, index_at, within

PASSAGES = 3
PASSAGE_LENGTH = 260  # Characters: a sentence or two.
NAMING_WORDS = 3
STEM = 0.75  # A word in the text counts as a lemma if it begins with this share of it.

_SENTENCE = re.compile(
    r"\S(?:(?!\n\s*\n).)*?(?:(?<!\b[A-Z][a-z])(?<!\bMrs)[.!?]+[\"'”’«»“]*(?=\s)|(?=\n\s*\n)|\Z)", re.S
)

T = TypeVar("T")
PlotAt = Callable[[int], Plot]


@dataclass(frozen=True, slots=True)
class MotifExample:
    """A passage that shows a motif. `text` is on one line and cut if it is long, and `scene` is an index."""

    book: str
    title: str
    chapter: str | None
    scene: int
    start: int
    end: int
    text: str
    character: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Motif:
    """A kind of character, speech or event, in the books of one language.

    `count` is its characters, or the scenes that it leads. `shares` is its share of each genre's characters or words.
    """

    of: Literal["character", "speech", "event"]
    language: LanguageCode
    name: str
    words: tuple[str, ...]
    count: int
    books: int
    shares: Mapping[str, float]
    passages: tuple[MotifExample, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class SceneSequence:
    """Kinds of scene that follow one another more often than chance, in one genre or (None) in all books of a language.

    `backwards` counts the same steps in reverse. `q_value` is corrected for the number of sequences tried.
    Each example has a passage for each step.
    """

    of: Literal["events", "themes"]
    language: LanguageCode
    steps: tuple[str, ...]
    genre: str | None
    count: int
    expected: float
    backwards: int
    books: int
    q_value: float
    examples: tuple[tuple[MotifExample, ...], ...]


@dataclass(frozen=True, slots=True)
class Repertoire:
    """The motifs (`kinds`) and `sequences` of a corpus, each of one language. `books` counts the books by language."""

    books: Mapping[LanguageCode, int]
    kinds: tuple[Motif, ...]
    sequences: tuple[SceneSequence, ...]


def best_of_different_books(candidates: Iterable[tuple[float, int, T]]) -> list[tuple[int, T]]:
    """From (score, book, item): the best item of each of the best few books."""
    best: dict[int, T] = {}
    for _, book, item in sorted(candidates, key=lambda candidate: -candidate[0]):
        best.setdefault(book, item)
    return list(best.items())[:PASSAGES]


def genre_shares(amounts: Iterable[tuple[str | None, float, float]]) -> dict[str, float]:
    """From (genre, part, whole): the parts' share of the wholes in each genre."""
    parts: Counter[str] = Counter()
    wholes: Counter[str] = Counter()
    for genre, part, whole in amounts:
        if genre is not None:
            parts.update({genre: part})
            wholes.update({genre: whole})
    return {genre: float(parts[genre] / wholes[genre]) if wholes[genre] else 0.0 for genre in sorted(wholes)}


def best_passage(name: str, plot: Plot, scene: int, words: Sequence[str], *, spoken: bool | None) -> MotifExample:
    """The sentence of the scene that holds most of the words, of which the first count most.

    It is in direct speech, outside it, or (None) anywhere.
    """
    span = plot.scenes[scene]
    stems = [
        re.escape(word[: max(4, round(STEM * len(word)))]) + (r"\w{0,3}\b" if len(word) < 5 else "") for word in words
    ]
    wanted = re.compile(rf"\b(?:({')|('.join(stems)}))", re.I)
    quotes = direct_speech(within(span, plot.speech))

    def score(sentence: Span) -> tuple[bool, float, int]:
        shown = plot.text[sentence.start : min(sentence.end, sentence.start + PASSAGE_LENGTH)]
        quoted = index_at((sentence.start + sentence.end) // 2, quotes) is not None
        ranks = {match.lastindex or 0 for match in wanted.finditer(shown)}
        return spoken in (None, quoted), sum(1 / (NAMING_WORDS + rank) for rank in sorted(ranks)), len(shown)

    return passage_at(name, plot, scene, max(sentences_in(plot, span), key=score, default=span))


def sentences_in(plot: Plot, span: Span) -> list[Span]:
    """The sentences of a span, found by a pattern: a plot keeps no sentence boundaries."""
    return [Span(*match.span()) for match in _SENTENCE.finditer(plot.text, span.start, span.end)]


def passage_at(name: str, plot: Plot, scene: int, span: Span, character: str | None = None) -> MotifExample:
    chapter = index_at(span.start, plot.chapters)
    return MotifExample(
        book=name,
        title=plot.title,
        chapter=None if chapter is None else plot.chapters[chapter].title,
        scene=scene,
        start=span.start,
        end=span.end,
        text=excerpt(plot.text[span.start : span.end], PASSAGE_LENGTH),
        character=character,
    )
