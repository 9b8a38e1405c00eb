"""Ranking a book's events and sentences against a few words, by shared stems and by sentence embeddings."""

import re
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import log

from emplot.language import get_language
from emplot.language.encoder import embed
from emplot.language.parser import parse_arrays, parse_from
from emplot.language.segmentation import paragraph_bounds, segment
from emplot.model.causal import Event
from emplot.model.plot import Plot
from emplot.model.text import LanguageCode, Span, index_at, within

STEM = 4  # Letters. Words that begin alike put a text on the shortlist.
ENDING = 2  # Letters. Two forms of a word differ in no more than their last ones.
SHORTLIST = 30  # Texts that the parser and the encoder read, which takes about a second.
# The rest were chosen on two dozen queries. A text that has the query's words only in passing stays below the first
# cosine. One that lacks some of the words is offered from there, or from the second if it has half of them.
SAME_MEANING, NEAR_MEANING, NEAR_SHARE = 0.6, 0.35, 0.5
RARE = 3  # Paragraphs. Words that are found together in no more than these point to one passage of the book.


@dataclass(frozen=True, slots=True)
class QueryMatch:
    """How the text at `index` matches a query: its share of the words, whether they are in a row, and the cosine."""

    index: int
    share: float
    literal: bool
    cosine: float

    @property
    def has_all_words(self) -> bool:
        return self.share == 1

    @property
    def is_near(self) -> bool:
        least = NEAR_MEANING if self.share >= NEAR_SHARE else SAME_MEANING
        return self.has_all_words or (self.share > 0 and self.cosine >= least)


class QuerySearch:
    """One query against one book. A word weighs more the fewer paragraphs have it."""

    def __init__(self, plot: Plot, query: str) -> None:
        self._plot, self._query = plot, query
        self._names = {character.id: character.name for character in plot.characters}
        self._terms = sorted(
            set(query_words(query)) - get_language(plot.language).words.group("stop-words", "search")
            or set(query_words(query))
        )
        self._stems = _stems(self._terms)
        [self._lemmas] = _lemmas([query], plot.language)
        spans = (Span(*bounds) for bounds in paragraph_bounds(plot.text))
        self._paragraphs = {span: self._stems & _stems(query_words(self._expanded_text(span))) for span in spans}
        frequencies = Counter(stem for stems in self._paragraphs.values() for stem in stems)
        self._weights = {stem: log(2 + len(self._paragraphs) / (1 + frequencies[stem])) for stem in self._stems}

    def events(self) -> list[QueryMatch]:
        """The best matches among the events. An event is found by its own words, and by those of its passage."""
        events = self._plot.events
        expanded_texts = [
            f"{event.text} {self._expanded_text(Span(event.start or 0, event.end or 0))}" for event in events
        ]
        return self._rank([event.text for event in events], expanded_texts)

    def passages(self) -> list[tuple[Span, QueryMatch]]:
        """The best matches among the sentences of the paragraphs that share most with the query."""
        sharing = [span for span, stems in self._paragraphs.items() if stems and not self._is_heading(span)]
        sharing.sort(key=lambda span: (-self._has_phrase(self._text(span)), -self._weight(self._paragraphs[span])))
        sentences = [sentence for paragraph in sharing[:SHORTLIST] for sentence in self._sentences(paragraph)]
        matches = (
            self._rank(list(map(self._text, sentences)), list(map(self._expanded_text, sentences))) if sentences else []
        )
        return [(sentences[match.index], match) for match in matches]

    def points_to(self, index: int) -> bool:
        """Whether few paragraphs have all the words, and this event's is one of them."""
        with_all_words = [span for span, stems in self._paragraphs.items() if stems == self._stems]
        return len(with_all_words) <= RARE and any(tells(span, self._plot.events[index]) for span in with_all_words)

    def _rank(self, texts: Sequence[str], expanded_texts: Sequence[str]) -> list[QueryMatch]:
        """The shortlist, best first. The `texts` are embedded, and words are looked for in the `expanded_texts`."""
        words = [set(query_words(expanded)) for expanded in expanded_texts]
        literal = list(map(self._has_phrase, expanded_texts))
        shared = [self._weight(self._stems & _stems(own)) for own in words]
        shortlist = sorted(range(len(texts)), key=lambda index: (-literal[index], -shared[index]))[:SHORTLIST]
        vectors = embed([self._query, *(texts[index] for index in shortlist)])
        lemmas = _lemmas([expanded_texts[index] for index in shortlist], self._plot.language)
        matches = [
            QueryMatch(index, self._share(words[index].union(own.values())), literal[index], cosine)
            for index, own, cosine in zip(shortlist, lemmas, (vectors[1:] @ vectors[0]).tolist(), strict=True)
        ]
        return sorted(matches, key=lambda match: (-match.literal, -match.has_all_words, -match.share - match.cosine))

    def _share(self, words: set[str]) -> float:
        """The weighted share of the query's words that are among these in some form."""

        def is_there(term: str) -> bool:
            return any(_same_stem(form, word) for form in (term, self._lemmas.get(term, term)) for word in words)

        found = self._weight(term[:STEM] for term in self._terms if is_there(term))
        return found / self._weight(term[:STEM] for term in self._terms)

    def _weight(self, stems: Iterable[str]) -> float:
        return sum(self._weights[stem] for stem in sorted(stems))

    def _has_phrase(self, text: str) -> bool:
        return f" {' '.join(query_words(self._query))} " in f" {' '.join(query_words(text))} "

    def _text(self, span: Span) -> str:
        return self._plot.text[span.start : span.end]

    def _expanded_text(self, span: Span) -> str:
        """The text, the names of those whom it calls "he" or "the old man", and the plain forms of its verbs."""
        named = {self._names[mention.character] for mention in within(span, self._plot.mentions)}
        verbs = (action.verb for action in within(span, self._plot.actions))
        return " ".join([self._text(span), *sorted(named), *verbs])

    def _is_heading(self, paragraph: Span) -> bool:
        chapter = index_at(paragraph.start, self._plot.chapters)
        return chapter is not None and self._text(paragraph).strip() in self._plot.chapters[chapter].title

    def _sentences(self, paragraph: Span) -> list[Span]:
        cut, offset = segment(self._text(paragraph), self._plot.language), paragraph.start
        return [Span(offset + cut.starts[own[0]], offset + cut.ends[own[-1]]) for own in cut.sentence_ranges()]


def tells(passage: Span, event: Event) -> bool:
    """Whether the passage overlaps that of the event."""
    return event.start is not None and event.start < passage.end and passage.start < (event.end or 0)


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


def query_words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFC", text).casefold())


def _stems(words: Iterable[str]) -> set[str]:
    return {word[:STEM] for word in words}
