"""Finding a place of one edition of a book in another, by the words that they share."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from dataclasses import dataclass

from emplot.model.text import Span

ANCHOR_WORDS = 4  # Words in a row. Three come twice in a novel too often, and five lose more around each difference.

WORD = re.compile(r"[^\W_]+(?:[\u0300-\u036f]+[^\W_]*)*")  # Letters and digits, with any combining accents.


@dataclass(frozen=True, slots=True)
class Alignment:
    """The shared words, in the order of the first edition: `starts` and `ends` there, and `places` in the second.

    `share` is the part of the second edition's words that the first has too.
    """

    starts: list[int]
    ends: list[int]
    places: list[Span]
    share: float

    def moved(self, span: Span) -> Span | None:
        """Where the span's shared words stand in the second edition, less the punctuation around them."""
        first, last = bisect_right(self.ends, span.start), bisect_left(self.starts, span.end) - 1
        if first > last or self.places[first].start > self.places[last].start:
            return None
        # A token may be part of a word: "can" and "not" in "cannot".
        start = self.places[first].start + max(span.start - self.starts[first], 0)
        end = self.places[last].end - max(self.ends[last] - span.end, 0)
        return Span(start, end) if start < end else None


def align(one: str, other: str) -> Alignment:
    """From each run of words that `other` has only once, both editions are followed as far as they agree."""
    (spans, words), (other_spans, other_words) = _words(one), _words(other)
    length = min(ANCHOR_WORDS, len(other_words))
    anchors: dict[tuple[str, ...], int | None] = {}
    for place in range(len(other_words) - length + 1):
        run = tuple(other_words[place : place + length])
        anchors[run] = None if run in anchors else place
    pairs: dict[int, int] = {}
    shift: int | None = 0 if words == other_words else None
    for place, word in enumerate(words):
        if shift is None or other_words[place + shift : place + shift + 1] != [word]:
            found = anchors.get(tuple(words[place : place + length]))
            shift = None if found is None else found - place
        back = place
        while shift is not None and min(back, back + shift) >= 0 and back not in pairs:
            if other_words[back + shift : back + shift + 1] != [words[back]]:
                break
            pairs[back] = back + shift
            back -= 1
    order = sorted(pairs)
    return Alignment(
        [spans[place].start for place in order],
        [spans[place].end for place in order],
        [other_spans[pairs[place]] for place in order],
        len(set(pairs.values())) / max(len(other_words), 1),
    )


def _words(text: str) -> tuple[list[Span], list[str]]:
    spans = [Span(*match.span()) for match in WORD.finditer(text)]
    return spans, [unicodedata.normalize("NFC", text[span.start : span.end]).casefold() for span in spans]
