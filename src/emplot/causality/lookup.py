"""Finding the event, or the passage, that a user means by a few words."""

import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import log
from typing import Literal

from emplot.language import get_language
from emplot.language.encoder import embed
from emplot.language.parser import parse_arrays, parse_from
from emplot.language.segmentation import paragraph_bounds, segment
from emplot.model.causal import Event
from emplot.model.errors import InputError
from emplot.model.plot import Plot
from emplot.model.text import LanguageCode, Span, place_of, within

STEM = 4  # Letters. Words that begin alike put a text on the shortlist.
ENDING = 2  # Letters. Two forms of a word differ in no more than their last ones.
SHORTLIST = 30  # Texts that the parser and the encoder read, which takes about a second.
# The rest were chosen on two dozen queries. A text that has the query's words only in passing stays below the first
# cosine. One that lacks some of the words is offered from there, or from the second if it has half of them.
SAME_MEANING, NEAR_MEANING, NEAR_SHARE = 0.6, 0.35, 0.5
RARE = 3  # Paragraphs. Words that are found together in no more than these point to a place in the book.


@dataclass(frozen=True, slots=True)
class EventMatches:
    """`meant` is None unless one event is clearly the one. `events` and `passages` are what else to offer, best first.

    `matched` says what has all the words. The other offers are only the nearest.
    """

    meant: Event | None = None
    events: tuple[Event, ...] = ()
    passages: tuple[Span, ...] = ()
    matched: Literal["event", "passage", "nothing"] = "event"


@dataclass(frozen=True, slots=True)
class _Fit:
    """How a text fits a query: its share of the words, whether it has them in a row, and the cosine of the two."""

    index: int
    share: float
    literal: bool
    meaning: float

    @property
    def is_whole(self) -> bool:
        return self.share == 1

    @property
    def is_near(self) -> bool:
        least = NEAR_MEANING if self.share >= NEAR_SHARE else SAME_MEANING
        return self.is_whole or (self.share > 0 and self.meaning >= least)


def find_event(plot: Plot, query: str, source: str) -> EventMatches:
    """The event with this id, or the events and other sentences of the book that have the query's words."""
    if not plot.events:
        raise InputError(f"{source}: has no events. If it was analysed with --no-causal, analyse it again without.")
    if re.fullmatch(r"e?\d+", wanted := query.strip().lower()):
        if found := [event for event in plot.events if event.id == f"e{wanted.lstrip('e')}"]:
            return EventMatches(found[0])
        raise InputError(f"{source}: has no event {wanted}. Its events are e1 to {plot.events[-1].id}.")
    if not _words(query):
        return EventMatches(matched="nothing")
    search = _Search(plot, query)
    fits = search.events()
    whole = [plot.events[fit.index] for fit in fits if fit.is_whole]
    if sure := _clearly_meant(fits, search):
        meant = plot.events[sure.index]
        return EventMatches(meant, tuple(event for event in whole if event is not meant))
    near = tuple(plot.events[fit.index] for fit in fits if fit.is_near)
    passages = search.passages()
    having = [span for span, fit in passages if fit.is_whole]
    if whole or having:
        return EventMatches(None, near, _not_telling(having, whole), "event" if whole else "passage")
    return EventMatches(None, near, _not_telling((span for span, fit in passages if fit.is_near), near), "nothing")


def events_near(plot: Plot, passage: Span) -> list[Event]:
    """The events that the passage tells, with the last one before it and the first one after it."""
    told = sorted((event for event in plot.events if event.start is not None), key=lambda event: event.start or 0)
    before = [event for event in told if (event.end or 0) <= passage.start]
    after = [event for event in told if (event.start or 0) >= passage.end]
    return [*before[-1:], *(event for event in told if _tells(passage, event)), *after[:1]]


def _clearly_meant(fits: Sequence[_Fit], search: "_Search") -> _Fit | None:
    """The only event with all the words, unless they are common in the book and it is about something else."""
    rivals = [fit for fit in fits if fit.literal] or [fit for fit in fits if fit.is_whole]
    if len(rivals) != 1:
        return None
    only = rivals[0]
    return only if only.meaning >= SAME_MEANING or search.points_to(only.index) else None


class _Search:
    """One query against one book. A word weighs more the fewer paragraphs have it."""

    def __init__(self, plot: Plot, query: str) -> None:
        self._plot, self._query = plot, query
        self._names = {character.id: character.name for character in plot.characters}
        self._asked = sorted(
            set(_words(query)) - get_language(plot.language).words.group("stop-words", "search") or set(_words(query))
        )
        self._stems = _stems(self._asked)
        [self._lemmas] = _lemmas([query], plot.language)
        spans = (Span(*bounds) for bounds in paragraph_bounds(plot.text))
        self._paragraphs = {span: self._stems & _stems(_words(self._wording(span))) for span in spans}
        spread = Counter(stem for stems in self._paragraphs.values() for stem in stems)
        self._weights = {stem: log(2 + len(self._paragraphs) / (1 + spread[stem])) for stem in self._stems}

    def events(self) -> list[_Fit]:
        """An event is found by its own words, and by those of its passage."""
        events = self._plot.events
        wordings = [f"{event.text} {self._wording(Span(event.start or 0, event.end or 0))}" for event in events]
        return self._fits([event.text for event in events], wordings)

    def passages(self) -> list[tuple[Span, _Fit]]:
        sharing = [span for span, stems in self._paragraphs.items() if stems and not self._is_heading(span)]
        sharing.sort(key=lambda span: (-self._has_phrase(self._text(span)), -self._weight(self._paragraphs[span])))
        sentences = [sentence for paragraph in sharing[:SHORTLIST] for sentence in self._sentences(paragraph)]
        fits = self._fits(list(map(self._text, sentences)), list(map(self._wording, sentences))) if sentences else []
        return [(sentences[fit.index], fit) for fit in fits]

    def points_to(self, index: int) -> bool:
        """Whether few paragraphs have all the words, and this event's is one of them."""
        having = [span for span, stems in self._paragraphs.items() if stems == self._stems]
        return len(having) <= RARE and any(_tells(span, self._plot.events[index]) for span in having)

    def _fits(self, texts: Sequence[str], wordings: Sequence[str]) -> list[_Fit]:
        """The shortlist, best first. Meaning is read from the texts, and words are looked for in the wordings."""
        words = [set(_words(wording)) for wording in wordings]
        literal = list(map(self._has_phrase, wordings))
        shared = [self._weight(self._stems & _stems(own)) for own in words]
        shortlist = sorted(range(len(texts)), key=lambda index: (-literal[index], -shared[index]))[:SHORTLIST]
        vectors = embed([self._query, *(texts[index] for index in shortlist)])
        lemmas = _lemmas([wordings[index] for index in shortlist], self._plot.language)
        fits = [
            _Fit(index, self._share(words[index].union(own.values())), literal[index], meaning)
            for index, own, meaning in zip(shortlist, lemmas, (vectors[1:] @ vectors[0]).tolist(), strict=True)
        ]
        return sorted(fits, key=lambda fit: (-fit.literal, -fit.is_whole, -fit.share - fit.meaning))

    def _share(self, words: set[str]) -> float:
        """The weighted share of the query's words that are among these in some form."""

        def is_there(asked: str) -> bool:
            return any(_same_stem(form, word) for form in (asked, self._lemmas.get(asked, asked)) for word in words)

        found = self._weight(asked[:STEM] for asked in self._asked if is_there(asked))
        return found / self._weight(asked[:STEM] for asked in self._asked)

    def _weight(self, stems: Iterable[str]) -> float:
        return sum(self._weights[stem] for stem in sorted(stems))

    def _has_phrase(self, text: str) -> bool:
        return f" {' '.join(_words(self._query))} " in f" {' '.join(_words(text))} "

    def _text(self, span: Span) -> str:
        return self._plot.text[span.start : span.end]

    def _wording(self, span: Span) -> str:
        """The text, the names of those whom it calls "he" or "the old man", and the plain forms of its verbs."""
        named = {self._names[mention.character] for mention in within(span, self._plot.mentions)}
        verbs = (action.verb for action in within(span, self._plot.actions))
        return " ".join([self._text(span), *sorted(named), *verbs])

    def _is_heading(self, paragraph: Span) -> bool:
        chapter = place_of(paragraph.start, self._plot.chapters)
        return chapter is not None and self._text(paragraph).strip() in self._plot.chapters[chapter].title

    def _sentences(self, paragraph: Span) -> list[Span]:
        cut, offset = segment(self._text(paragraph), self._plot.language), paragraph.start
        return [Span(offset + cut.starts[own[0]], offset + cut.ends[own[-1]]) for own in cut.sentence_ranges()]


def _tells(passage: Span, event: Event) -> bool:
    return event.start is not None and event.start < passage.end and passage.start < (event.end or 0)


def _not_telling(passages: Iterable[Span], events: Sequence[Event]) -> tuple[Span, ...]:
    return tuple(span for span in passages if not any(_tells(span, event) for event in events))


def _lemmas(texts: Sequence[str], language: LanguageCode) -> list[dict[str, str]]:
    """For each text, the dictionary form of each of its words."""
    content = "\n\n".join(" ".join(text.split()) for text in texts)
    breaks = [found.start() for found in re.finditer("\n\n", content)]
    lemmas: list[dict[str, str]] = [{} for _ in texts]
    for token in parse_from(parse_arrays(segment(content, language), language), content, language).tokens:
        word = content[token.start : token.end].casefold()
        lemmas[bisect_right(breaks, token.start)][word] = token.lemma.casefold()
    return lemmas


def _same_stem(word: str, other: str) -> bool:
    """Whether the two differ only in their endings, as "Vater" and "Vaters" do."""
    shared = max(STEM, len(word) - ENDING, len(other) - ENDING)
    return word[:shared] == other[:shared]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFC", text).casefold())


def _stems(words: Iterable[str]) -> set[str]:
    return {word[:STEM] for word in words}
