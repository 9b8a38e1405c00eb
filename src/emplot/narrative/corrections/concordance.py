"""Finding the words that a reader copied from a book, also in another edition of it."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import accumulate

from emplot.model.text import Span
from emplot.reading.alignment import WORD

LEAST_SIMILARITY = 0.85  # Of letters, for the same passage, spelled or worded a little otherwise.
_LEAST_SIMILARITY_IN_CONTEXT = 0.7  # Less will do for a passage between the same words as before.
FEWEST_WORDS = 4  # Fewer have to match exactly.
_MOST_TRIED = 30
_CONTEXTS = (8, 32, 128)  # Words on either side of an excerpt: the first of these that makes it unique.
_LONGEST_PRONOUN = 3  # Letters. Up to here, one letter more or less makes another word: he, she.


@dataclass(frozen=True, slots=True)
class QuotationMatch:
    """Where a quotation stands in the text, and the part of it that was in brackets, or else all."""

    whole: Span
    marked: Span


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A passage with the words around it. `is_unique` says that its text has it only once, even without those."""

    before: str
    passage: str
    after: str
    is_unique: bool


class Concordance:
    """An index of a text's words that ignores case, accents and punctuation."""

    def __init__(self, content: str) -> None:
        self._content = content
        pieces = re.split(f"({WORD.pattern})", content)  # Gaps and words in turn, with a gap at either end.
        offsets, words = list(accumulate(map(len, pieces))), pieces[1::2]
        self._starts, self._ends = offsets[:-1:2], offsets[1::2]
        folded = {word: _folded(word) for word in set(words)}
        self._words = [folded[word] for word in words]
        self._indices: dict[str, list[int]] = defaultdict(list)
        for index, word in enumerate(self._words):
            self._indices[word].append(index)

    @property
    def word_count(self) -> int:
        return len(self._words)

    def span(self, first: int, last: int) -> Span:
        """The text from the word with the index `first` to that with the index `last`, both included."""
        return Span(self._starts[first], self._ends[last])

    def find(self, words: str, *, exactly: bool = False) -> list[QuotationMatch]:
        """Each passage that has the words; or, if none has and they need not stand `exactly`, the most similar."""
        found = list(WORD.finditer(words))
        wanted = [_folded(word[0]) for word in found]
        brackets = re.search(r"\[.*?\]", words)
        marked = [n for n, word in enumerate(found) if brackets and brackets.start() < word.start() < brackets.end()]
        marked = marked or list(range(len(wanted)))
        alignments = self._exact_alignments(wanted) or ([] if exactly else self._nearest_alignments(wanted))
        if brackets:
            alignments = [x for x in alignments if all(_may_be(wanted[n], self._words[x[n]]) for n in marked)]
        return [QuotationMatch(self.span(x[0], x[-1]), self.span(x[marked[0]], x[marked[-1]])) for x in alignments]

    def touched_by(self, span: Span) -> tuple[int, int]:
        """The half-open range of the indices of the words that the span touches."""
        return bisect_right(self._ends, span.start), bisect_left(self._starts, span.end)

    def excerpt(self, span: Span) -> Excerpt:
        """The passage in a form that `locate` finds again, in this text or in another edition."""
        first, last = self.touched_by(span)
        for reach in _CONTEXTS:
            start, end = max(first - reach, 0), min(last + reach, len(self._words))
            if len(self._exact_alignments(self._words[start:end])) == 1:
                break
        before, after = " ".join(self._words[start:first]), " ".join(self._words[last:end])
        is_unique = last - first >= FEWEST_WORDS and len(self._exact_alignments(self._words[first:last])) == 1
        return Excerpt(before, self._content[span.start : span.end], after, is_unique)

    def locate(self, excerpt: Excerpt) -> Span | None:
        """Where the passage stands among the same words; or, if it was unique, where it stands word for word."""
        before, passage, after = map(folded_words, (excerpt.before, excerpt.passage, excerpt.after))
        if not passage:
            return None
        wanted = before + passage + after
        inner = [x[len(before) : len(before) + len(passage)] for x in self._exact_alignments(wanted)]
        if not inner and excerpt.is_unique and len(alone := self._exact_alignments(passage)) == 1:
            inner = alone
        if not inner:
            nearest = [x[len(before) : len(before) + len(passage)] for x in self._nearest_alignments(wanted)]
            inner = [
                alignment
                for alignment in nearest
                if self._similarity(passage, alignment) >= _LEAST_SIMILARITY_IN_CONTEXT
            ]
        return self.span(inner[0][0], inner[0][-1]) if len(inner) == 1 else None

    def _exact_alignments(self, wanted: list[str]) -> list[list[int]]:
        starts = self._indices.get(wanted[0], []) if wanted else []
        return [list(range(x, x + len(wanted))) for x in starts if self._words[x : x + len(wanted)] == wanted]

    def _nearest_alignments(self, wanted: list[str]) -> list[list[int]]:
        """For each of the most similar passages, the index of each wanted word in the text."""
        if len(wanted) < FEWEST_WORDS:
            return []
        votes: dict[int, float] = defaultdict(float)
        for number, word in enumerate(wanted):
            for index in (indices := self._indices.get(word, [])):
                votes[index - number] += 1 / len(indices) ** 0.5
        similarity = {}
        for start in sorted(votes, key=lambda x: -votes[x])[:_MOST_TRIED]:
            alignment = self._align(wanted, start)
            similarity[tuple(alignment)] = self._similarity(wanted, alignment)
        best = max([LEAST_SIMILARITY, *similarity.values()])
        closest = {
            alignment[len(wanted) // 2]: list(alignment) for alignment, ratio in similarity.items() if ratio == best
        }
        return list(closest.values())

    def _similarity(self, wanted: list[str], alignment: list[int]) -> float:
        there = "".join(self._words[alignment[0] : alignment[-1] + 1])
        return SequenceMatcher(None, "".join(wanted), there, autojunk=False).ratio()

    def _align(self, wanted: list[str], start: int) -> list[int]:
        """Align the words with the text near `start`.

        One that the text lacks keeps its distance from the last match.
        """
        first = max(start - 2, 0)
        around = self._words[first : start + len(wanted) + 2]
        blocks = SequenceMatcher(None, wanted, around, autojunk=False).get_matching_blocks()
        shifts = {a + n: first + b - a for a, b, size in blocks for n in range(size)}
        shift = next(iter(shifts.values()), start)
        alignment: list[int] = []
        for number in range(len(wanted)):
            shift = shifts.get(number, shift)
            alignment.append(min(max(number + shift, *alignment[-1:], 0), len(self._words) - 1))
        return alignment


@lru_cache(maxsize=2)
def concordance_of(content: str) -> Concordance:
    """The text's concordance, cached: a text takes longer to index than to search."""
    return Concordance(content)


def folded_words(text: str) -> list[str]:
    """The words without case, accents and punctuation."""
    return [_folded(word) for word in WORD.findall(text)]


def has_words(text: str, words: str) -> bool:
    """Whether the text holds these words, one after the other."""
    wanted = _folded_line(words)
    return bool(wanted) and f" {wanted} " in f" {_folded_line(text)} "


def same_words(text: str, words: str) -> bool:
    return folded_words(text) == folded_words(words)


@lru_cache(maxsize=4096)  # Each edit is looked for in every event.
def _folded_line(text: str) -> str:
    return " ".join(folded_words(text))


def _may_be(wanted: str, word: str) -> bool:
    """Whether a word in brackets may be this one, spelled otherwise."""
    return wanted == word or min(len(wanted), len(word)) > _LONGEST_PRONOUN


def _folded(word: str) -> str:
    if word.isascii():
        return word.lower()
    return "".join(x for x in unicodedata.normalize("NFKD", word.casefold()) if not unicodedata.combining(x))
